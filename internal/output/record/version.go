package record

import (
	"fmt"
	"slices"
)

// LeastVersion returns the first version of the format that can express the document.
func (d *Document) LeastVersion() int {
	if d.newerKey() != "" {
		return Version
	}
	return FirstVersion
}

// newerKey returns the path of something that the first version cannot express, or "".
func (d *Document) newerKey() string {
	withMin := slices.IndexFunc(d.Variables, func(x Variable) bool { return x.Min != 0 })
	switch {
	case d.Daemon == "fair-central":
		return "daemon"
	case withMin >= 0:
		return fmt.Sprintf("variables[%d].min", withMin)
	case d.Overlap:
		return "overlap"
	case len(d.FairActions) > 0:
		return "fair_actions"
	case d.Assume != "":
		return "assume"
	}
	return ""
}

// version refuses a file that a reader of its stated version would misread.
func (v *validator) version() error {
	if v.Version < v.LeastVersion() {
		return fmt.Errorf("%s: this needs format version %d, but the file has version %d", v.newerKey(), v.LeastVersion(), v.Version)
	}
	return nil
}
