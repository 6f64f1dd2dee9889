package simd

import (
	"unsafe"

	"github.com/xgeval/xgeval/metric/formula"
)

// Block is a number of elements that kernels handle with no ragged end.
const Block = granule

// Padded rounds a count up to a multiple of Block.
func Padded(n int) int { return (n + Block - 1) &^ (Block - 1) }

// Cell applies formula.Cell to each score.
func Cell[F formula.Float](isa ISA, dst, scores []F, unit, top, scale F) {
	c := newCall[F](&formula.Settings{float64(unit), float64(top), float64(scale)})
	fill(isa, kernelCell, &c, dst[:len(scores)], [][]F{scores})
}

// SumSplit adds formula.Coarse and formula.Fine of each term to their lanes. There is a multiple of Lanes terms.
func SumSplit(isa ISA, coarse, fine *[Lanes]float64, terms []float64, shift, fineShift float64) {
	c := call{output: unsafe.Pointer(coarse), count: len(terms), settings: formula.Settings{shift, fineShift}}
	c.columns[0] = start(terms)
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
