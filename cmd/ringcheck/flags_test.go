package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFlagWithoutItsValueDoesNotTakeTheNextFlag(t *testing.T) {
	sandbox(t)
	for _, line := range []string{
		"measure kstate --sizes 3 --csv --json",
		"measure kstate --sizes 3 --SVG -json",
		"check dtc --sizes 3 --property fair:0 --out --whole",
		"check dtc --sizes 3 --html -h",
		"check dtc --sizes 3 --property --json",
		"simulate dtc --size 3 --save --draw",
		"init new --module --from",
	} {
		assert.Contains(t, ringcheck(t, failed, line).stderr, "needs a value, but is followed by -", line)
	}
	assert.Len(t, snapshot(t), 1, "nothing is written")

	ringcheck(t, success, "measure kstate --sizes 3 --csv=--json --svg ./-h")
	assert.FileExists(t, "--json")
	assert.FileExists(t, "-h")
}

func TestOnlyAFlagThatCollectsItsValuesMayBeRepeated(t *testing.T) {
	sandbox(t)
	for _, line := range []string{
		"check dtc --sizes 3 --daemon central --daemon synchronous",
		"check dtc --sizes 3 --SIZES=4",
		"check dtc --sizes 3 --html a.html --html b.html",
		"check dtc --sizes 3 --search-only --search-only=false",
		"worst kstate --size 3 --unit moves --unit rounds",
		"init new --module a.com/a --module a.com/b",
	} {
		assert.Contains(t, ringcheck(t, failed, line).stderr, "is given twice", line)
	}
	ringcheck(t, success, "check dtc --sizes 3 --property no-deadlock --property fair:n --json --json")
	ringcheck(t, success, "simulate kstate --size 3 --steps 60 --fault 20 --fault 40")
}

func TestAnUnwritableOutputIsRefusedBeforeTheWork(t *testing.T) {
	sandbox(t)
	// Not even root can make a folder inside a file.
	write(t, "file", "")
	for _, line := range []string{
		"check dtc --sizes 3 --out file",
		"check dtc --sizes 3 --html file/report.html",
		"prove dtc --sizes 3 --out file/found",
		"measure kstate --sizes 3 --svg new/times.svg --csv file/times.csv",
		"worst kstate --size 3 --html file/worst.html",
		"simulate dtc --size 3 --save file/run.json",
	} {
		o := ringcheck(t, failed, line)
		assert.Empty(t, o.stdout, line)
		assert.Contains(t, o.stderr, "cannot write", line)
	}
	require.Len(t, snapshot(t), 2, "asking leaves nothing behind")
}
