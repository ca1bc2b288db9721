package command

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/base/words"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
)

func (a *app) list() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:     "list [PROTOCOL...]",
		Short:   "List the protocols, with their states, claims and predicates",
		Example: a.examples("list", "list {protocol} --sizes 5"),
	})
	j.takeProtocols(0, unlimited)
	var at []int
	byDefault := "a few of the protocol's own"
	if a.noneHasSizes() {
		byDefault = sizes.Format(usualSizes)
	}
	valueFlag(j, &at, sizes.Parse, "sizes", "the ring `SIZES` at which to count states (default "+byDefault+")")
	j.jsonFlag()
	j.cmd.RunE = func(_ *cobra.Command, args []string) error {
		descriptions, err := a.describe(args, at)
		if err != nil {
			return err
		}
		for i, d := range descriptions {
			if i > 0 {
				fmt.Fprintln(j.prose())
			}
			printDescription(j.prose(), d)
		}
		printJSON(j, map[string][]catalog.Description{"protocols": descriptions})
		return nil
	}
	return j.cmd
}

func (a *app) describe(args []string, at []int) ([]catalog.Description, error) {
	found, err := a.find(args)
	if err != nil {
		return nil, err
	}
	descriptions := make([]catalog.Description, len(found))
	for i, p := range found {
		descriptions[i], err = p.Describe(sizesToList(p, at))
		if err != nil {
			return nil, err
		}
	}
	return descriptions, nil
}

var usualSizes = []int{3, 4, 7, 60}

// sizesToList keeps to a suite's own sizes, since Max may make no sense at others.
func sizesToList(p *catalog.Protocol, asked []int) []int {
	own := ownSizes(p)
	switch {
	case len(asked) > 0:
		return asked
	case len(own) == 0:
		return usualSizes
	case len(own) > len(usualSizes):
		return append(own[:len(usualSizes)-1], own[len(own)-1])
	}
	return own
}

func printDescription(w io.Writer, d catalog.Description) {
	var space []string
	for _, s := range d.Space {
		unit := "bits"
		if s.Bits == 1 {
			unit = "bit"
		}
		space = append(space, fmt.Sprintf("%d (%d %s) at N=%d", s.States, s.Bits, unit, s.Size))
	}
	fmt.Fprintln(w, words.Plain(strings.TrimRight(fmt.Sprintf("%-13s %s", d.Name, d.Summary), " ")))
	printRow(w, "daemon", string(d.Daemon))
	printRow(w, "states", space...)
	printRow(w, "claims", d.Claims...)
	printRow(w, "on request", d.Others...)
	printRow(w, "predicates", d.Predicates...)
	printRow(w, "marks", d.Marks...)
}

// printRow prints a list under a label, wrapped between items.
func printRow(w io.Writer, label string, items ...string) {
	const room = 84
	for len(items) > 0 {
		fit := 1
		for fit < len(items) && len(strings.Join(items[:fit+1], ", ")) <= room {
			fit++
		}
		line := strings.Join(items[:fit], ", ")
		items = items[fit:]
		if len(items) > 0 {
			line += ","
		}
		fmt.Fprintf(w, "  %-11s %s\n", label, words.Plain(line))
		label = ""
	}
}
