// Ringcheck checks, proves, measures and draws self-stabilizing ring protocols.
//
// It runs the protocols of package protocols by name, draws the saved
// counterexamples of any protocol, and starts new projects:
//
//	ringcheck list
//	ringcheck check ssle
//	ringcheck check ctc --daemon distributed --out found
//	ringcheck show found/converges-one-privilege.json --html trap.html
//	ringcheck init myprotocol
//
// Package fuzz/ringcmd gives any other protocol the same command.
//
// It exits with 0 if everything holds, 1 on a violation, 2 on an error, and 3 if
// it could not tell. docs/command.md is its manual.
package main

import (
	"github.com/spf13/cobra"

	"github.com/ringcheck/ringcheck/cmd/ringcheck/internal/shipped"
	"github.com/ringcheck/ringcheck/internal/cli/command"
)

// release is set by make dist.
var release string

func main() { program().Main() }

// program is what ringcmd makes of a user's protocols, with a few additions.
func program() command.Program {
	return command.Program{
		Name:      "ringcheck",
		Version:   release,
		Protocols: shipped.All(),
		Variant:   shipped.Variant,
		Extra:     []*cobra.Command{initialize()},
		About: `Ringcheck plays the adversary against self-stabilizing ring protocols, and turns
any failure into a confirmed, minimal, drawn counterexample.`,
		Elsewhere: `to get this command for a protocol of your own, run ringcheck init DIR, which writes it in DIR/cmd,
or call ringcmd.Main(ringcmd.For(suite)) in a main package: see package fuzz/ringcmd`,
		Examples: examples,
	}
}

var examples = map[string][]string{
	"":     {"check ssle", "check ctc --daemon distributed", "init myprotocol"},
	"list": {"list ssle --sizes 11,12"},
	"check": {
		"check ssle",
		"check dtc --property fair:n-2 --sizes 5..9",
		"check ctc --daemon distributed --out found --html report.html",
	},
	"prove": {"prove ssctc --sizes 2..9 --property converges:one-privilege"},
	"worst": {"worst ssctc --size 5 --to one-privilege"},
	"measure": {
		"measure kstate --sizes 3..24 --unit rounds --svg rounds.svg",
		"measure herman --sizes 3..31 --csv -",
	},
	"simulate": {
		"simulate ssle --size 63 --steps 1000000 --daemon central --check",
		"simulate ssctc --size 9 --steps 60 --fault 30:3 --draw",
	},
	"mutate": {"mutate ssle --sizes 2..5"},
	"replay": {"replay found/converges-one-privilege.json"},
	"shrink": {"shrink found/converges-one-privilege.json --sizes 2..63 --out smaller"},
	"show":   {"show testdata/ringcheck/TestElection/unique-leader.json --html trap.html"},
	"merge":  {"check ssle --shard 1/2 --json > 1.json", "check ssle --shard 2/2 --json > 2.json", "merge 1.json 2.json"},
}
