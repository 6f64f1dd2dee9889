package curve

import "context"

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
