package prove

import (
	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/class"
	"github.com/ringcheck/ringcheck/internal/prove/levels"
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
