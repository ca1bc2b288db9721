package prove

import (
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/levels"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
	"github.com/ringcheck/ringcheck/internal/prove/sweep"
	"github.com/ringcheck/ringcheck/internal/prove/walk"
)

// classMethods are tried in this order on each class of sizes.
var classMethods = []class.Method{walk.ClassMethod, sweep.Method, levels.Method}

// NewClassProver returns a prover for whole classes of sizes, which all the claims of a
// program should share.
func NewClassProver(program *engine.Program) *class.Prover {
	return class.NewProver(program, classMethods)
}

// The work for classes of sizes.
const (
	// checkSpare is what a check spends on the classes that have none of its open sizes, and
	// proofSpare what a proof at named sizes does. A class that a proof has begun may go on to
	// proofSpareEach, which is enough for a protocol that has only one.
	checkSpare     = 3e6
	proofSpare     = 6e6
	proofSpareEach = 7e7
	// classShare is the part of a proof's work that one method gets for one class.
	classShare = 0.25
)

// ClassesQuickly is the room for classes in a check, in which some sizes are still open.
func ClassesQuickly(open []int) class.Allowance {
	return class.Allowance{
		Limits: proof.Limits{Work: mostQuickWork, Memory: proof.Quick.Memory}, Total: 2 * mostQuickWork,
		Spare: checkSpare, SpareEach: checkSpare, Wanted: open,
	}
}

// ClassesThoroughly is the room for classes where the user asked for a proof at some sizes.
func ClassesThoroughly(limits proof.Limits, open []int) class.Allowance {
	allowed := AllClasses(limits)
	effort := limits.Work / ThoroughWork
	allowed.Spare, allowed.SpareEach, allowed.Wanted = effort*proofSpare, effort*proofSpareEach, open
	return allowed
}

// AllClasses is the room for classes where the user asked for a proof, and named no sizes.
func AllClasses(limits proof.Limits) class.Allowance {
	return class.Allowance{Limits: proof.Limits{Work: classShare * limits.Work, Memory: limits.Memory}, Total: limits.Work, AtOnce: true}
}
