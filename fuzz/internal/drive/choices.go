package drive

// Sparing wraps the source of choices for one case, so that half of all cases have
// no edits or explicit picks, and the rest about eight. Uniform choices would give
// each case fifteen, and few starts would keep their shape. Zero stays simplest.
func Sparing(choose func(label string, n int) int) func(label string, n int) int {
	odds := 2
	return func(label string, n int) int {
		if label != "edit" {
			return choose(label, n)
		}
		if choose("more", odds) == 0 {
			return 0
		}
		odds = 8
		return 1 + choose(label, n-1)
	}
}
