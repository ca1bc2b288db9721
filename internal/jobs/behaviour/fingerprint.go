package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"hash"
	"hash/fnv"
	"io"

	"github.com/ringcheck/ringcheck/internal/base/watch"
	"github.com/ringcheck/ringcheck/internal/model/engine"
)

// A fingerprint covers so many views of each size, and so many in all.
const (
	viewsPerSize = 1 << 12
	viewsInAll   = 1 << 16
)

// Fingerprint returns a hash of a protocol's domains, and of what it does in a
// sample of its views at each size.
func Fingerprint(ctx context.Context, p *engine.Program, sizes []int) (uint64, error) {
	sums, err := ClaimFingerprints(ctx, engine.NewCompiler(p, 0), []*engine.Spec{{}}, sizes)
	if err != nil {
		return 0, err
	}
	return sums[0], nil
}

// ClaimFingerprints returns, for each property, a [Fingerprint] that also covers its
// bound, and what its predicates and the assumption say of the same views.
func ClaimFingerprints(ctx context.Context, c *engine.Compiler, specs []*engine.Spec, sizes []int) ([]uint64, error) {
	protocol, hashes := fnv.New64a(), make([]hash.Hash64, len(specs))
	for i := range hashes {
		hashes[i] = fnv.New64a()
	}
	fmt.Fprint(protocol, c.Program.FairActions)
	if network := c.Program.Network; network != nil {
		fmt.Fprint(protocol, network.Links)
	}
	for _, n := range sizes {
		s, err := NewSubject(ctx, c, n)
		if err != nil {
			return nil, err
		}
		views := s.describe(protocol, min(viewsPerSize, max(1, viewsInAll/len(sizes))))
		err = s.describeProperty(ctx, protocol, &engine.Spec{From: c.Program.Assume}, views)
		for i := 0; i < len(specs) && err == nil; i++ {
			err = s.describeProperty(ctx, hashes[i], specs[i], views)
		}
		if err := cmp.Or(s.User.Err(), err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	sums := make([]uint64, len(specs))
	for i, h := range hashes {
		fmt.Fprint(h, protocol.Sum64())
		sums[i] = h.Sum64()
	}
	return sums, nil
}

// describe writes down the domains and what happens in some views, which it returns.
func (s *Subject) describe(w io.Writer, limit int) (views []engine.View) {
	for _, v := range s.Model.Variables {
		fmt.Fprint(w, v.Min, v.Values, ",")
	}
	for v := range s.Sample(limit) {
		for _, rule := range s.Rules(v) {
			if s.Model.Overlap {
				fmt.Fprint(w, rule.Action, ":") // it matters to fairness
			}
			for _, b := range rule.Branches {
				fmt.Fprint(w, b.Next, float32(b.Probability), " ")
			}
		}
		fmt.Fprint(w, ";")
		views = append(views, v)
	}
	return views
}

func (s *Subject) describeProperty(ctx context.Context, w io.Writer, spec *engine.Spec, views []engine.View) error {
	bound, err := s.Model.Callbacks().Watched(watch.ProbeOf(ctx), spec.Statement).BoundAt(s.Model.N)
	fmt.Fprint(w, bound, ";")
	s.describeAtom(w, spec.Atom, views)
	for _, p := range spec.Predicates() {
		fmt.Fprint(w, p.Op, p.Least, min(p.Most, s.Model.N), len(p.Parts), ";")
		s.describeAtom(w, p.Atom, views)
	}
	return err
}

func (s *Subject) describeAtom(w io.Writer, atom *engine.Atom, views []engine.View) {
	if atom == nil {
		return
	}
	answers := make([]byte, len(views))
	for i, v := range views {
		if s.User.Holds(atom, v) {
			answers[i] = 1
		}
	}
	fmt.Fprintf(w, "%s;", answers)
}
