package curve

import (
	"encoding/csv"
	"encoding/xml"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/base/stats"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func around(value, margin float64) stats.Estimate {
	return stats.Estimate{Value: value, Low: value - margin, High: value + margin}
}

func ordinaryRow(size int, mean float64) Row {
	return Row{
		Size: size, Worst: around(4*mean, 0), Runs: 1000,
		Mean: around(mean, mean/8), Median: around(mean, 0), P90: around(2*mean, mean/4), P99: around(3*mean, mean/2),
	}
}

// everyKind has a row of each kind, and every note.
func everyKind() Table {
	t := Table{Protocol: "mine", Daemon: "weakly-fair", To: "calm", Unit: "moves", Seed: 7, Unfinished: []int{9, 10}, Warnings: []string{"look out"}}
	for size := 3; size <= 8; size++ {
		t.Rows = append(t.Rows, ordinaryRow(size, float64(4*size)))
	}
	infinite := around(math.Inf(1), 0)
	t.Rows[0].Worst = around(100.0/3, 1e-7)
	t.Rows[2].Worst = stats.Estimate{Value: 81.25, Low: 77, High: 85.5, LowerBound: true}
	t.Rows[2].WorstCutRuns = 2
	t.Rows[2].RepairedStarts = 900
	t.Rows[3].Worst.LowerBound = true
	t.Rows[3].Stalled = true
	t.Rows[3].CutRuns = 12
	t.Rows[3].Mean = stats.Estimate{Value: 30.19, Low: 22, High: math.Inf(1), LowerBound: true}
	t.Rows[3].P99 = stats.Estimate{Value: 500, Low: 70, High: math.Inf(1), LowerBound: true}
	t.Rows[4].Worst = infinite
	t.Rows[5].Worst = infinite
	t.Rows[5].Trapped = true
	return t
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, write(&text))
	return text.String()
}

func TestEveryKindOfRow(t *testing.T) {
	table := everyKind()
	for path, got := range map[string]string{
		"testdata/every-kind.txt": table.String() + "\n",
		"testdata/every-kind.csv": written(t, table.WriteCSV),
	} {
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, strings.ReplaceAll(string(want), "\r\n", "\n"), got, "if the change is meant, run this test with -update")
	}
}

type picture struct {
	Height float64  `xml:"height,attr"`
	Texts  []string `xml:"text"`
	Paths  []struct {
		Class string `xml:"class,attr"`
		D     string `xml:"d,attr"`
	} `xml:"path"`
}

func parse(t *testing.T, table Table) (p picture) {
	t.Helper()
	require.NoError(t, xml.Unmarshal([]byte(table.svg()), &p))
	return p
}

// points returns where the markers of a class are.
func (p picture) points(t *testing.T, class string) (points [][2]float64) {
	t.Helper()
	for _, path := range p.Paths {
		if path.Class == class {
			var point [2]float64
			_, err := fmt.Sscanf(path.D, "M%f %f", &point[0], &point[1])
			require.NoError(t, err)
			points = append(points, point)
		}
	}
	return points
}

func TestThePlotExplainsWhatItDrawsAndNoMore(t *testing.T) {
	table := everyKind()
	p := parse(t, table)
	assert.Subset(t, p.Texts, []string{"time, in moves", "ring size N, in processes", "∞", cutMeanMarker.legend, p99Marker.legend})
	for kind, m := range worstMarkers {
		assert.Contains(t, p.Texts, m.legend)
		assert.NotEmpty(t, p.points(t, string(kind)), kind)
	}
	table.Rows = table.Rows[:2]
	assert.NotContains(t, parse(t, table).Texts, worstMarkers[lowerBound].legend)
	table.Rows = nil
	assert.Contains(t, parse(t, table).Texts, "no size was measured")
}

func TestPointsKeepTheirOrderInsideTheAxes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	logarithmic := 0
	for range 200 {
		table := Table{Unit: "steps"}
		size := 2 + random.IntN(100)
		mean := float64(random.IntN(3)) * math.Pow10(random.IntN(6)-2)
		growth := 1 + 2*random.Float64()
		for range 1 + random.IntN(12) {
			table.Rows = append(table.Rows, ordinaryRow(size, mean))
			size = int(float64(size)*growth) + 1
			mean *= growth
		}
		p := parse(t, table)
		points := p.points(t, string(exact))
		require.Len(t, points, len(table.Rows))
		previous := [2]float64{left, bottom}
		for _, point := range points {
			require.True(t, previous[0] <= point[0] && point[0] < right, table)
			require.True(t, previous[1] >= point[1] && point[1] >= top, table)
			previous = point
		}
		if strings.Contains(table.svg(), "steps (log scale)") {
			logarithmic++
		}
	}
	assert.InDelta(t, 100, logarithmic, 90)
}

func TestAxesPutValuesAtTheirTicks(t *testing.T) {
	linear := timeAxis([]float64{10, 20}, 37, 400, 0)
	assert.Equal(t, []float64{0, 5, 10, 15, 20, 25, 30, 35, 40}, linear.ticks)
	assert.InDelta(t, 300, linear.at(10), 1e-9)
	steep := timeAxis([]float64{1, 3, 900}, 900, 300, 0)
	assert.Equal(t, []float64{1, 10, 100, 1000}, steep.ticks)
	assert.InDelta(t, 200, steep.at(10), 1e-9)
	assert.True(t, sizeAxis([]float64{4, 8, 16, 32, 64}, 0, 500).logarithmic)
	assert.Equal(t, []float64{3, 5, 7}, sizeAxis([]float64{3, 5, 7}, 0, 500).ticks)
}

func TestUsersTextStaysText(t *testing.T) {
	for name, cell := range map[string]string{
		"=1+1":            "'=1+1",
		" @sum":           "' @sum",
		"-x":              "'-x",
		"\t=1":            `\t=1`,
		"a,\"b\"\n::stop": `a,"b"\n::stop`,
		"<b>&\xff\x00Ω":   `<b>&\xff\x00Ω`,
	} {
		table := everyKind()
		table.Protocol = name
		table.To = name
		table.Warnings = []string{name}
		lines, err := csv.NewReader(strings.NewReader(written(t, table.WriteCSV))).ReadAll()
		require.NoError(t, err)
		assert.Equal(t, []string{cell, cell, "weakly-fair", "7"}, lines[1][len(csvHeadings)-4:])
		assert.Contains(t, parse(t, table).Texts[0], strings.TrimPrefix(cell, "'"))
		assert.NotContains(t, table.String(), "\n::")
		page := written(t, func(w io.Writer) error { return table.WriteHTML(w, name) })
		assert.NotContains(t, page, "<b>")
		assert.Contains(t, page, "<td>does not converge</td>")
		assert.Contains(t, page, "<svg")
	}
}
