// Package assertions adds assertions of your own to runs of Dijkstra's K-state
// ring: on cases that rapid and gopter draw, on one written by hand, and under a
// strategy of your own. It is all in the test.
package assertions
