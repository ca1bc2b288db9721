package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"hash"
	"hash/fnv"
	"io"
	"slices"

	"github.com/ringcheck/ringcheck/internal/core"
	"github.com/ringcheck/ringcheck/internal/engine"
	"github.com/ringcheck/ringcheck/internal/watch"
	"github.com/ringcheck/ringcheck/ring"
)

// A fingerprint covers so many views of each size, and so many in all.
const (
	viewsPerSize = 1 << 12
	viewsInAll   = 1 << 16
)

// Fingerprint returns a hash of a protocol's domains, and of what it does in a
// sample of its views at each size.
func Fingerprint[S comparable](ctx context.Context, p ring.Protocol[S], sizes []int) (uint64, error) {
	sums, err := ClaimFingerprints(ctx, p, []core.Spec[S]{{}}, sizes)
	if err != nil {
		return 0, err
	}
	return sums[0], nil
}

// ClaimFingerprints returns, for each property, a [Fingerprint] that also covers its
// bound and what its predicates say of the same views.
func ClaimFingerprints[S comparable](ctx context.Context, p ring.Protocol[S], specs []core.Spec[S], sizes []int) ([]uint64, error) {
	protocol, hashes := fnv.New64a(), make([]hash.Hash64, len(specs))
	for i := range hashes {
		hashes[i] = fnv.New64a()
	}
	for _, n := range sizes {
		s, err := NewSubject(ctx, p, n)
		if err != nil {
			return nil, err
		}
		views, err := s.describe(ctx, protocol, min(viewsPerSize, max(1, viewsInAll/len(sizes))))
		for i := 0; i < len(specs) && err == nil; i++ {
			err = describeProperty(watch.ProbeOf(ctx), hashes[i], specs[i], n, views)
		}
		if err != nil {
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
func (s *Subject[S]) describe(ctx context.Context, w io.Writer, limit int) (views []ring.View[S], _ error) {
	for _, v := range s.Domain.Variables {
		fmt.Fprint(w, v.Values, ",")
	}
	for v := range s.Sample(limit) {
		outcomes, err := s.Outcomes(v)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, b := range Branches(s.Domain, outcomes) {
			fmt.Fprint(w, b.Next, float32(b.Probability), " ")
		}
		fmt.Fprint(w, ";")
		views = append(views, v)
	}
	return views, nil
}

func describeProperty[S comparable](probe *watch.Probe, w io.Writer, spec core.Spec[S], n int, views []ring.View[S]) error {
	spec.Bound = watch.Func1(probe, fmt.Sprintf("the bound of property %q at N=%d", spec.Name, n), spec.Bound)
	bound, err := spec.BoundAt(n)
	if err != nil {
		return err
	}
	fmt.Fprint(w, bound, ";")
	for formulas := []core.Formula[S]{spec.From, spec.To}; len(formulas) > 0; formulas = slices.Concat(formulas[1:], formulas[0].Parts) {
		fmt.Fprint(w, formulas[0].Op, formulas[0].Count, len(formulas[0].Parts), ";")
	}
	for _, atom := range spec.Atoms() {
		watched, answers := engine.WatchAtom(probe, atom, n), make([]byte, len(views))
		for i, v := range views {
			if holds, err := watched.Holds(core.View[S](v)); err != nil {
				return err
			} else if holds {
				answers[i] = 1
			}
		}
		fmt.Fprintf(w, "%s;", answers)
	}
	return nil
}
