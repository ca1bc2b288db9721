package settings

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/names"
)

const prefix = "RINGCHECK_"

// The variables that only tests read, without their prefix.
const (
	Shrink = "SHRINK"
	Report = "REPORT"
)

// daemonVariable is refused: a suite's claims hold under its own daemon only.
const daemonVariable = "DAEMON"

// variables are all that ringcheck reads, without their prefix.
var variables = append(suiteVariables(), Shrink, Report)

func suiteVariables() []string {
	var found []string
	for _, s := range all {
		if s.InEnvironment {
			found = append(found, s.variable())
		}
	}
	return found
}

func (s *Setting) variable() string { return strings.ToUpper(s.Name) }

// Getenv returns the value of RINGCHECK_name, without the space around it.
func Getenv(name string) string { return strings.TrimSpace(os.Getenv(prefix + name)) }

// Read sets target from RINGCHECK_name, if that has a value.
func Read[T any](name string, target *T, parse func(string) (T, error)) error {
	text := Getenv(name)
	if text == "" {
		return nil
	}
	value, err := parse(text)
	if err != nil {
		return fmt.Errorf("%s%s: %w", prefix, name, err)
	}
	*target = value
	return nil
}

// FromEnvironment returns the change that the setting's variable asks for, or nil.
func (s *Setting) FromEnvironment() (Change, error) {
	if !s.InEnvironment {
		return nil, nil
	}
	var change Change
	err := Read(s.variable(), &change, s.Parse)
	return change, err
}

// ApplyEnvironment makes every change that the environment asks for.
func (s *Settings) ApplyEnvironment() error {
	mistakes := []error{CheckEnvironment()}
	for _, setting := range all {
		change, err := setting.FromEnvironment()
		if change != nil {
			change(s)
		}
		mistakes = append(mistakes, err)
	}
	return errors.Join(mistakes...)
}

// Assignments returns the variables in force, as they go before a shell command.
func Assignments() string {
	var text strings.Builder
	for _, name := range suiteVariables() {
		if value := Getenv(name); value != "" {
			fmt.Fprintf(&text, "%s%s=%s ", prefix, name, names.ShellQuoted(value))
		}
	}
	return text.String()
}

// CheckEnvironment refuses the RINGCHECK_ variables that look meant for ringcheck,
// but that it would ignore. Other names are free for a project's own use.
func CheckEnvironment() error {
	var mistakes []error
	for _, assignment := range os.Environ() {
		variable, _, _ := strings.Cut(assignment, "=")
		name, ours := strings.CutPrefix(variable, prefix)
		if ours && Getenv(name) != "" {
			mistakes = append(mistakes, checkName(name))
		}
	}
	return errors.Join(mistakes...)
}

func checkName(name string) error {
	if slices.Contains(variables, name) {
		return nil
	}
	if strings.EqualFold(name, daemonVariable) {
		return fmt.Errorf("unknown variable %s%s: set the suite's Daemon, or the command's --daemon", prefix, name)
	}
	if near := names.Nearest(name, variables); near != "" {
		near = strings.ReplaceAll(near, " or ", " or "+prefix)
		return fmt.Errorf("unknown variable %s%s: did you mean %s%s?", prefix, name, prefix, near)
	}
	return nil
}
