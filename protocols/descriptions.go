package protocols

// What pages say of each protocol.
const (
	aboutDTC = "Tokens go round the ring, and some always exists. A process holds one unless its counter DT is one above " +
		"its left neighbour's, modulo the least number that does not divide N. Action A passes the token to the right."
	aboutCTC = "Privileges merge until one is left. A process has one unless its counter T is one above its left neighbour's, " +
		"modulo the least number that does not divide N. Action A tosses a coin, and on 1 passes the privilege to the right."
	aboutLE = "The ring elects one leader. The counters LM and T say who leads and who has a privilege. A privileged process " +
		"tosses a coin, and on 1 passes the privilege on. With it, a leader that sees its own colour C come back draws a new one (A2), " +
		"one that sees another colour hands the lead to the right (A1), and any other process copies the colour (A3)."
	aboutKState = "One privilege, the right to act, goes round the ring. Process 0 adds one to its value, modulo K, when that " +
		"equals its left neighbour's (increment). Any other takes its left neighbour's value when they differ (copy)."
	aboutThreeState = "One privilege, the right to act, goes up and down a chain of processes with three values each. " +
		"Those in the middle pass it on, and the two ends, bottom and top, send it back."
	aboutFourState = "One privilege, the right to act, goes up and down a chain of processes with two bits each. " +
		"It goes up as a change of X (climb), and comes down as the end of Up (descend)."
	aboutHerman = "Privileges walk at random and vanish in pairs, until one is left. A process has one if its bit equals its " +
		"left neighbour's. It then draws a new bit (toss), and otherwise takes that neighbour's (copy)."
	aboutHuang = "The ring elects one leader. A process adds one to its value, modulo N, until the gaps between neighbours " +
		"are even and all values differ. The process with 0 leads."
	aboutColouring = "Neighbours end with different colours. A process that shares its colour with a neighbour takes the " +
		"least of 0, 1 and 2 that neither has (recolour)."
	aboutMatching = "Neighbours pair off until no two are both free. A process points to its left (-1), nowhere (0) or to " +
		"its right (1). It proposes to a free neighbour, accepts a proposal, or withdraws from one who points elsewhere."
	aboutUnison = "Clocks come to run together, each at most a tick from its neighbours'. A clock that is not ahead advances " +
		"(tick). One that is out of step jumps to the least, negative value (reset), and returns to 0 with its neighbours (climb)."
	aboutLeastID = "The ring elects the process with the least identifier, ID. Each votes for the least Leader that it hears of, " +
		"by the shortest Distance. A vote for an identifier that nobody has is dropped once it comes from more than half the ring away."
)
