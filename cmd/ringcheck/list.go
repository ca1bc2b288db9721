package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/cmd/ringcheck/internal/catalog"
	"github.com/ringcheck/ringcheck/internal/sizes"
)

func (a *app) list() *cobra.Command {
	j := a.newJob(&cobra.Command{
		Use:               "list [PROTOCOL...]",
		Short:             "List the protocols, with their states, claims and predicates",
		Example:           "  ringcheck list ssle --sizes 11,12",
		Args:              arguments(0, -1),
		ValidArgsFunction: completeProtocols,
	})
	at := []int{3, 4, 7, 60}
	j.cmd.Flags().Var(value[[]int]{&at, sizes.Parse}, "sizes", "the ring `SIZES` at which to count states (default "+sizes.Format(at)+")")
	j.jsonFlag()
	j.cmd.RunE = func(_ *cobra.Command, args []string) error {
		descriptions, err := describe(args, at)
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

func describe(args []string, at []int) ([]catalog.Description, error) {
	found, err := find(args)
	descriptions := make([]catalog.Description, len(found))
	for i := 0; i < len(found) && err == nil; i++ {
		descriptions[i], err = found[i].Describe(at)
	}
	return descriptions, err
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
	fmt.Fprintf(w, "%-13s %s\n", d.Name, d.Summary)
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
		if items = items[fit:]; len(items) > 0 {
			line += ","
		}
		fmt.Fprintf(w, "  %-11s %s\n", label, line)
		label = ""
	}
}
