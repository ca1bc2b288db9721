package engine

import (
	"context"
	"sync"
)

// cacheCells bounds the table cells that one cache keeps alive.
const cacheCells = 1 << 22

// cache builds a value once for each ring size, and forgets the oldest when
// they weigh too much.
type cache[V any] struct {
	mu      sync.Mutex
	entries map[int]*cacheEntry[V]
	order   []int
	weight  int
}

type cacheEntry[V any] struct {
	ready  chan struct{}
	value  V
	weight int
	built  bool
}

func (c *cache[V]) get(ctx context.Context, n int, build func() (V, int, error)) (none V, _ error) {
	for {
		c.mu.Lock()
		entry, known := c.entries[n]
		if !known {
			entry = &cacheEntry[V]{ready: make(chan struct{})}
			if c.entries == nil {
				c.entries = map[int]*cacheEntry[V]{}
			}
			c.entries[n] = entry
		}
		c.mu.Unlock()
		if !known {
			return c.fill(n, entry, build)
		}
		select {
		case <-ctx.Done():
			return none, ctx.Err()
		case <-entry.ready:
			if entry.built {
				return entry.value, nil
			}
		}
	}
}

// fill keeps no failure: it may have been only a cancellation.
func (c *cache[V]) fill(n int, entry *cacheEntry[V], build func() (V, int, error)) (_ V, err error) {
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		defer close(entry.ready)
		if !entry.built {
			delete(c.entries, n)
			return
		}
		c.order = append(c.order, n)
		c.weight += entry.weight
		for c.weight > cacheCells && len(c.order) > 2 {
			c.weight -= c.entries[c.order[0]].weight
			delete(c.entries, c.order[0])
			c.order = c.order[1:]
		}
	}()
	entry.value, entry.weight, err = build()
	entry.built = err == nil
	return entry.value, err
}
