package simd

import (
	"unsafe"

	"github.com/xgeval/xgeval/metric/formula"
)

// Block is a number of elements that kernels handle with no ragged end.
const Block = granule

// SumSplit adds formula.Coarse and formula.Fine of each term to their lanes. All slices hold a multiple of
// Lanes elements.
func SumSplit(isa ISA, coarse, fine *[Lanes]float64, terms, shifts, fineShifts []float64) {
	n := len(terms)
	c := call{output: unsafe.Pointer(coarse), columns: [4]unsafe.Pointer{start(terms), start(shifts[:n]), start(fineShifts[:n])}, count: n}
	run[float64](isa, kernelCoarse, &c)
	c.output = unsafe.Pointer(fine)
	run[float64](isa, kernelFine, &c)
}

// AllBinary reports whether formula.Unusual flags no row.
func AllBinary[F formula.Float](isa ISA, scores, labels []F) bool {
	var flags [Lanes]float64
	accumulate(isa, kernelUnusual, &flags, 0, scores, labels[:len(scores)], formula.Unusual[F])
	return flags == [Lanes]float64{}
}

// AllGraded reports whether formula.Ungraded flags no row.
func AllGraded[F formula.Float](isa ISA, scores, labels []F) bool {
	var flags [Lanes]float64
	accumulate(isa, kernelUngraded, &flags, 0, scores, labels[:len(scores)], formula.Ungraded[F])
	return flags == [Lanes]float64{}
}
