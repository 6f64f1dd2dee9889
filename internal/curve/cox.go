package curve

import (
	"context"

	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/internal/simd"
)

// largestLog is above the logarithm of any quotient of two float64 values.
const largestLog = 2048

// PartialLikelihood returns Cox's negative log partial likelihood, and the number of events. It needs the Survival view.
func (e *Engine[F]) PartialLikelihood(ctx context.Context, highestHazard float64) (total float64, events int) {
	tr := &e.tracer
	sum, risks, hazards, pending := &tr.areas.misordered, &tr.areas.terms, &tr.other, 0
	sum.reset(shiftsFor(largestLog*float64(len(e.sorted)), len(e.sorted)))
	flush := func() {
		n := padded(pending)
		for i := pending; i < n; i++ {
			risks[i], hazards[i] = 1, 1
		}
		simd.LogQuotient(e.ISA, risks[:n], risks[:n], hazards[:n])
		sum.add(e.ISA, risks[:n])
		events, pending = events+pending, 0
	}
	scale := 1.0
	if highestHazard > 0x1p950 { // keeps the risk set finite
		scale = 0x1p-64
	}
	for tr.start(e.sorted, scale, 0, 0); tr.next(ctx); {
		for row, step := tr.ends[0], 1; row < tr.ends[tr.count]; row++ {
			step += scoresort.OneIf(row == tr.ends[step])
			hazard := float64(e.sorted[row].Weight())
			risks[pending], hazards[pending] = tr.t[step]+tr.f[step], hazard*scale
			if pending += scoresort.OneIf(hazard > 0); pending == blockSteps {
				flush()
			}
		}
	}
	flush()
	return sum.value(), events
}
