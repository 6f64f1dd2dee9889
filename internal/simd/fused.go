package simd

import (
	"unsafe"

	"github.com/xgeval/xgeval/metric/formula"
)

// SumLosses is Losses and then Sum or, with weights, SumWeighted, in one pass from lane 0. The length is a positive
// multiple of Lanes. It does nothing and returns false unless there is such a kernel for the loss.
func SumLosses[F formula.Float](isa ISA, loss formula.Loss, values *formula.Settings, lanes *[Lanes]float64, p, y, weights []F) bool {
	c := call{output: unsafe.Pointer(lanes), columns: [4]unsafe.Pointer{start(p), start(y), start(weights)}, count: len(y)}
	for i, value := range values {
		settings[F](&c)[i] = F(value)
	}
	return isa == Wasm && runFused(unsafe.Sizeof(F(0)), kernel(loss), weights != nil, &c)
}
