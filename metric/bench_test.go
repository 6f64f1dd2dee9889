package metric_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
)

func BenchmarkScore(b *testing.B) {
	for _, m := range sample.Metrics() {
		for _, rows := range []int{100, 10_000, 8_000_000} {
			b.Run(fmt.Sprintf("metric=%s/rows=%d", m, rows), func(b *testing.B) {
				data := sample.Data[float32](m, rows, true, 1)
				for _, isa := range cpu.ISAs() {
					backend, err := cpu.New(cpu.Options{ISA: isa, Threads: 1})
					require.NoError(b, err)
					b.Run("isa="+isa, func(b *testing.B) {
						for b.Loop() {
							_, err = metric.Score(b.Context(), backend, m, data)
						}
						require.NoError(b, err)
						b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
					})
				}
			})
		}
	}
}
