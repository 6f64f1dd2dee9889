package curve

import (
	"context"

	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/metric/formula"
)

// BestSignificance returns the highest approximate median significance of any cut between two scores.
func (e *Engine[F]) BestSignificance(ctx context.Context) float64 {
	tr, best := &e.tracer, 0.0
	for tr.start(e.sorted, 1, 0, 0); tr.next(ctx); {
		n := tr.pad()
		simd.MedianSignificance(e.ISA, tr.other[:n], tr.t[1:n+1], tr.f[1:n+1])
		cuts := tr.count - scoresort.OneIf(tr.ends[tr.count] == len(e.sorted))
		for _, significance := range tr.other[:cuts] {
			if !(significance <= best) { // keeps the NaN of an overflow
				best = max(best, significance)
			}
		}
	}
	return best
}

// Significance returns the approximate median significance of so many rows from the top, at least one. Ties
// at the cut go by row order.
func (e *Engine[F]) Significance(ctx context.Context, top int) float64 {
	last, above := e.sorted[top-1].Key(), top-1
	for above > 0 && e.sorted[above-1].Key() == last {
		above--
	}
	tr := &e.tracer
	for tr.start(e.sorted[:above], 1, 0, 0); tr.next(ctx); {
	}
	signal, background := tr.positive, tr.negative
	for from, left := 0, top-above; left > 0 && from < len(e.sorted) && ctx.Err() == nil; {
		scores := e.column.Scores(from, tr.scores[:])
		for i, score := range scores {
			if left > 0 && scoresort.Key(score) == last {
				weight := float64(e.column.Weights(from+i, tr.weight[:])[0])
				signal, background = signal.plus(max(weight, 0)), background.plus(max(-weight, 0))
				left--
			}
		}
		from += len(scores)
	}
	return formula.MedianSignificance(signal.value(), background.value())
}
