package command

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/jobs/measure"
	"github.com/ringcheck/ringcheck/internal/jobs/settings"
)

// timing is a job that asks how long a protocol takes to reach a predicate.
type timing struct {
	*job
	from   string
	faults int
}

// newTiming adds the flags that say which time is meant.
func (a *app) newTiming(cmd *cobra.Command) *timing {
	t := &timing{job: a.newJob(cmd)}
	t.takeProtocols(1, 1)
	t.unitFlag()
	t.toFlag()
	cmd.Flags().StringVar(&t.from, "from", "", "start only where this `PREDICATE` holds (default anywhere)")
	t.complete("from", t.completeFrom((*catalog.Protocol).Predicates))
	valueFlag(t.job, &t.faults, parseFaults, "faults", "start where up to `K` processes differ from a configuration of --to")
	return t
}

func parseFaults(text string) (int, error) {
	if k, err := strconv.Atoi(text); err == nil && k < 0 {
		return 0, errors.New("the number of faults is negative")
	}
	return settings.AtLeast(0)(text)
}

func (t *timing) given(flag string) bool { return t.cmd.Flags().Changed(flag) }

// question returns what the arguments and the flags ask.
func (t *timing) question(args []string) (q measure.Question, _ error) {
	found, err := t.find(args)
	if err != nil {
		return q, err
	}
	p := found[0]
	to, err := t.target(p)
	if err != nil {
		return q, err
	}
	q = measure.Question{Suite: p.Timing(to), Unit: t.unit, Faults: t.faults}
	switch {
	case t.given("from") && t.given("faults"):
		return q, errors.New("--from and --faults each give the starts: use one of them")
	case t.given("faults"):
		q.Suite = p.Timing(to, to)
	case t.given("from"):
		from, err := p.Predicate(t.from)
		if err != nil {
			return q, fmt.Errorf("%s: --from: %w", p.Name, err)
		}
		q.Suite = p.Timing(to, from)
	}
	t.adjust(&q.Suite)
	return q, nil
}

// table is a result that has a plot.
type table interface {
	WriteCSV(io.Writer) error
	WriteSVG(io.Writer) error
	WriteHTML(io.Writer) error
}

func (t *timing) writeTable(result table) {
	t.writeFile(&t.output.csv, result.WriteCSV)
	t.writeFile(&t.output.svg, result.WriteSVG)
	t.writeFile(&t.output.html, result.WriteHTML)
	printJSON(t.job, result)
}
