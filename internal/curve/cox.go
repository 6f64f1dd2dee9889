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
	flush := func(pending int) {
		n := simd.Padded(pending)
		for i := pending; i < n; i++ {
			risks[i], hazards[i] = 1, 1
		}
		simd.LogQuotient(e.ISA, risks[:n], risks[:n], hazards[:n])
		sum.add(e.ISA, risks[:n])
	}
	scale := 1.0
	if highestHazard > 0x1p950 { // keeps the risk set finite
		scale = 0x1p-64
	}
	for tr.start(e.sorted, scale, 0, 0); tr.next(ctx); {
		for step := 1; step <= tr.count; step++ {
			risk, rows := tr.t[step]+tr.f[step], e.sorted[tr.ends[step-1]:tr.ends[step]]
			for i := range rows {
				hazard := float64(rows[i].Weight())
				risks[pending], hazards[pending] = risk, hazard*scale
				if pending += scoresort.OneIf(hazard > 0); pending == blockSteps {
					events, pending = events+pending, 0
					flush(blockSteps)
				}
			}
		}
	}
	flush(pending)
	return sum.value(), events + pending
}
