package render

import (
	"cmp"
	"math"
	"slices"
)

const (
	laneWidth = 9 // pixels
	// With more lanes than this no eye could follow one, and the remarks must do.
	maxLanes = 24
)

// arrows shows, left of a trap's rows, where each pick may lead. All arrows to
// one node share a vertical lane, as lines do on a map of a railway.
type arrows struct {
	routes []*route
	lanes  int
}

// route gathers the rows that lead to the row of one node.
type route struct {
	target  int
	sources []int
	// first and last are its ends, in half rows.
	first, last int
	lane        int
}

func planArrows(rows frames) *arrows {
	var routes []*route
	byNode := map[int]*route{}
	var leadsTo [][]int // nodes, by row
	for f := range rows {
		if !f.laterPick {
			byNode[f.index] = &route{target: len(leadsTo)}
			routes = append(routes, byNode[f.index])
		}
		var nodes []int
		if f.pick != nil {
			for _, outcome := range f.pick.Outcomes {
				nodes = append(nodes, outcome.To)
			}
		}
		leadsTo = append(leadsTo, nodes)
	}
	for row, nodes := range leadsTo {
		for _, node := range nodes {
			if r := byNode[node]; r != nil {
				r.sources = append(r.sources, row)
			}
		}
	}
	a := &arrows{routes: slices.DeleteFunc(routes, func(r *route) bool { return len(r.sources) == 0 })}
	if !a.assignLanes(len(leadsTo)) {
		return &arrows{}
	}
	return a
}

// assignLanes gives short routes the inner lanes, and reports whether all fit.
func (a *arrows) assignLanes(rows int) bool {
	// An arrow arrives in the upper half of a row, and leaves from the lower.
	for _, r := range a.routes {
		r.first = min(2*r.target, 2*r.sources[0]+1)
		r.last = max(2*r.target, 2*r.sources[len(r.sources)-1]+1)
	}
	slices.SortStableFunc(a.routes, func(x, y *route) int { return cmp.Compare(x.last-x.first, y.last-y.first) })
	var used [][]bool // by lane and half row
	for _, r := range a.routes {
		r.lane = slices.IndexFunc(used, func(lane []bool) bool { return !slices.Contains(lane[r.first:r.last+1], true) })
		if r.lane < 0 {
			r.lane = len(used)
			used = append(used, make([]bool, 2*rows))
		}
		if r.lane == maxLanes {
			return false
		}
		for half := r.first; half <= r.last; half++ {
			used[r.lane][half] = true
		}
	}
	a.lanes = len(used)
	return true
}

// width is the room that the lanes need.
func (a *arrows) width() float64 {
	if a.lanes == 0 {
		return 0
	}
	return float64(a.lanes+1) * laneWidth
}

// draw takes the height of the middle of each row.
func (a *arrows) draw(c *canvas, middles []float64) {
	const offset, radius = 6, 5
	right := margin + a.width() + laneWidth
	for _, r := range a.routes {
		x := right - float64(r.lane+2)*laneWidth
		to := middles[r.target] - offset
		for _, source := range r.sources {
			from := middles[source] + offset
			turn := math.Copysign(radius, to-from)
			c.path(outcomeStyle, "M%.1f %.1fH%.1fQ%.1f %.1f %.1f %.1fV%.1fQ%.1f %.1f %.1f %.1fH%.1f",
				right, from, x+radius, x, from, x, from+turn, to-turn, x, to, x+radius, to, right-5)
		}
		c.path(tipStyle, "M%.1f %.1fl-7 -3.5v7z", right, to)
	}
}
