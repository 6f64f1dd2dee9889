package curve

import (
	"context"

	"github.com/xgeval/xgeval/internal/scoresort"
)

// Points calls visit with each score, from the highest down, and the weight of each class at or above it.
// Scores that add no weight are left out. With a limit, it visits at most so many, spread evenly along the ROC
// curve and ending with the last.
func (e *Engine[F]) Points(ctx context.Context, limit int, visit func(score, positive, negative float64)) {
	tr, count := &e.tracer, 0
	for tr.start(e.sorted, 1, 0, 0); tr.next(ctx); {
		count += tr.count
	}
	positive, negative := tr.t[0], tr.f[0]
	thinned, reached := limit > 0 && count > limit, 0
	for tr.start(e.sorted, 1, 0, 0); tr.next(ctx); {
		for i := 1; i <= tr.count; i++ {
			if tr.t[i] == tr.t[i-1] && tr.f[i] == tr.f[i-1] {
				continue
			}
			if thinned {
				mark := limit
				if tr.t[i] < positive || tr.f[i] < negative {
					mark = min(limit-1, int((tr.t[i]/positive+tr.f[i]/negative)/2*float64(limit)))
				}
				if mark <= reached {
					continue
				}
				reached = mark
			}
			visit(float64(tr.score(i)), tr.t[i], tr.f[i])
		}
	}
}

// Ties calls visit with each score that has weight, from the highest down, and the weight of each class there.
func (e *Engine[F]) Ties(ctx context.Context, visit func(score, positive, negative float64)) {
	for start, end := 0, 0; start < len(e.sorted) && ctx.Err() == nil; start = end {
		end = scoresort.RunEnd(e.sorted, start)
		if positive, negative := weighTies(e.sorted[start:end], 1); positive+negative > 0 {
			visit(float64(scoresort.Score[F](e.sorted[start].Key())), positive, negative)
		}
	}
}
