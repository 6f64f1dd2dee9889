package simd

import (
	"unsafe"

	"github.com/xgeval/xgeval/metric/formula"
)

// Lanes is the number of running sums: element i of a stream is added to lane i mod Lanes.
const Lanes = 16

// granule is the multiple of elements that vector kernels other than sums work in.
const granule = 32

// overreach is how many elements past the end of a row of two or more a vector kernel may load, and ignore.
const overreach = 3

type kernel uint8

// call is the argument of every kernel. The assembly knows the offsets of its fields.
type call struct {
	output   unsafe.Pointer
	columns  [4]unsafe.Pointer
	count    int
	classes  int
	settings formula.Settings // a float32 kernel reads this memory as float32
}

// newCall rounds the settings to the kernel's width.
func newCall[F formula.Float](values *formula.Settings) call {
	c := call{classes: 1}
	for i, value := range values {
		settings[F](&c)[i] = F(value)
	}
	return c
}

func view[T any](start unsafe.Pointer, length int) []T { return unsafe.Slice((*T)(start), length) }

func settings[F formula.Float](c *call) []F {
	return view[F](unsafe.Pointer(&c.settings), len(c.settings))
}

func start[T any](values []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(values)) }

func run[F formula.Float](isa ISA, k kernel, c *call) {
	switch {
	case c.count == 0:
	case isa == Portable:
		runPortable[F](k, c)
	default:
		runVector(isa, unsafe.Sizeof(F(0)), k, c)
	}
}

// Losses sets dst to the loss of each row of the columns, which the loss's formula.Input describes.
func Losses[F formula.Float](isa ISA, loss formula.Loss, values *formula.Settings, dst []float64, columns ...[]F) {
	if len(dst) == 0 {
		return
	}
	c := newCall[F](values)
	if loss.Input() == formula.Row {
		rows := columns[0]
		c.classes = len(rows) / len(dst)
		if last := len(dst) - 1; cap(rows)-len(rows) < overreach {
			runRows(Portable, kernel(loss), c, dst[last:], columns, last)
			dst = dst[:last]
		}
	}
	fill(isa, kernel(loss), &c, dst, columns)
}

func apply[F formula.Float](isa ISA, k kernel, dst []F, columns ...[]F) {
	fill(isa, k, &call{classes: 1}, dst[:len(columns[0])], columns)
}

// fill runs a kernel over whole granules, then once more for the rest: on the last granule of the columns if
// they have one, else on a padded copy.
func fill[F, Out formula.Float](isa ISA, k kernel, c *call, dst []Out, columns [][]F) {
	rest := len(dst) % granule
	if isa == Portable || len(dst) == 1 || (len(dst) < granule && c.classes > 1) {
		isa, rest = Portable, 0
	}
	// The rest goes first, because dst may be a column.
	var last [granule]Out
	skipped := 0
	if rest > 0 && len(dst) > granule {
		skipped = granule - rest
		runRows(isa, k, *c, last[:], columns, len(dst)-granule)
	} else if rest > 0 {
		var copies [len(c.columns)][granule]F
		var padded [len(c.columns)][]F
		for i, column := range columns {
			copy(copies[i][:], column)
			padded[i] = copies[i][:]
		}
		runRows(isa, k, *c, last[:], padded[:len(columns)], 0)
	}
	runRows(isa, k, *c, dst[:len(dst)-rest], columns, 0)
	copy(dst[len(dst)-rest:], last[skipped:])
}

// runRows fills dst from the rows that start at from. It takes the call by value, since the slices would all
// escape if their addresses were stored through a pointer.
func runRows[F, Out formula.Float](isa ISA, k kernel, c call, dst []Out, columns [][]F, from int) {
	c.output, c.count = start(dst), len(dst)
	width := c.classes // of the first column alone
	for i, column := range columns {
		c.columns[i], width = start(column[from*width:(from+len(dst))*width]), 1
	}
	run[F](isa, k, &c)
}

// Sum adds the values to the lanes, starting at lane first.
func Sum[F formula.Float](isa ISA, lanes *[Lanes]float64, first int, values []F) {
	accumulate(isa, kernelPlain, lanes, first, values, values, func(_, x F) float64 { return formula.Plain(x) })
}

// SumNonNegative is Sum, except that a negative value makes its lane NaN.
func SumNonNegative[F formula.Float](isa ISA, lanes *[Lanes]float64, first int, values []F) {
	accumulate(isa, kernelNonNegative, lanes, first, values, values, func(_, x F) float64 { return formula.NonNegative(x) })
}

// SumWeighted adds each loss times its weight to the lanes, starting at lane first.
func SumWeighted[F formula.Float](isa ISA, lanes *[Lanes]float64, first int, losses []float64, weights []F) {
	accumulate(isa, kernelWeighted, lanes, first, losses, weights[:len(losses)], formula.Weighted[F])
}

// accumulate gives whole rounds of the lanes to a kernel, and adds the ragged ends one by one.
func accumulate[T, F formula.Float](isa ISA, k kernel, lanes *[Lanes]float64, first int, a []T, b []F, term func(T, F) float64) {
	head := min(-first&(Lanes-1), len(a))
	for i := range head {
		lanes[(first+i)%Lanes] += term(a[i], b[i])
	}
	a, b = a[head:], b[head:]
	whole := len(a) &^ (Lanes - 1)
	run[F](isa, k, &call{output: unsafe.Pointer(lanes), columns: [4]unsafe.Pointer{start(a), start(b)}, count: whole})
	for i := whole; i < len(a); i++ {
		lanes[i%Lanes] += term(a[i], b[i])
	}
}
