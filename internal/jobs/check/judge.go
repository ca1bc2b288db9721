package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/base/sizes"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// grounds is all that a verdict depends on.
type grounds struct {
	// confirmed is set if the checker has confirmed a counterexample.
	confirmed bool
	// allProved is set if a prover settled every size, and allVacuous if the premise is
	// empty at each.
	allProved, allVacuous bool
	gaps                  report.Gaps
}

func (s *Session) grounds(e *Evidence) grounds {
	g := grounds{confirmed: e.confirmed, allProved: !e.incomplete, allVacuous: true, gaps: e.Gaps}
	for _, n := range s.Supported {
		attempt, proved := e.proofs[n]
		g.allProved = g.allProved && proved
		g.allVacuous = g.allVacuous && proved && attempt.Vacuous
	}
	if s.Sharded() {
		g.gaps.Untested = nil // another shard may have tested them
	}
	return g
}

// judge gives the verdict and, if it is Inconclusive, what to do about it. No other
// function decides one.
func judge(g grounds) (_ report.Verdict, reason string) {
	switch {
	case g.confirmed:
		return report.Violated, ""
	case g.gaps.Unclosed:
		return report.Inconclusive, "a step can leave the assumption, and no run was followed outside it: mend that first"
	case g.allVacuous:
		return report.Inconclusive, "no configuration satisfies its premise at any size, so it says nothing: mend the premise, or the domains that Max gives"
	case g.allProved:
		return report.Proved, ""
	}
	if reason := firstGap(g.gaps); reason != "" {
		return report.Inconclusive, reason
	}
	return report.Passed, ""
}

// firstGap words the gravest gap, or returns "" if there is none.
func firstGap(g report.Gaps) string {
	if g.TooLong == 0 && len(g.Stalls) > 0 && g.Stalls[0].TooLong {
		g.TooLong = g.Stalls[0].Size
	}
	spiral := slices.IndexFunc(g.Stalls, func(stall report.Stall) bool { return stall.Spiral != "" })
	switch {
	case g.TooLong > 0:
		return fmt.Sprintf("at N=%d a trace that breaks the bound is past the limit of %d moves: "+
			"lower the bound, or narrow the sizes", g.TooLong, engine.MaxTraceMoves)
	case g.Unlisted != "":
		return "the property is false: " + g.Unlisted + "; narrow the sizes or the domains"
	case spiral >= 0:
		return fmt.Sprintf("at N=%d a fair round of events fails again and again, but leaves no trap to list, since %s",
			g.Stalls[spiral].Size, g.Stalls[spiral].Spiral)
	case len(g.Stalls) > 0:
		return fmt.Sprintf("at N=%d a run stalled even under a random strategy, and no trap was found: to find one, check small rings, "+
			"and narrow the domains, above all a counter that keeps rising; or raise the effort if the protocol is only slow", g.Stalls[0].Size)
	case g.CutShort:
		return "the run was cut short: allow more time, or narrow the sizes or the cases"
	case g.Other != "":
		return g.Other
	case len(g.TrapSearchLimited) > 0:
		return "at N=" + sizes.Format(g.TrapSearchLimited) + " a trap would be too large for the search to follow, so finding none shows nothing: check smaller rings"
	case len(g.Untested) > 0:
		where := sizes.Format(g.Untested)
		if g.PremiseMissed {
			where += ", where its premise may never hold"
		}
		return "no case tested the property at N=" + where + ": raise the time, the cases or the effort, or narrow the sizes"
	}
	return ""
}

// warningsAbout names what the results show to look like a mistake.
func warningsAbout(results []report.Result) (warnings []string) {
	for _, r := range results {
		if len(r.VacuousSizes) > 0 && r.Verdict.Passes() {
			warnings = append(warnings, fmt.Sprintf("%s: %s is vacuous at N=%s: no configuration satisfies its premise",
				r.Protocol, r.Property, sizes.Format(r.VacuousSizes)))
		}
	}
	return append(warnings, idleActions(results)...)
}

// idleActions warns of actions that no property exercised. A protocol whose check
// ended early gets no warning.
func idleActions(results []report.Result) (warnings []string) {
	fired := map[string]map[string]int{}
	endedEarly := map[string]bool{}
	for _, r := range results {
		fired[r.Protocol] = addFired(fired[r.Protocol], r.Fired)
		endedEarly[r.Protocol] = endedEarly[r.Protocol] || !r.Verdict.Passes()
	}
	for _, protocol := range slices.Sorted(maps.Keys(fired)) {
		for _, action := range slices.Sorted(maps.Keys(fired[protocol])) {
			if fired[protocol][action] == 0 && !endedEarly[protocol] {
				warnings = append(warnings, fmt.Sprintf("%s: action %s never fired", protocol, action))
			}
		}
	}
	return warnings
}

// addFired returns the sum of two tallies of actions.
func addFired(a, b map[string]int) map[string]int {
	total := map[string]int{}
	maps.Copy(total, a)
	for action, count := range b {
		total[action] += count
	}
	return total
}
