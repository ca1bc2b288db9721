package class

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/verify"
)

// Prover proves the claims of one program, class by class. It is safe for concurrent use.
type Prover struct {
	// UpTo is [Surveyed]. Tests that try many protocols may lower it before the first use.
	UpTo int

	// compiler builds no tables: the checker fills its own.
	compiler *engine.Compiler
	methods  []Method
	actions  sync.Map // by size
	surveys  sync.Map // by run
}

// NewProver returns a prover that tries the methods in order.
func NewProver(program *engine.Program, methods []Method) *Prover {
	return &Prover{UpTo: Surveyed, compiler: engine.NewCompiler(program, 0), methods: methods}
}

// Allowance is the room for one claim.
type Allowance struct {
	// Limits are those of one method on one class.
	proof.Limits
	// Total is the work after which no further class is begun.
	Total float64
	// Spare, unless 0, keeps that room for the classes that have a Wanted size. The others
	// are tried one at a time, with Spare for Total and SpareEach for Work.
	Spare, SpareEach float64
	Wanted           []int
	// AtOnce lets classes be tried on every core. It changes no result.
	AtOnce bool
}

// Proof is a certificate that the checker has confirmed for one class.
type Proof struct {
	Finding
	// N is the size at which the table was filled, and Sizes are those that are proved.
	N      int
	Sizes  sizes.Set
	Method string
	// Bound is what [verify.Confirm] returned.
	Bound verify.Bound
	// RulesByAction counts the distinct rules that each action has in the table.
	RulesByAction []int
	// MaybeVacuous is set if it is not known where the premise is empty.
	MaybeVacuous bool

	// members are the supported sizes that share the table.
	members *survey
}

// Result is what could be proved of a claim.
type Result struct {
	Proofs []Proof
	// Obstacle says what first kept a supported size from 3 on from being proved.
	Obstacle string
	Work     float64
}

// For returns the proof that covers a size, or nil.
func (r Result) For(n int) *Proof {
	for i := range r.Proofs {
		if r.Proofs[i].Sizes.Has(n) {
			return &r.Proofs[i]
		}
	}
	return nil
}

// Sizes returns all that are proved.
func (r Result) Sizes() sizes.Set {
	var sets []sizes.Set
	for _, p := range r.Proofs {
		sets = append(sets, p.Sizes)
	}
	return sizes.Union(sets...)
}

const (
	// mostClasses is how many classes are tried for one claim.
	mostClasses = 256
	// confirmShare is how many times a method's work the checker may take.
	confirmShare = 8
)

var (
	errRole    = errors.New("the protocol has a Role of its own: use ring.Rooted or ring.Ends, if either will do")
	errDomains = errors.New("the domains change with N")
)

func (p *Prover) supports(n int) bool {
	return p.compiler.Program.Supports == nil || p.compiler.Program.Supports(n)
}

// Supported is the sizes that a protocol is meant for, as far as they were surveyed.
type Supported struct{ survey *survey }

// Supported surveys the protocol's Supports.
func (p *Prover) Supported(ctx context.Context) Supported {
	return Supported{p.surveyOnce(ctx, "Supports", sizes.Run{From: 2, Step: 1}, p.supports)}
}

// Outside returns the first few sizes up to [Surveyed] that are not in a set, and that
// may be supported.
func (s Supported) Outside(set sizes.Set, most int) (outside []int) {
	for n := 2; n <= s.survey.upTo && len(outside) < most; n++ {
		if (n >= s.survey.next() || s.survey.has(n)) && !set.Has(n) {
			outside = append(outside, n)
		}
	}
	return outside
}

// members finds the sizes of a run that are supported, and have the domains of its first.
func (p *Prover) members(ctx context.Context, run sizes.Run) *survey {
	sameDomains := p.compiler.Program.Source.SameDomains(run.From)
	return p.surveyOnce(ctx, "Supports, Min or Max", run, func(n int) bool { return p.supports(n) && sameDomains(n) })
}

func (p *Prover) surveyOnce(ctx context.Context, what string, run sizes.Run, test func(n int) bool) *survey {
	if known, ok := p.surveys.Load(run); ok {
		return known.(*survey)
	}
	name := fmt.Sprintf("protocol %s: %s, which is called at every size up to %d,", p.compiler.Program.Name, what, p.UpTo)
	s := newSurvey(ctx, name, run, p.UpTo, test)
	if ctx.Err() == nil {
		p.surveys.Store(run, s)
	}
	return s
}

// ErrNoRoom marks a certificate that could not be judged within the limits.
var ErrNoRoom = errors.New("the checker could not finish")

// Confirm has the checker judge a stored certificate, on a table that is filled at size n.
func (p *Prover) Confirm(ctx context.Context, claim *engine.Claim, n int, cert *verify.Certificate, limits proof.Limits) (Proof, error) {
	if n < verify.LeastSize || n > core.MaxSize {
		return Proof{}, fmt.Errorf("%w: its table is that of a ring of %d", verify.ErrRejected, n)
	}
	if _, err := p.methodsFor(ctx, claim, n); err != nil {
		return Proof{}, err
	}
	if cert.Part != verify.Whole && cert.Part != p.partOf(ctx, claim, n) {
		return Proof{}, errNotOnePart
	}
	meter := proof.NewMeter(ctx, limits)
	c, err := p.tabulate(ctx, meter, claim, n, cert.Part)
	var confirmed Proof
	if err == nil {
		confirmed, err = c.confirm(ctx, meter, cert)
	}
	if meter.Stopped() {
		return Proof{}, cmp.Or(ctx.Err(), fmt.Errorf("%w: it %s; raise the effort or the memory", ErrNoRoom, whyStopped(meter)))
	}
	if err != nil {
		return Proof{}, err
	}
	if Restricts(c.task.Claim.Premise) {
		confirmed.Vacuous, confirmed.MaybeVacuous = p.vacuous(proof.NewMeter(ctx, limits), c.task)
	}
	return confirmed, ctx.Err()
}

// vacuous returns the sizes at which no configuration satisfies a task's premise.
func (p *Prover) vacuous(meter *proof.Meter, task Task) (_ verify.Lengths, unknown bool) {
	for _, m := range p.methods {
		if m.Vacuous == nil {
			continue
		}
		if empty := m.Vacuous(meter, task); !meter.Stopped() {
			return empty, false
		}
	}
	return verify.Lengths{}, true
}
