//go:build whole

package sample

// Tagged reports whether the build has the tag whole, as in the gate. Go does not compile
// what stands under a false constant, so plain go test pays for no state type named there.
const Tagged = true
