// Package ringcmd gives your own protocols the whole ringcheck command:
//
//	func main() {
//		ringcmd.Main(ringcmd.For(mine.Suite(), mine.Legitimate()))
//	}
//
// The program then lists, checks, proves, measures, simulates, mutates, replays,
// shrinks, draws and merges, with help, shell completion, progress, JSON and the
// same exit codes. docs/command.md is its manual.
package ringcmd

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/internal/cli/catalog"
	"github.com/ringcheck/ringcheck/internal/cli/command"
	"github.com/ringcheck/ringcheck/properties"
)

// Protocol is a suite of any state type, as the command knows it. [For] makes one.
type Protocol struct{ entry catalog.Protocol }

// For offers a suite under the name of its protocol. Its properties are the claims,
// which are checked by default. Its other fields are defaults, which the RINGCHECK_
// variables override, and flags override those.
//
// The command line can name the predicates, as in --to calm or --property
// closed:calm, and also those that the suite's properties reach or keep. The default
// for --to is the one named "legitimate", or else the first.
func For[S comparable](suite fuzz.Suite[S], predicates ...properties.Predicate[S]) Protocol {
	return Protocol{*catalog.New(suite, predicates)}
}

// WithSummary returns the protocol with a line for the list command to show.
func (p Protocol) WithSummary(summary string) Protocol {
	p.entry.Summary = summary
	return p
}

// Main runs the command line of the process, and exits with the code that [Run]
// returns. Ctrl-C prints what is known so far.
func Main(protocols ...Protocol) { program(os.Args, protocols).Main() }

// Run runs one command line. As in [os.Args], the first word names the program. The
// end of ctx is like Ctrl-C.
//
// It returns 0 if everything holds, 1 on a violation, 2 on an error, and 3 if it
// could not tell. It is an error if two protocols have the same name, or two
// properties or predicates of one protocol do, or if a name is empty.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, protocols ...Protocol) int {
	return int(program(args, protocols).Run(ctx, args[min(1, len(args)):], stdout, stderr))
}

func program(args []string, protocols []Protocol) command.Program {
	p := command.Program{Name: "ringcmd"}
	if len(args) > 0 && args[0] != "" {
		p.Name = strings.TrimSuffix(filepath.Base(args[0]), ".exe")
	}
	for _, protocol := range protocols {
		p.Protocols = append(p.Protocols, &protocol.entry)
	}
	return p
}
