package mdd

type operation int32

const (
	and operation = iota + 1
	or
	without
)

type result struct {
	operation   operation
	a, b, value Node
}

// And returns the words that are in both sets.
func (f *Forest) And(a, b Node) Node {
	switch {
	case a == Empty || b == Empty:
		return Empty
	case a == b:
		return a
	}
	return f.apply(and, min(a, b), max(a, b))
}

// Or returns the words that are in either set.
func (f *Forest) Or(a, b Node) Node {
	switch {
	case a == Empty:
		return b
	case b == Empty || a == b:
		return a
	}
	return f.apply(or, min(a, b), max(a, b))
}

// Without returns the words of a that are not in b.
func (f *Forest) Without(a, b Node) Node {
	switch {
	case a == Empty || a == b:
		return Empty
	case b == Empty:
		return a
	}
	return f.apply(without, a, b)
}

// apply combines two different inner nodes of one level, child by child.
func (f *Forest) apply(op operation, a, b Node) Node {
	const lookupWork = 4 // it often misses the processor's cache
	if !f.meter.Spend(lookupWork) {
		return Empty
	}
	hash := spread((uint64(a)<<32 | uint64(b)<<2 | uint64(op)) * golden)
	known := f.results[hash&(len(f.results)-1)]
	if known.a == a && known.b == b && known.operation == op {
		return known.value
	}
	draft := f.Draft()
	others := f.Children(b)
	for letter, child := range f.Children(a) {
		switch op {
		case and:
			draft[letter] = f.And(child, others[letter])
		case or:
			draft[letter] = f.Or(child, others[letter])
		case without:
			draft[letter] = f.Without(child, others[letter])
		}
	}
	value := f.Make(draft)
	f.results[hash&(len(f.results)-1)] = result{operation: op, a: a, b: b, value: value}
	return value
}

// Rename returns the words of x with each letter replaced. image is a permutation.
func (f *Forest) Rename(x Node, image func(letter int) int) Node {
	renamed := map[Node]Node{Empty: Empty, End: End}
	var rename func(Node) Node
	rename = func(x Node) Node {
		value, known := renamed[x]
		if known || !f.meter.Spend(2*f.nodeWork) {
			return value
		}
		draft := f.Draft()
		for letter, child := range f.Children(x) {
			if child != Empty {
				draft[image(letter)] = rename(child)
			}
		}
		value = f.Make(draft)
		renamed[x] = value
		return value
	}
	return rename(x)
}
