package curve

import (
	"math"
	"math/bits"
)

// Fixed is a sum of numbers on a Grid. Its parts are integers, so sums are the same in any order.
type Fixed struct{ Whole, Fraction int64 }

// Plus returns the sum. No carry passes between the parts: the grid leaves room in both.
func (a Fixed) Plus(b Fixed) Fixed { return Fixed{a.Whole + b.Whole, a.Fraction + b.Fraction} }

// Grid is a fixed-point format. Its three members are powers of two.
type Grid struct {
	Scale float64 // turns a number into units
	Parts float64 // the parts of a unit that Fraction counts
	Part  float64 // 1/Parts
}

// NewGrid returns the finest grid that holds a sum, at most about total, of at most count numbers.
func NewGrid(total float64, count int) Grid {
	_, exponent := math.Frexp(total)
	return newGrid(exponent, count)
}

// WeightGrid returns the finest grid that holds the weights of so many rows.
func WeightGrid(heaviest float64, rows int) Grid {
	_, exponent := math.Frexp(heaviest)
	return newGrid(exponent+bits.Len(uint(rows)), rows)
}

func newGrid(exponent, count int) Grid {
	fraction := 62 - bits.Len(uint(count))
	return Grid{powerOfTwo(min(62-exponent, 1000)), powerOfTwo(fraction), powerOfTwo(-fraction)}
}

func powerOfTwo(exponent int) float64 { return math.Float64frombits(uint64(1023+exponent) << 52) }

// Fix puts x on the grid, cutting toward zero.
func (g Grid) Fix(x float64) Fixed {
	units := float64(x * g.Scale)
	whole := int64(units)
	return Fixed{whole, int64((units - float64(whole)) * g.Parts)}
}

// Units returns a sum in units, that is, times Scale.
func (g Grid) Units(x Fixed) float64 {
	return float64(x.Whole) + float64(float64(x.Fraction)*g.Part)
}

// Resolves reports whether what Fix cut from the weights of so many rows is negligible beside the total
// of each class, given in units. It is false only if a class is absent or outweighed beyond all reason.
func (g Grid) Resolves(positive, negative float64, rows int) bool {
	return float64(rows)*g.Part <= min(positive, negative)*0x1p-44
}
