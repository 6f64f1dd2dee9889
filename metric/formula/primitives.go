package formula

import (
	"math"
	"unsafe"
)

// The generator does not read these bodies: every target has its own instruction for each.

func abs[F Float](x F) F { return F(math.Abs(float64(x))) }

// sqrt is correctly rounded for float32 too: float64 has more than twice its digits.
func sqrt[F Float](x F) F { return F(math.Sqrt(float64(x))) }

// larger and smaller return b if either is NaN, unlike Go's max and min.
func larger[F Float](a, b F) F {
	if a > b {
		return a
	}
	return b
}

func smaller[F Float](a, b F) F {
	if a < b {
		return a
	}
	return b
}

// pattern returns the number with the given bits: the first for float32, the second for float64.
func pattern[F Float](narrow, wide uint64) F {
	if unsafe.Sizeof(F(0)) == 4 {
		return F(math.Float32frombits(uint32(narrow)))
	}
	return F(math.Float64frombits(wide))
}

func bits[F Float](x F) uint64 {
	if unsafe.Sizeof(x) == 4 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(float64(x))
}

func addBits[F Float](x, y F) F { n := bits(x) + bits(y); return pattern[F](n, n) }
func subBits[F Float](x, y F) F { n := bits(x) - bits(y); return pattern[F](n, n) }
func andBits[F Float](x, y F) F { n := bits(x) & bits(y); return pattern[F](n, n) }
func xorBits[F Float](x, y F) F { n := bits(x) ^ bits(y); return pattern[F](n, n) }

// shiftDown and shiftUp move the bits by the width of the fraction.
func shiftDown[F Float](x F) F { n := bits(x); return pattern[F](n>>23, n>>52) }
func shiftUp[F Float](x F) F   { n := bits(x); return pattern[F](n<<23, n<<52) }

// coefficients are those of a polynomial, highest power first, for each width.
type coefficients struct{ narrow, wide []float64 }

// From longPolynomial terms on, the odd and even powers are summed side by side, which halves the wait.
const longPolynomial = 8

func polynomial[F Float](x F, table *coefficients) F {
	terms := table.wide
	if unsafe.Sizeof(x) == 4 {
		terms = table.narrow
	}
	if len(terms) < longPolynomial {
		sum := F(terms[0])
		for _, c := range terms[1:] {
			sum = F(sum*x) + F(c)
		}
		return sum
	}
	square, high, low := F(x*x), F(terms[0]), F(terms[1])
	for _, c := range terms[2:] {
		high, low = low, F(high*square)+F(c)
	}
	return F(high*x) + low
}
