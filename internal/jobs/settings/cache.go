package settings

import (
	"math/bits"
	"os"
	"strings"
	"sync/atomic"
)

// environmentReads counts the calls of showNearMissesToTestCache.
var environmentReads atomic.Uint64

// showNearMissesToTestCache looks up the names that CheckEnvironment would refuse.
// Go reruns a test when a variable that it looked up by name has changed, but does
// not track os.Environ, so a misspelt variable would get the last run's "ok (cached)".
//
// Go logs every look-up, so thousands for each suite would be slow. But once is too
// few, since Go logs nothing before the tests start, as in TestMain. So only the
// 1st, 2nd, 4th, 8th... call does the work.
func showNearMissesToTestCache() {
	if bits.OnesCount64(environmentReads.Add(1)) != 1 {
		return
	}
	for _, name := range nearMisses() {
		os.Getenv(prefix + name)
	}
}

// nearMisses returns each variable in lower case, with one slip, and cut short.
func nearMisses() []string {
	misses := append(otherCases(daemonVariable), daemonVariable)
	for _, name := range variables {
		misses = append(misses, otherCases(name)...)
		misses = append(misses, slips(name)...)
		misses = append(misses, parts(name)...)
	}
	return misses
}

func otherCases(name string) []string {
	lower := strings.ToLower(name)
	return []string{lower, name[:1] + lower[1:]}
}

// slips returns name with a character added, dropped, changed, or swapped with the next.
func slips(name string) []string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	var found []string
	for _, letter := range alphabet {
		found = append(found, name+string(letter))
	}
	for at := range len(name) {
		before := name[:at]
		after := name[at+1:]
		for _, letter := range alphabet {
			found = append(found, before+string(letter)+name[at:], before+string(letter)+after)
		}
		found = append(found, before+after)
		if after != "" {
			found = append(found, before+after[:1]+name[at:at+1]+after[1:])
		}
	}
	return found
}

func parts(name string) []string {
	var found []string
	for from := range len(name) {
		for to := from + 1; to <= len(name); to++ {
			found = append(found, name[from:to])
		}
	}
	return found
}
