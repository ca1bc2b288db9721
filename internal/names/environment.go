package names

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// variables are those that ringcheck reads, without their RINGCHECK_.
var variables = []string{"seed", "cases", "effort", "time", "sizes", "shard", "shrink", "report"}

// CheckEnvironment refuses the RINGCHECK_ variables that look meant for ringcheck,
// but that it would ignore. Other names are free for a project's own use.
func CheckEnvironment() error {
	var mistakes []error
	for _, setting := range os.Environ() {
		variable, value, _ := strings.Cut(setting, "=")
		name, ours := strings.CutPrefix(variable, "RINGCHECK_")
		if !ours || strings.TrimSpace(value) == "" || name == strings.ToUpper(name) && slices.Contains(variables, strings.ToLower(name)) {
			continue
		}
		if strings.EqualFold(name, "daemon") {
			mistakes = append(mistakes, fmt.Errorf("unknown variable %s: set the suite's Daemon, or the command's --daemon", variable))
		} else if near := Nearest(name, variables); near != "" {
			near = strings.ReplaceAll(strings.ToUpper(near), " OR ", " or RINGCHECK_")
			mistakes = append(mistakes, fmt.Errorf("unknown variable %s: did you mean RINGCHECK_%s?", variable, near))
		}
	}
	return errors.Join(mistakes...)
}
