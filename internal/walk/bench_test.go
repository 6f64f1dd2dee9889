package walk

import (
	"fmt"
	"testing"

	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/internal/simd"
)

// BenchmarkAdd times each method by the number of rows. Its column "sifts" is 1 where cost.go
// would choose sifting.
func BenchmarkAdd(b *testing.B) {
	for _, depth := range []int{3, 6, 10} {
		random, m := grow(b, randomforest.Shape{Features: 50, Rounds: 200, Depth: depth, Thresholds: 255, Stop: 0.02})
		values, margins := random.Rows(BlockRows, 0.1, 1), start(BlockRows)
		for _, rows := range []int{1, 16, 32, 64, 128, BlockRows} {
			run := func(method string, f *Forest, sifts bool) {
				b.Run(fmt.Sprintf("depth=%d/rows=%d/method=%s", depth, rows, method), func(b *testing.B) {
					add := func() { f.Add(margins[:rows], values[:rows*f.features], 0, f.trees) }
					add() // lays the trees out
					for b.Loop() {
						add()
					}
					b.ReportMetric(float64(bit(sifts)), "sifts")
				})
			}
			run("descent", descending(m), false)
			for _, isa := range simd.Available() {
				run(isa.String(), sifting(m, isa), New(m, isa).sifts(task{rows, m.NumTrees(), dense}))
			}
		}
	}
}
