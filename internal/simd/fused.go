package simd

import (
	"unsafe"

	"github.com/xgeval/xgeval/metric/formula"
)

// SumLosses is Losses and then Sum or, with weights, SumWeighted, in one pass from lane 0. The length is a positive
// multiple of Lanes. It does nothing and returns false unless there is such a kernel for the loss.
func SumLosses[F formula.Float](isa ISA, loss formula.Loss, values *formula.Settings, lanes *[Lanes]float64, p, y, weights []F) bool {
	c := newCall[F](values)
	c.output, c.columns, c.count = unsafe.Pointer(lanes), [4]unsafe.Pointer{start(p), start(y), start(weights)}, len(y)
	return isa.Fuses() && runFused(unsafe.Sizeof(F(0)), kernel(loss), weights != nil, &c)
}
