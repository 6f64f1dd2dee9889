package formula

import "math"

// Log returns the natural logarithm, within 3 units in the last place.
// Log(0) is −Inf, Log(+Inf) is +Inf, and a negative number or NaN gives NaN.
//
//xgeval:map
func Log[F Float](x F) F {
	normal, shift := x, F(0)
	if x < tiny[F]() {
		normal, shift = F(x*0x1p64), -64
	} else if x > huge[F]() {
		normal, shift = F(x*0x1p-64), 64
	}
	k, scaled := align(normal, 1)
	result := logOf(k+shift, (normal-scaled)/(normal+scaled))
	if x == 0 {
		return -infinity[F]()
	}
	if x < 0 {
		return nan[F]()
	}
	if x < infinity[F]() {
		return result
	}
	return x
}

// Log1p returns ln(1 + x), within 5 units in the last place however small x is.
// Log1p(−1) is −Inf, Log1p(+Inf) is +Inf, and anything below −1 or NaN gives NaN.
//
//xgeval:map
func Log1p[F Float](x F) F {
	if abs(x) < tiny[F]() {
		return x
	}
	if -1 < x && x < huge[F]() {
		return logRatio(1+x, 1, x)
	}
	return Log(1 + x)
}

// align returns the whole k, and b·2^k, that bring b within a factor of 1.5 of a. It works on the bits,
// which grow like the logarithm. Both numbers must lie between tiny and huge.
func align[F Float](a, b F) (k, scaled F) {
	distance := addBits(subBits(a, b), pattern[F](1<<22, 1<<51))
	scaled = addBits(b, andBits(distance, pattern[F](0x1ff<<23, 0xfff<<52)))
	// Placed under this exponent, with its sign flipped into an offset, the whole part reads as a float.
	offset := pattern[F](0x4b000100, 0x4330000000000800)
	return xorBits(shiftDown(distance), offset) - offset, scaled
}

// logOf returns k·ln 2 + ln((1 + s)/(1 − s)) for |s| ≤ 1/5.
func logOf[F Float](k, s F) F {
	z := s * s
	return assembleLog(k, s, z*polynomial(z, &atanhToOneFifth))
}

func assembleLog[F Float](k, s, tail F) F { return F(k*math.Ln2) + (s + s + F(s*tail)) }

// logModest is Log for x between tiny and huge.
func logModest[F Float](x F) F {
	k, scaled := align(x, 1)
	return logOf(k, (x-scaled)/(x+scaled))
}

// logRatio returns ln(a/b). The caller passes a − b as it was before a and b were rounded, which keeps
// the result accurate when they are close.
func logRatio[F Float](a, b, difference F) F {
	k, scaled := align(a, b)
	if k != 0 {
		difference = a - scaled
	}
	return logOf(k, difference/(a+scaled))
}

// logRatioParts returns ln(a/b) as k·ln 2 + s·(2 + tail), with k = 0 whenever a and b are within a factor
// of 2. A deviance subtracts nearly all of that logarithm, and with the parts it can do so on paper.
func logRatioParts[F Float](a, b, difference F) (k, s, tail F) {
	k, scaled := align(a, b)
	if abs(difference) <= smaller(a, b) {
		k, scaled = 0, b
	} else {
		difference = a - scaled
	}
	s = difference / (a + scaled)
	z := s * s
	return k, s, F(z * polynomial(z, &atanhToOneThird))
}
