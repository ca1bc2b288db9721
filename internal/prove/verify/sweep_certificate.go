package verify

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

// Sweep is the certificate of a proof by sweeps. That of [Fair] has only its Service.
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
// certificate gets there in passes, and the claim is read off the last set. A set holds
// words of every length, and each check finds the lengths at which it fails.
type Sweep struct {
	Service Service `json:"service"`
	// Letters is the size of the alphabet, and LetterOf gives the letter of each state.
	Letters  int      `json:"letters,omitempty"`
	LetterOf []Letter `json:"letter_of,omitempty"`
	// Symmetries are permutations of the letters that no move or label can tell apart.
	// They spare the sets all but one of the words that they map to each other. A word
	// is in normal form once no symmetry lowers its first letter; until then, the first
	// that does is applied to the whole word.
	Symmetries [][]Letter `json:"symmetries,omitempty"`
	// Passes start from all words in normal form.
	Passes []Pass `json:"passes,omitempty"`
}

// Pass takes every word of a set into another set, by sure moves.
type Pass struct {
	// First says that process 0 moves, and the word is then put in normal form. Otherwise
	// processes 1 to N-1 move, one after another.
	First bool `json:"first"`
	// Move gives a mover's next letter, which may be its own, by its left neighbour's letter
	// and then by its own. It has only the pairs in normal form, and the rest move as those do.
	Move map[Letter][]Letter `json:"move"`
	Into Automaton           `json:"into"`
}

// Automaton is a set of words: those that lead from state 0 to one that accepts.
type Automaton struct {
	Accepts []bool `json:"accepts"`
	// Edges lists the edges out of each state, in order of their letters.
	Edges [][]Edge `json:"edges"`
}

// Edge reads a letter.
type Edge struct {
	Letter Letter `json:"letter"`
	To     int32  `json:"to"`
}
