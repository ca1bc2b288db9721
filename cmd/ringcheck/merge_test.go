package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMergeConfirmsACertificateWhereItHasTheProtocol(t *testing.T) {
	sandbox(t)
	sound := ringcheck(t, violated, "check dtc --sizes 3 --property fair:n-2 --shard 1/1 --json").stdout
	write(t, "shard.json", sound)
	assert.Empty(t, ringcheck(t, violated, "merge shard.json").stderr)

	// The same trace does not break the bound that DTC keeps.
	correct := ringcheck(t, success, "check dtc --sizes 3 --property fair:n-1 --shard 1/1 --json").stdout
	behaviour := regexp.MustCompile(`"behaviour": "\w+"`)
	renamed := strings.ReplaceAll(sound, "fair:n-2", "fair:n-1")
	write(t, "shard.json", behaviour.ReplaceAllString(renamed, behaviour.FindString(correct)))
	o := ringcheck(t, failed, "merge shard.json --out found")
	assert.Regexp(t, `shard.json: results\[0\]: "certificate": .* though the protocol behaves as it did in the shard`, o.stderr)
	assert.NotContains(t, o.stdout, "VIOLATED")
	require.NoDirExists(t, "found")

	write(t, "shard.json", renamed)
	assert.Regexp(t, `^unchecked shard.json: .* the shard ran another dtc`, ringcheck(t, violated, "merge shard.json").stderr)
	write(t, "shard.json", strings.ReplaceAll(renamed, `"dtc"`, `"mine"`))
	assert.Empty(t, ringcheck(t, violated, "merge shard.json").stderr)
}
