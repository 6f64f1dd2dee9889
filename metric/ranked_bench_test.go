package metric_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

// BenchmarkRanked is for profiling. The comparison with peers is bench/ranked.py.
func BenchmarkRanked(b *testing.B) {
	backend, err := cpu.New(cpu.Options{Threads: 1})
	require.NoError(b, err)
	for _, c := range []struct {
		spec   string
		groups []int
	}{
		{"auc", []int{0, 50}}, {"aucpr", []int{0, 50}}, {"ams@0.15", []int{0}}, {"ams@0", []int{0}}, {"cox-nloglik", []int{0}},
		{"ndcg@10", []int{10, 100, 1000}}, {"map", []int{10, 100, 1000}}, {"pre", []int{10, 100, 1000}},
	} {
		for _, group := range c.groups {
			for _, rows := range []int{100, 100_000, 8_000_000} {
				b.Run(fmt.Sprintf("metric=%s/group=%d/n=%d", c.spec, group, rows), func(b *testing.B) {
					m, data := mustList(c.spec)[0], classifierRows(rows, group)
					for b.Loop() {
						if _, err := metric.Score(b.Context(), backend, m, data); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
				})
			}
		}
	}
}

func classifierRows(rows, group int) (d metric.Data[float32]) {
	r := rand.New(rand.NewPCG(1, 2))
	for row := range rows {
		p := 1 / (1 + math.Exp(2*r.NormFloat64()))
		d.Predictions, d.Labels = append(d.Predictions, float32(p)), append(d.Labels, float32(math.Floor(p+r.Float64())))
		if group > 0 && row%group == 0 {
			d.Groups = append(d.Groups, min(group, rows-row))
		}
	}
	return d
}
