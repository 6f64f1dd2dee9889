// Package formula holds each loss, and the logarithm and exponential under them, once and as plain Go.
// These functions are the portable implementation, and internal/gen translates them to AVX2, AVX-512,
// NEON, wasm SIMD and CUDA. They use only operations that IEEE 754 fixes to the bit, so all agree.
//
// A loss returns NaN for a row that it cannot score: one outside its domain, or one whose magnitude
// float32 arithmetic cannot carry. Package metric then explains the first kind and scores the second in
// float64.
//
// # Writing a formula
//
// A directive above a function makes it a kernel: xgeval:loss (rows in, float64 losses out), xgeval:map
// (a slice to a slice of the same type) or xgeval:sum (added into lanes). The first group of parameters
// are columns; a later group of the same type holds settings that are the same for all rows.
//
// The body may use arithmetic, comparisons, if, range over a row, the functions of primitives.go and
// other formulas. A product that is then added must be converted first, as in F(a*b) + c, or Go may fuse
// the two on some machines. The generator refuses anything else and names the line.
package formula

// Float is the width of the input.
type Float interface{ float32 | float64 }

// Settings holds the settings of a loss, in the order of its parameters.
type Settings = [3]float64

// Loss identifies a loss to a back end. Numbers change between releases and are never stored.
type Loss uint8

// Input says which columns a loss reads.
type Input uint8

// The kinds of input.
const (
	Pair   Input = iota // a prediction and a label
	Row                 // the predictions of all classes and a label
	Bounds              // a prediction, a lower and an upper bound, all widened to float64
)
