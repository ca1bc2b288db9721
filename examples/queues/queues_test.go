package queues

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/fuzz"
	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/ring"
)

func suite(p ring.Protocol[State], sizes ...int) fuzz.Suite[State] {
	return fuzz.Suite[State]{
		Protocol:   p,
		Assume:     Packed(),
		Properties: []properties.Property[State]{properties.Stabilizes(OneToken()), properties.Circulates("token", HasToken)},
		Daemon:     ring.FairCentral,
		Sizes:      sizes,
		Cases:      25,
	}
}

// A ring of 3 holds up to 9 values, counting those in its queues.
func TestEnoughValues(t *testing.T) { suite(Protocol(10), 3).Test(t) }

// failure returns the drawing of the counterexample to a property.
func failure(t *testing.T, s fuzz.Suite[State], property string) string {
	t.Helper()
	report, err := s.Run(t.Context())
	require.NoError(t, err)
	for _, r := range report.Results {
		if r.Property == property && r.Verdict == fuzz.Violated {
			var drawing strings.Builder
			require.NoError(t, r.Counterexample.WriteText(&drawing, fuzz.TextOptions{Whole: true}))
			t.Log("\n", drawing.String())
			return drawing.String()
		}
	}
	require.FailNow(t, property+" was not violated", report.String())
	return ""
}

// Convergence cannot tell this ring from the right one: it has one token again and
// again, but never for good.
func TestTooFewValues(t *testing.T) {
	s := suite(Protocol(2), 3)
	s.Properties = s.Properties[:1]
	drawing := failure(t, s, "stabilizes:one-token")
	assert.Contains(t, drawing, "send")
	assert.Contains(t, drawing, "deliver")
}

// A fair daemon owes a delivery only while a message stays in the queue.
func TestAQueueThatLosesItsOnlyMessageStopsTheToken(t *testing.T) {
	p := Protocol(3)
	p.Actions[2].Guard = hasMessage
	drawing := failure(t, suite(p, 2), "circulates:token")
	assert.Contains(t, drawing, "send")
	assert.Contains(t, drawing, "lose")
}
