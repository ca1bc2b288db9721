package catalog

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/ringcheck/ringcheck/internal/base/core"
	"github.com/ringcheck/ringcheck/internal/model/daemon"
	"github.com/ringcheck/ringcheck/ring"
)

// Description is what the list command says of a protocol.
type Description struct {
	Name    string      `json:"name"`
	Summary string      `json:"summary"`
	Daemon  ring.Daemon `json:"daemon"`
	Space   []Space     `json:"space"`
	Claims  []string    `json:"claims"`
	// Others are properties with names of their own that are not checked by default.
	Others     []string `json:"other_properties,omitempty"`
	Predicates []string `json:"predicates"`
	Marks      []string `json:"marks,omitempty"`
}

// Space is the memory of one process on a ring of some size.
type Space struct {
	Size   int      `json:"size"`
	States *big.Int `json:"states"`
	Bits   int      `json:"bits"`
}

// Describe gives the protocol's words, and its states at the sizes that it supports.
func (p *Protocol) Describe(sizes []int) (Description, error) {
	// JSON has an empty list where a nil one would give null.
	d := Description{
		Name:       p.Name,
		Summary:    p.Summary,
		Daemon:     cmp.Or(p.Defaults.Daemon, ring.Distributed),
		Space:      []Space{},
		Claims:     append([]string{}, p.declared[:p.claims]...),
		Others:     slices.Clone(p.declared[p.claims:]),
		Predicates: append([]string{}, p.predicates...),
		Marks:      slices.Clone(p.marks),
	}
	for _, n := range sizes {
		if !p.Supports(n) {
			continue
		}
		numbering, err := p.typed.numbering(n)
		if err != nil {
			return d, err
		}
		states := numbering.Count()
		if layout := numbering.Layout; layout != nil {
			d.Daemon = ring.Daemon(daemon.Network.String())
			states = stations(layout)
		}
		d.Space = append(d.Space, Space{Size: n, States: states, Bits: new(big.Int).Sub(states, big.NewInt(1)).BitLen()})
	}
	return d, nil
}

// stations counts the states of a network's node with its links, each content of a link once.
func stations(l *core.Layout) *big.Int {
	count := func(fields []core.Field) *big.Int {
		product := big.NewInt(1)
		for _, f := range fields {
			values := new(big.Int).SetUint64(f.Greatest - f.Least)
			product.Mul(product, values.Add(values, big.NewInt(1)))
		}
		return product
	}
	contents := big.NewInt(1)
	for range l.Capacity {
		contents.Mul(contents, count(l.Message)).Add(contents, big.NewInt(1))
	}
	contents.Exp(contents, big.NewInt(int64(l.Sides())), nil)
	return contents.Mul(contents, count(l.Node))
}

// Predicates lists the names of the predicates.
func (p *Protocol) Predicates() []string { return slices.Clone(p.predicates) }

// Properties lists the names worth offering: the declared ones, and the usual forms
// for each predicate and mark.
func (p *Protocol) Properties() []string {
	usual := []string{"no-deadlock", "fair:n-1", "fair:n-2"}
	for _, predicate := range p.predicates {
		usual = append(usual, "closed:"+predicate, "converges:"+predicate, "stabilizes:"+predicate)
	}
	for _, mark := range p.marks {
		usual = append(usual, "unique:"+mark, "circulates:"+mark)
	}
	all := slices.Clone(p.declared)
	for _, name := range usual {
		if isNew(name, all) {
			all = append(all, name)
		}
	}
	return all
}
