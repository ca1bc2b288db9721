package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

func TestPicturesHaveTheMarksOfPropertiesNotChecked(t *testing.T) {
	sample.SkipUnlessWhole(t)
	sandbox(t)
	o := ringcheck(t, violated, "check le --daemon central --property unique:leader --sizes 4 --out found")
	assert.NotContains(t, o.stdout, "closed:")
	for _, text := range []string{o.stdout, ringcheck(t, success, "show found/unique-leader.json").stdout} {
		assert.Contains(t, text, "● privilege   ★ leader")
		assert.Contains(t, text, "●★")
	}
}

func TestWholeReachesPicturesAndPages(t *testing.T) {
	sandbox(t)
	ringcheck(t, success, "simulate ctc --size 300 --steps 3 --save run.json")
	for flag, sign := range map[string]string{"--svg": "of 300 processes are drawn", "--html": "Part of the diagram"} {
		assert.Contains(t, ringcheck(t, success, "show run.json "+flag+" -").stdout, sign)
		assert.NotContains(t, ringcheck(t, success, "show run.json --whole "+flag+" -").stdout, sign)
	}
}
