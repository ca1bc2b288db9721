package command

import (
	"fmt"
	"strings"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
	"github.com/ringcheck/ringcheck/internal/jobs/simulate"
)

func parseSize(text string) (int, error) {
	all, err := sizes.Parse(text)
	if err != nil {
		return 0, err
	}
	if len(all) > 1 {
		return 0, fmt.Errorf("%q is several sizes: give one", text)
	}
	return all[0], nil
}

// parseFault reads STEP or STEP:PROCESSES.
func parseFault(text string) (simulate.Fault, error) {
	when, howMany, given := strings.Cut(text, ":")
	if !given {
		howMany = "1"
	}
	step, badStep := settings.AtLeast(0)(when)
	processes, badCount := settings.AtLeast(1)(howMany)
	if badStep != nil || badCount != nil {
		return simulate.Fault{}, fmt.Errorf("%q is not a fault: write 200:3 to corrupt 3 processes after step 200", text)
	}
	return simulate.Fault{Step: step, Processes: processes}, nil
}
