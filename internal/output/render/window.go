package render

import "fmt"

// window lists the processes to draw: all of them if span allows, and
// otherwise the arc of that length in which the rows have the most moves.
func (p *picture) window(span int, rows frames) []int {
	start := 0
	if span < p.Size {
		moves := make([]int, p.Size)
		for f := range rows {
			for _, process := range f.movers {
				moves[process]++
			}
		}
		start = busiestArc(moves, span)
	}
	processes := make([]int, min(span, p.Size))
	for i := range processes {
		processes[i] = (start + i) % p.Size
	}
	return processes
}

// busiestArc gives the start of an arc with the most moves, centred on them.
func busiestArc(moves []int, span int) int {
	n := len(moves)
	var sum, best, start int
	for i := range n + span - 1 {
		sum += moves[i%n]
		if i >= span {
			sum -= moves[i-span]
		}
		if i >= span-1 && sum > best {
			best = sum
			start = i - span + 1
		}
	}
	if best == 0 {
		return 0
	}
	var stillBefore, stillAfter int
	for moves[(start+stillBefore)%n] == 0 {
		stillBefore++
	}
	for moves[(start+span-1-stillAfter)%n] == 0 {
		stillAfter++
	}
	return (start + (stillBefore-stillAfter)/2 + n) % n
}

// windowWords says which processes are drawn, unless all of them are.
func (p *picture) windowWords(window []int) string {
	if len(window) == p.Size {
		return ""
	}
	return fmt.Sprintf("only p%d..p%d of %d processes are drawn", window[0], window[len(window)-1], p.Size)
}

// outsideWords lists the marks that a window hides, lest the ring seem to have
// fewer than it has.
func (p *picture) outsideWords(f *frame, window []int, limit int) (words []string) {
	for _, m := range p.marks {
		var holders []int
		for offset := len(window); offset < p.Size; offset++ {
			process := (window[0] + offset) % p.Size
			if f.marks[process].has(m) {
				holders = append(holders, process)
			}
		}
		if len(holders) > 0 {
			words = append(words, "also "+m.symbol()+" "+processList(holders, limit))
		}
	}
	return words
}
