package ranking

import (
	"slices"

	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/internal/simd"
)

// PrecisionArea returns the interpolated area under the precision-recall curve, or false if a class is absent.
// Labels lie in [0, 1]. It needs every row ranked.
func (q *Query[F]) PrecisionArea(isa simd.ISA) (float64, bool) {
	n := len(q.order) + simd.Block
	q.steps = slices.Grow(q.steps[:0], 4*n)[:4*n]
	t0, f0, t1, f1 := q.steps[:n], q.steps[n:2*n], q.steps[2*n:3*n], q.steps[3*n:]
	// Only the steps that pass a positive have an area.
	var t, f, tBefore, fBefore float64
	count := 0
	for i, row := range q.order {
		label := float64(q.labels[row])
		t, f = t+label, f+(1-label)
		if i+1 == len(q.order) || q.scores[q.order[i+1]] != q.scores[row] {
			t0[count], f0[count], t1[count], f1[count] = tBefore, fBefore, t, f
			count += scoresort.OneIf(t > tBefore)
			tBefore, fBefore = t, f
		}
	}
	if count == 0 || f1[count-1] == 0 {
		return 1, t > 0 && f > 0
	}
	padded := simd.Padded(count) // what lies beyond count is not read back
	simd.InterpolatedPrecision(isa, t0, t0[:padded], f0, t1, f1)
	area := 0.0
	for _, term := range t0[:count] {
		area += term
	}
	return min(1, area/t), true
}
