// Package verify confirms the certificate of a proof by sweeps. With the tables, it
// is all that such a proof rests on: it takes nothing on trust from the search that
// wrote the certificate, and shares only these types with it.
//
// The ring is anonymous, and each process reads its left neighbour alone. Each claim
// but [Fair] says that there is no trap of some sort. A certificate cuts the local
// states down to letters, so that a configuration is a word, and rests on two premises:
//
//   - Lazy: every enabled action has an outcome that keeps its process's letter.
//   - Served: on every endless run, whatever the coins, a process that could change
//     its letter is picked in the end. [Service] lists the grounds for that.
//
// A move from one letter to another is sure if it is an outcome whenever the process
// is picked with that letter and its left neighbour's.
//
// Lemma: the words of a trap are closed under sure moves. A trap holds every outcome
// of its picks. So follow its picks, and give every mover a lazy outcome: the word
// stays the same, and in the end the process is picked. In that step give it the
// wanted outcome. A terminal configuration is a trap too, but offers no sure move.
//
// So if sure moves take every word into some set, every trap meets that set. The
// certificate gets there in passes, and the claim is read off the last set.
package verify

// State is the number of a local state.
type State = int32

// Table is a protocol at one ring size. A view is numbered left*States + self.
type Table struct {
	States int
	// Labels gives, by view, the atoms that hold, as a bit set.
	Labels []uint32
	// Rule gives, by view, the place in Rules of the actions that are enabled.
	Rule  []int32
	Rules [][]Action
}

// Action is an enabled action, with every next state that its coins can give.
type Action struct {
	Name string
	Next []State
}

// Kind is the form of a claim.
type Kind uint8

// The kinds of claim.
const (
	// Converges says that every trap has a configuration in Target.
	Converges Kind = iota + 1
	// Stabilizes says that every trap lies within Target.
	Stabilizes
	// Unique says that in every trap one process has Atom, and always the same one.
	Unique
	// Circulates says that in every trap each process has Atom at some point.
	Circulates
	// Fair says that everybody acts for ever, and at most Bound times between two
	// actions of another.
	Fair
)

// Claim is what is to be proved of a table.
type Claim struct {
	Kind Kind
	N    int
	// Prompt is set if the daemon is bounded or synchronous.
	Prompt bool
	Target Formula
	Atom   int
	Bound  int
}

// Op is the operator at the root of a [Formula].
type Op uint8

// The operators.
const (
	Count Op = iota + 1
	And
	Or
	Not
)

// Formula is a predicate on configurations.
type Formula struct {
	Op Op
	// A Count says that between Least and Most processes have the label bit Atom.
	Atom, Least, Most int
	Parts             []Formula
}

// Service is the ground for saying that a process is picked in the end.
type Service uint8

// The grounds. A fair daemon is none: it keeps its promise with probability 1, and
// the run on which every outcome is lazy has probability 0.
const (
	// ByRule holds under any daemon: somebody is always enabled, and nobody can act for
	// ever while its left neighbour is still. Then everybody acts again and again.
	ByRule Service = iota + 1
	// ByDaemon needs a bounded or synchronous daemon, which soon picks a process that
	// stays enabled. A move is then sure only where the letters show that it is enabled.
	ByDaemon
)

// Letter stands for a class of local states.
type Letter = int32

// Certificate is a proof of a claim. That of [Fair] has only its Service.
type Certificate struct {
	Service Service
	// Letters is the size of the alphabet, and LetterOf gives the letter of each state.
	Letters  int
	LetterOf []Letter
	// Symmetries are permutations of the letters that no move or label can tell apart.
	// They spare the sets all but one of the words that they map to each other. A word
	// is in normal form once no symmetry lowers its first letter; until then, the first
	// that does is applied to the whole word.
	Symmetries [][]Letter
	// Passes start from all words in normal form.
	Passes []Pass
}

// Pass takes every word of a set into another set, by sure moves.
type Pass struct {
	// First says that process 0 moves, and the word is then put in normal form. Otherwise
	// processes 1 to N-1 move, one after another.
	First bool
	// Move gives a mover's next letter, by left*Letters + self. It may be self.
	Move []Letter
	Into Automaton
}

// Automaton is a set of words: those that lead from state 0 to one that accepts.
type Automaton struct {
	Accepts []bool
	// Edges lists the edges out of each state, in order of their letters.
	Edges [][]Edge
}

// Edge reads a letter.
type Edge struct {
	Letter Letter
	To     int32
}

// Budget is told of the checker's work, and ends it by returning an error.
type Budget interface {
	// Spend counts work, in units of about 10 ns.
	Spend(work int) error
	// Fit asks whether the checker may hold this many bytes at once.
	Fit(bytes int64) error
}
