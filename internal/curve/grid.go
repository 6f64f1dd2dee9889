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

// WeightGrid returns the finest grid that holds the sum of the weights of so many rows.
func WeightGrid(heaviest float64, rows int) Grid {
	room := 62 - bits.Len(uint(rows))
	return Grid{powerOfTwo(min(room-exponent(heaviest), 1000)), powerOfTwo(room), powerOfTwo(-room)}
}

// exponent returns the least e with x < 2^e, but no less than −1022.
func exponent(x float64) int { return int(math.Float64bits(x)>>52&0x7ff) - 1022 }

func powerOfTwo(e int) float64 { return math.Float64frombits(uint64(1023+max(e, -1022)) << 52) }

// Fix puts x on the grid, cutting toward zero.
func (g Grid) Fix(x float64) Fixed {
	units := float64(x * g.Scale)
	whole := int64(units)
	return Fixed{whole, int64((units - float64(whole)) * g.Parts)}
}

// Units returns a sum in units, that is, times Scale.
func (g Grid) Units(x Fixed) float64 { return float64(x.Whole) + g.fraction(x.Fraction) }

func (g Grid) fraction(parts int64) float64 { return float64(float64(parts) * g.Part) }

// Resolves reports whether what Fix cut from the weights of so many rows is negligible beside the total
// of each class, given in units. It is false only if a class is absent or outweighed beyond all reason.
func (g Grid) Resolves(positive, negative float64, rows int) bool {
	return float64(rows)*g.Part <= min(positive, negative)*0x1p-44
}
