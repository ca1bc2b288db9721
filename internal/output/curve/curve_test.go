package curve_test

import (
	"encoding/csv"
	"encoding/xml"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz/report"
	"github.com/ringcheck/ringcheck/internal/output/curve"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func around(value, margin float64) report.Estimate {
	return report.Estimate{Value: value, Low: value - margin, High: value + margin}
}

func atLeast(low float64) report.Estimate {
	return report.Estimate{Value: math.Inf(1), Low: low, High: math.Inf(1), LowerBound: true}
}

func ordinaryRow(size int, mean float64) report.Timing {
	return report.Timing{
		Size: size, Worst: around(4*mean, 0), ForGood: around(4*mean, 0), Closed: true, Runs: 1000,
		Mean: around(mean, mean/8), Median: around(mean, 0), P90: around(2*mean, mean/4), P99: around(3*mean, mean/2),
	}
}

// everyKind has a row of each kind, and every note.
func everyKind() report.Measurement {
	t := report.Measurement{Protocol: "mine", Daemon: "weakly-fair", To: "calm", From: "calm", Faults: 2, Unit: "moves", Seed: 7, Unfinished: []int{9, 10}, Warnings: []string{"look out"}}
	for size := 3; size <= 8; size++ {
		t.Rows = append(t.Rows, ordinaryRow(size, float64(4*size)))
	}
	infinite := around(math.Inf(1), 0)
	t.Rows[0].Worst = around(100.0/3, 1e-7)
	t.Rows[0].ForGood = around(50, 0.01)
	t.Rows[1].ForGood = infinite
	t.Rows[2] = report.Timing{Size: 5, Worst: atLeast(77.09), ForGood: atLeast(77.09), WorstCutRuns: 2, RepairedStarts: 8}
	t.Rows[3].Worst = atLeast(96)
	t.Rows[3].ForGood = atLeast(96)
	t.Rows[3].Stalled = true
	t.Rows[3].CutRuns = 12
	t.Rows[3].Mean = atLeast(22.19)
	t.Rows[3].P99 = atLeast(70)
	for i := range t.Rows {
		t.Rows[i].Closed = i >= 3
		if i >= 4 {
			t.Rows[i].Worst = infinite
			t.Rows[i].ForGood = infinite
		}
	}
	t.Rows[5].Trap = &report.Transcript{}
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

func parse(t *testing.T, table report.Measurement) (p picture) {
	t.Helper()
	require.NoError(t, xml.Unmarshal([]byte(written(t, table.WriteSVG)), &p))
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
	assert.Subset(t, p.Texts, []string{"time at first, or for good, in moves", "worst case for good", "ring size N, in processes", "∞", "random daemon: mean, lower bound", "90th to 99th percentile"})
	for _, class := range []string{"exact", "lower-bound", "stalled", "unbounded", "trap", "for-good"} {
		assert.NotEmpty(t, p.points(t, class), class)
	}
	assert.Len(t, p.points(t, "key"), 10)
	table.Rows = table.Rows[:2]
	assert.NotContains(t, parse(t, table).Texts, "expected worst case, lower bound")
	table.Rows = nil
	assert.Contains(t, parse(t, table).Texts, "no size was measured")
}

func TestPointsKeepTheirOrderInsideTheAxes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	logarithmic := 0
	for range 200 {
		table := report.Measurement{Unit: "steps"}
		size := 2 + random.IntN(100)
		mean := float64(random.IntN(3)) * math.Pow10(random.IntN(6)-2)
		growth := 1 + 2*random.Float64()
		for range 1 + random.IntN(12) {
			table.Rows = append(table.Rows, ordinaryRow(size, mean))
			size = int(float64(size)*growth) + 1
			mean *= growth
		}
		p := parse(t, table)
		points := p.points(t, "exact")
		require.Len(t, points, len(table.Rows))
		previous := [2]float64{curve.Left, curve.Bottom}
		for _, point := range points {
			require.True(t, previous[0] <= point[0] && point[0] < curve.Right, table)
			require.True(t, previous[1] >= point[1] && point[1] >= curve.Top, table)
			previous = point
		}
		if strings.Contains(written(t, table.WriteSVG), "steps (log scale)") {
			logarithmic++
		}
	}
	assert.InDelta(t, 100, logarithmic, 90)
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
		assert.Equal(t, []string{cell, cell, "weakly-fair", "7"}, lines[1][slices.Index(lines[0], "protocol"):][:4])
		assert.Contains(t, parse(t, table).Texts[0], strings.TrimPrefix(cell, "'"))
		assert.NotContains(t, table.String(), "\n::")
		table.Rows[5].Trap = nil
		page := written(t, table.WriteHTML)
		page += written(t, func(w io.Writer) error { return curve.Sheet{}.WriteHTML(w, &curve.Plot{}, name) })
		assert.NotContains(t, page, "<b>")
		assert.Contains(t, page, "<td>no bound</td>")
		assert.Contains(t, page, "<svg")
	}
}

func TestAPageHasOneTitleAndADarkColourForEach(t *testing.T) {
	table := everyKind()
	table.Rows[5].Trap = nil
	page := written(t, table.WriteHTML)
	_, body, _ := strings.Cut(page, "<body>")
	assert.Equal(t, 1, strings.Count(body, ">mine: moves to calm"))
	for _, colour := range regexp.MustCompile(`(fill|stroke)="#\w+"`).FindAllString(body, -1) {
		assert.Regexp(t, `\[`+colour+`\] \{ \w+: #\w{6}; \}`, page)
	}
}

func TestAPrintedIntervalCoversTheTrueOne(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 500 {
		e := around(1000*random.Float64(), math.Pow(10, 12*random.Float64()-10))
		texts := []string{
			report.Measurement{Rows: []report.Timing{{Runs: 1, Mean: e}}}.String(),
			report.WorstCase[int]{Exact: true, Expected: e.Value, Low: e.Low, High: e.High}.String(),
		}
		for _, text := range texts {
			var value, margin float64
			_, err := fmt.Sscanf(regexp.MustCompile(`\S+ ± \S+`).FindString(text), "%f ± %f", &value, &margin)
			require.NoError(t, err)
			require.True(t, value-margin <= e.Low && e.High <= value+margin, "%+v: %s", e, text)
		}
	}
	assert.Contains(t, report.WorstCase[int]{Unit: "steps", Low: 124.19}.String(), "at least 124.1 expected steps")
	tight := report.WorstCase[int]{Unit: "steps", Exact: true, Expected: 22.5, Low: 22.5 - 4e-9, High: 22.5 + 4e-9}
	assert.Contains(t, tight.String(), " 22.5 ± 0.000001 expected steps")
}

func TestAProbabilityIsNotRoundedUpToCertainty(t *testing.T) {
	table := report.Probabilities{Protocol: "=mine", To: "calm", Size: 3}
	for steps, least := range []float64{0, 0.3125, 1 - 1e-13, 1} {
		table.Rows = append(table.Rows, report.Probability{Steps: steps, Least: least})
	}
	assert.Regexp(t, `\n1 +0.3125\n2 +> 0.9999999999\n3 +1\n`, table.String())
	assert.Contains(t, written(t, table.WriteCSV), "\n1,0.3125,3,'=mine,calm,,,0\n")
	var p picture
	require.NoError(t, xml.Unmarshal([]byte(written(t, table.WriteSVG)), &p))
	points := p.points(t, "least")
	require.Len(t, points, 4)
	assert.Equal(t, [2]float64{curve.Left, curve.Bottom}, points[0])
	assert.EqualValues(t, curve.Top, points[3][1])
}
