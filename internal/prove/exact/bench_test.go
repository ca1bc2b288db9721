//go:build whole

package exact

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/properties"
	"github.com/ringcheck/ringcheck/protocols"
	"github.com/ringcheck/ringcheck/ring"
)

// proving times a whole proof, the compilation of the protocol included.
func proving[S comparable](p ring.Protocol[S], d ring.Daemon, property properties.Property[S], n int) func(*testing.B) {
	return func(b *testing.B) {
		for b.Loop() {
			result, err := decide(b.Context(), compile(b, p, d, property, n).problem, ample)
			require.NoError(b, err)
			require.Nil(b, result.Witness)
			b.ReportMetric(float64(result.Configurations), "nodes")
		}
	}
}

// BenchmarkPeers runs the jobs on which PRISM and Spin were timed. With -cpu 1,
// the time is CPU time.
func BenchmarkPeers(b *testing.B) {
	ssle, elects := protocols.SSLE(), properties.Converges(protocols.SSLELegitimate())
	b.Run("ssle-converges-distributed-4", proving(ssle, ring.Distributed, elects, 4))
	b.Run("ssle-converges-distributed-5", proving(ssle, ring.Distributed, elects, 5))
	b.Run("ssle-converges-central-4", proving(ssle, ring.Central, elects, 4))
	b.Run("ssctc-converges-distributed-9", proving(protocols.SSCTC(), ring.Distributed, properties.Converges(protocols.SSCTCOnePrivilege()), 9))
	b.Run("ssle-closed-central-4", proving(ssle, ring.Central, properties.Closed(protocols.SSLEOnePrivilege()), 4))
	b.Run("ssle-worst-central-5", func(b *testing.B) {
		for b.Loop() {
			b.ReportMetric(compile(b, ssle, ring.Central, elects, 5).worst().Low, "steps")
		}
	})
}

// BenchmarkLarge runs jobs that PRISM did not finish.
func BenchmarkLarge(b *testing.B) {
	ssle, elects := protocols.SSLE(), properties.Converges(protocols.SSLELegitimate())
	b.Run("ssctc-converges-distributed-11", proving(protocols.SSCTC(), ring.Distributed, properties.Converges(protocols.SSCTCOnePrivilege()), 11))
	b.Run("ssle-converges-central-7", proving(ssle, ring.Central, elects, 7))
	b.Run("ssle-converges-distributed-7", proving(ssle, ring.Distributed, elects, 7))
}
