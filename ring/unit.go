package ring

// Unit is a way to measure time. The zero value is [Steps].
type Unit string

// The units.
const (
	// Steps counts the daemon's picks.
	Steps Unit = "steps"
	// Moves counts the actions of single processes.
	Moves Unit = "moves"
	// Rounds counts rounds, each from its first step. A round begins with the set
	// of enabled processes, and ends once each has acted or been disabled.
	Rounds Unit = "rounds"
)
