//go:build browser

package curve_test

import (
	"bytes"
	"image/color"
	"image/png"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRsvgTellsExactFromLowerBoundInGrey(t *testing.T) {
	table := everyKind()
	rsvg := exec.Command("rsvg-convert")
	rsvg.Stdin = strings.NewReader(written(t, table.WriteSVG))
	output, err := rsvg.Output()
	require.NoError(t, err, "rsvg-convert is in Debian's librsvg2-bin")
	image, err := png.Decode(bytes.NewReader(output))
	require.NoError(t, err)
	greyAt := func(class string) int {
		point := parse(t, table).points(t, class)[0]
		return int(color.GrayModel.Convert(image.At(int(point[0]), int(point[1]))).(color.Gray).Y)
	}
	assert.Less(t, greyAt("exact"), 30)
	assert.Greater(t, greyAt("lower-bound"), 225)
	assert.Less(t, greyAt("trap"), 150)
}
