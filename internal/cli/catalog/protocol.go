// Package catalog finds a suite's predicates, marks and properties by name, and
// hides its state type from the command.
package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/names"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

// Protocol is a suite, with the words that its properties are made of.
type Protocol struct {
	Name string
	// Summary is a line for the list command.
	Summary string
	// Defaults are the settings of the protocol's own suite.
	Defaults settings.Settings

	// declared names the properties that were written in Go, the first claims of
	// which are checked by default. targets names what each reaches, or has "".
	declared, targets []string
	claims            int
	// given names the predicates that were passed to New, with any repeats.
	given []string
	// A mark is something that a process has or is.
	predicates, marks []string

	supports func(n int) bool
	typed    typed
}

func isNew(name string, known []string) bool { return name != "" && !slices.Contains(known, name) }

// Names returns the names of some protocols.
func Names(protocols []*Protocol) []string {
	all := make([]string, len(protocols))
	for i, p := range protocols {
		all[i] = p.Name
	}
	return all
}

// Validate refuses protocols that a command line could not tell apart, or whose
// properties or predicates it could not.
func Validate(protocols []*Protocol) error {
	if len(protocols) == 0 {
		return errors.New("the command has no protocol: give it at least one suite")
	}
	if err := distinct("protocol", Names(protocols), "give each suite's Protocol a Name of its own"); err != nil {
		return err
	}
	var mistakes []error
	for _, p := range protocols {
		for _, err := range []error{
			distinct("predicate", p.given, "give each a name of its own, with Named"),
			distinct("property", p.declared, "build each with package properties, and tell their predicates apart with Named"),
		} {
			if err != nil {
				mistakes = append(mistakes, fmt.Errorf("%s: %w", p.Name, err))
			}
		}
	}
	return errors.Join(mistakes...)
}

func distinct(kind string, all []string, remedy string) error {
	for i, name := range all {
		if strings.TrimSpace(name) == "" {
			return fmt.Errorf("%s %d of %d has no name: %s", kind, i+1, len(all), remedy)
		}
		if slices.Contains(all[:i], name) {
			return fmt.Errorf("the %s name %q is used twice: %s", kind, name, remedy)
		}
	}
	return nil
}

// Supports reports whether the protocol is meant for a ring of n. A panic counts as
// yes, so that the suite gets to run, and to report it.
func (p *Protocol) Supports(n int) (supported bool) {
	defer func() {
		if recover() != nil {
			supported = true
		}
	}()
	return p.supports == nil || p.supports(n)
}

// Predicate is one of a protocol's predicates, for that protocol's suites.
type Predicate int

// Legitimate names the predicate that a protocol stabilizes to.
const Legitimate = "legitimate"

// Target returns the name of the predicate to reach when none is named: legitimate,
// or else the first. It is "" if the protocol has none.
func (p *Protocol) Target() string {
	if len(p.predicates) == 0 {
		return ""
	}
	at, err := names.Find("predicate", Legitimate, p.predicates)
	if err != nil {
		return p.predicates[0]
	}
	return p.predicates[at]
}

// Predicate finds a predicate by name.
func (p *Protocol) Predicate(name string) (Predicate, error) {
	if len(p.predicates) == 0 {
		return 0, errors.New("it has no predicate: pass one to ringcmd.For, after the suite")
	}
	at, err := names.Find("predicate", name, p.predicates)
	return Predicate(at), err
}
