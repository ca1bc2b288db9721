package levels

import (
	"math"

	"github.com/ringcheck/ringcheck/internal/model/engine"
	"github.com/ringcheck/ringcheck/internal/prove/proof"
)

// Every product in this package that is then added to is wrapped in float64. That forbids
// a fused multiply-add, which rounds differently, so all machines find the same levels.

// cut says that the sum of coefficient[j]*x[j] is at most limit.
type cut struct {
	coefficient []float64
	limit       float64
}

// program minimizes a positive cost over x ≥ 0 by the dual simplex method, and takes new
// cuts between solutions. Libraries that must start afresh each time are far too slow here.
//
// Row i says that variable basic[i] is row[n] plus the sum of row[j] times variable free[j].
// The variables from n on are the slacks of cuts.
type program struct {
	meter       *proof.Meter
	n           int
	cost        []float64
	rows        [][]float64
	basic, free []int

	cuts, pivots int
}

const (
	mostPivots = 20_000
	// keptRows is how many rows there may be before slack cuts are forgotten.
	keptRows = 400
	// productsPerUnit is how many multiplications make a unit of work.
	productsPerUnit = 10

	infeasibility = 1e-7
	leastPivot    = 1e-6
)

func newProgram(meter *proof.Meter, cost []float64) *program {
	p := &program{meter: meter, n: len(cost)}
	dice := engine.NewDice(1)
	for j, c := range cost {
		p.free = append(p.free, j)
		p.cost = append(p.cost, c*(1+float64(1e-3*dice.Float64()))) // breaks ties
	}
	return p
}

func (p *program) add(c cut) {
	row := make([]float64, p.n+1)
	row[p.n] = c.limit
	for j, variable := range p.free {
		if variable < p.n {
			row[j] = -c.coefficient[variable]
		}
	}
	for i, variable := range p.basic {
		if variable < p.n && c.coefficient[variable] != 0 {
			p.addMultiple(row, -c.coefficient[variable], p.rows[i])
		}
	}
	p.rows, p.basic = append(p.rows, row), append(p.basic, p.n+p.cuts)
	p.cuts++
}

func (p *program) addMultiple(to []float64, factor float64, row []float64) {
	for j, x := range row[:len(to)] {
		to[j] += float64(factor * x)
	}
	p.meter.Spend(len(to) / productsPerUnit)
}

// solve returns nil if there is no solution, or it gives up.
func (p *program) solve() []float64 {
	bytes := 8 * int64(p.n) * int64(len(p.rows))
	p.meter.Hold(bytes)
	defer p.meter.Hold(-bytes)
	for ; p.pivots < mostPivots && !p.meter.Stopped(); p.pivots++ {
		r := p.mostBroken()
		if r < 0 {
			return p.solution()
		}
		c := p.entering(p.rows[r])
		if c < 0 {
			return nil
		}
		p.pivot(r, c)
	}
	return nil
}

// mostBroken returns the row that is furthest from holding, or -1 if all hold.
func (p *program) mostBroken() int {
	r, worst := -1, 0.0
	for i, row := range p.rows {
		if row[p.n] >= -infeasibility {
			continue
		}
		norm := 1.0
		for _, x := range row[:p.n] {
			norm += float64(x * x)
		}
		p.meter.Spend(p.n / productsPerUnit)
		if score := row[p.n] * row[p.n] / norm; score > worst {
			r, worst = i, score
		}
	}
	return r
}

// entering chooses a column by Harris's ratio test, or returns -1 if the row can't be met.
func (p *program) entering(row []float64) int {
	const slack = 1e-9
	c, limit := -1, math.Inf(1)
	for j, a := range row[:p.n] {
		if a > leastPivot {
			limit = min(limit, (max(p.cost[j], 0)+slack)/a)
		}
	}
	for j, a := range row[:p.n] {
		if a > leastPivot && p.cost[j]/a <= limit && (c < 0 || a > row[c]) {
			c = j
		}
	}
	p.meter.Spend(p.n / 2)
	return c
}

func (p *program) pivot(r, c int) {
	const negligible = 1e-12
	row := p.rows[r]
	a := row[c]
	for j := range row {
		row[j] /= -a
	}
	row[c] = 1 / a
	substitute := func(other []float64) {
		if factor := other[c]; math.Abs(factor) > negligible {
			other[c] = 0
			p.addMultiple(other, factor, row)
		}
	}
	for i, other := range p.rows {
		if i != r {
			substitute(other)
		}
	}
	substitute(p.cost)
	p.basic[r], p.free[c] = p.free[c], p.basic[r]
}

// solution reads off the variables, and forgets slack cuts if there are many.
func (p *program) solution() []float64 {
	x, kept := make([]float64, p.n), 0
	for i, variable := range p.basic {
		value := p.rows[i][p.n]
		if variable < p.n {
			x[variable] = value
		}
		if variable < p.n || value < leastPivot || len(p.rows) < keptRows {
			p.rows[kept], p.basic[kept] = p.rows[i], variable
			kept++
		}
	}
	p.rows, p.basic = p.rows[:kept], p.basic[:kept]
	return x
}
