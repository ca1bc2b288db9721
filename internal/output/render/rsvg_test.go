//go:build browser

package render

import (
	"bytes"
	"fmt"
	"image/png"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rasterise gives the colour of each pixel, as rsvg-convert draws a file.
func rasterise(t *testing.T, file string) (pixels []string) {
	t.Helper()
	rsvg := exec.Command("rsvg-convert")
	rsvg.Stdin = strings.NewReader(file)
	output, err := rsvg.Output()
	require.NoError(t, err, "rsvg-convert is in Debian's librsvg2-bin")
	picture, err := png.Decode(bytes.NewReader(output))
	require.NoError(t, err)
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			r, g, b, _ := picture.At(x, y).RGBA()
			pixels = append(pixels, string([]byte{byte(r >> 8), byte(g >> 8), byte(b >> 8)}))
		}
	}
	return pixels
}

// inkOf counts the pixels that change when a class of element loses its stroke.
func inkOf(t *testing.T, file, class string) (changed int) {
	t.Helper()
	stroke := regexp.MustCompile(`(class="` + class + `" fill="[^"]*") stroke="[^"]*"`)
	require.Regexp(t, stroke, file)
	without := rasterise(t, stroke.ReplaceAllString(file, "$1"))
	for i, pixel := range rasterise(t, file) {
		if pixel != without[i] {
			changed++
		}
	}
	return changed
}

func TestRsvgDrawsEveryStroke(t *testing.T) {
	trap := drawn(t, drawers["svg"], lossyTrap())
	for class, file := range map[string]string{
		"card": trap, "acts": trap, "waits": trap, "life": trap, "arrow": trap, "outcome": trap,
		"hit":        written(t, simulation(3, 8).WriteSVG),
		"alarm-line": written(t, simulation(3, 120).WriteSVG),
	} {
		assert.Greater(t, inkOf(t, file, class), 50, class)
	}
	planted := strings.ReplaceAll(trap, `stroke="`+accent, `stroke="var(--accent)`)
	assert.Zero(t, inkOf(t, planted, "arrow"), "a stroke that rsvg cannot read is noticed")
}

func TestRsvgDrawsTheLightTheme(t *testing.T) {
	counts := map[string]int{}
	for _, pixel := range rasterise(t, drawn(t, drawers["svg"], lossyTrap())) {
		counts[pixel]++
	}
	byName := map[string]int{}
	for pixel, count := range counts {
		byName[fmt.Sprintf("#%x", pixel)] = count
	}
	for _, colour := range []string{paper, ink, cellFill, accent, accentTint, momentHues[Entry].tint} {
		assert.Greater(t, byName[colour], 50, colour)
	}
}
