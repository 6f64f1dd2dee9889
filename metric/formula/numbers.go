package formula

// XGBoost's epsilons.
const (
	probabilityFloor = 1e-16
	gammaEpsilon     = 1e-6
)

func nan[F Float]() F      { return pattern[F](0x7fc00000, 0x7ff8000000000000) }
func infinity[F Float]() F { return pattern[F](0x7f800000, 0x7ff0000000000000) }

// Between tiny and huge (2^±100, 2^±1000), logarithms and powers need no care for overflow or subnormals.
func tiny[F Float]() F { return pattern[F]((127-100)<<23, (1023-1000)<<52) }
func huge[F Float]() F { return pattern[F]((127+100)<<23, (1023+1000)<<52) }

// nearest rounds to a whole number, for |x| below 2^22: adding 1.5·2^23 (or 2^52) leaves no fraction.
func nearest[F Float](x F) F {
	shifter := pattern[F](0x4b400000, 0x4338000000000000)
	return (x + shifter) - shifter
}

// twoToThe returns 2^n for a whole n in the range of normal exponents.
func twoToThe[F Float](n F) F {
	return shiftUp(n + pattern[F](0x4b400000+127, 0x4338000000000000+1023))
}

// product multiplies in float64, where the product of two float32 is exact and cannot overflow or vanish.
func product[F Float](a, b F) float64 { return float64(float64(a) * float64(b)) }

func square[F Float](x F) float64 {
	wide := float64(x)
	return float64(wide * wide)
}

func inUnitRange[F Float](x F) bool { return 0 <= x && x <= 1 }

// bothModest reports whether a and b are at least 0 and at most huge. The sum catches NaN.
func bothModest[F Float](a, b F) bool { return smaller(a, b) >= 0 && a+b <= huge[F]() }
