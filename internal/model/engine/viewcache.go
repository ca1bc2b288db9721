package engine

import "math/bits"

const (
	// viewCacheSize is how many views an evaluator without tables keeps.
	viewCacheSize = 1 << 12
	// viewCacheAfter is how many it must have been asked for before that pays.
	viewCacheAfter = viewCacheSize / 4
	// ruleCachePaths bounds the coin outcomes that it keeps.
	ruleCachePaths = 1 << 18
	// keyCacheSize is how many keys of a Distinct any evaluator keeps.
	keyCacheSize = 1 << 10
)

// viewCache keeps the answers for recent views, one for each hash. Even in a huge
// domain, a run meets the same few views again and again.
type viewCache struct {
	entries []cachedView
	spare   cachedView
	asked   int
}

type cachedView struct {
	view View
	cell Cell
	// next is the next state, if certain says that the first enabled action draws
	// no coin.
	next            State
	filled, certain bool
}

// cachedView returns the entry for a view, valid until the next call.
func (e *Evaluator) cachedView(v View) *cachedView {
	entry := e.viewCache.slot(v)
	if entry.filled && entry.view == v {
		return entry
	}
	var cell Cell
	actions := e.user.Actions(v)
	if len(actions) > 0 {
		cell = Cell(actions[0] + 1)
	}
	cell |= Cell(e.user.labels(e.atoms, v)) << labelShift
	if e.twice {
		var first [4]int
		e.user.expectActions(v, append(first[:0], actions...), e.user.Actions(v))
		e.user.expectLabels(v, e.atoms, cell.Labels())
	}
	*entry = cachedView{view: v, cell: cell, filled: true}
	return entry
}

func (c *viewCache) slot(v View) *cachedView {
	if c.entries != nil {
		hi, lo := bits.Mul64(v.Left*0x9e3779b97f4a7c15+v.Self+0xa0761d6478bd642f, v.Right<<8+uint64(v.Class)+0xe7037ed1a0b428db)
		return &c.entries[(hi^lo)%viewCacheSize]
	}
	c.asked++
	if c.asked == viewCacheAfter {
		c.entries = make([]cachedView, viewCacheSize)
	}
	return &c.spare
}

// sample runs an action that is enabled in a view, on a point from source.
func (e *Evaluator) sample(v View, action int, source func() uint64, evenly bool) State {
	if e.viewCache.entries == nil || e.Overlap {
		next, _ := e.user.sample(v, action, source, evenly)
		return next
	}
	entry := e.cachedView(v)
	if !entry.certain {
		entry.next, entry.certain = e.user.sample(v, action, source, evenly)
	}
	return entry.next
}

// ruleCache keeps the rules of views, and starts again when they are too many.
type ruleCache struct {
	rules  map[View][]Rule
	weight int
}

func (e *Evaluator) cachedRules(v View, cell Cell) []Rule {
	if !cell.Enabled() {
		return nil
	}
	c := &e.ruleCache
	if rules, known := c.rules[v]; known {
		return rules
	}
	if c.rules == nil || c.weight > ruleCachePaths {
		*c = ruleCache{rules: map[View][]Rule{}}
	}
	actions := []int{e.Action(cell)}
	if e.Overlap {
		if all := e.user.Actions(v); len(all) > 0 { // there are none only after a fault
			actions = all
		}
	}
	const ruleWeight = 4
	rules := make([]Rule, len(actions))
	for i, action := range actions {
		e.user.rule(v, action, &rules[i])
		c.weight += len(rules[i].paths) + ruleWeight
	}
	if e.twice {
		e.user.ExpectRules(v, rules)
	}
	c.rules[v] = rules
	return rules
}

// keyCache keeps the keys of recent states, one for each hash.
type keyCache []cachedKey

type cachedKey struct {
	formula *Formula
	state   State
	key     int
}

// Key returns the key that an OpDistinct gives a state.
func (e *Evaluator) Key(f *Formula, s State) int {
	if e.keyCache == nil {
		e.keyCache = make(keyCache, keyCacheSize)
	}
	hash := (s + uint64(f.source.ID)<<48) * 0x9e3779b97f4a7c15 >> 40
	entry := &e.keyCache[hash%keyCacheSize]
	if entry.formula != f || entry.state != s {
		*entry = cachedKey{f, s, e.user.key(f.source, s)}
	}
	return entry.key
}
