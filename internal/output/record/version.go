package record

import (
	"fmt"
	"slices"
)

// The versions of the format. A file gets the first that can express it.
const (
	FirstVersion = 1
	// secondVersion adds overlapping guards, fair actions, the fair-central daemon,
	// assumptions, and domains that do not begin at 0.
	secondVersion = 2
	// Version adds networks, and domains that need all of 64 bits.
	Version = 3
)

// LeastVersion returns the first version of the format that can express the document.
func (d *Document) LeastVersion() int {
	version, _ := d.newestKey()
	return version
}

// newestKey returns the least version that can express the document, and the path
// of something that no earlier one can.
func (d *Document) newestKey() (version int, path string) {
	wide := slices.IndexFunc(d.Variables, Variable.needs64Bits)
	withMin := slices.IndexFunc(d.Variables, func(x Variable) bool { return x.Min != 0 })
	switch {
	case d.Network != nil:
		return Version, "network"
	case wide >= 0:
		return Version, fmt.Sprintf("variables[%d].max", wide)
	case d.Daemon == "fair-central":
		return secondVersion, "daemon"
	case withMin >= 0:
		return secondVersion, fmt.Sprintf("variables[%d].min", withMin)
	case d.Overlap:
		return secondVersion, "overlap"
	case len(d.FairActions) > 0:
		return secondVersion, "fair_actions"
	case d.Assume != "":
		return secondVersion, "assume"
	}
	return FirstVersion, ""
}

func checkVersion(version int) error {
	switch {
	case version > Version:
		return fmt.Errorf("version: the file has format version %d, but this ringcheck reads only up to %d: upgrade ringcheck", version, Version)
	case version < FirstVersion:
		return fmt.Errorf("version: there is no format version %d", version)
	}
	return nil
}

// version refuses a file that a reader of its stated version would misread.
func (v *validator) version() error {
	if least, path := v.newestKey(); v.Version < least {
		return fmt.Errorf("%s: this needs format version %d, but the file has version %d", path, least, v.Version)
	}
	return nil
}
