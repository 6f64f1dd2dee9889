package formula

import "math"

// Exp returns e^x, within 1.5 units in the last place. It overflows to +Inf and underflows through the
// subnormals to 0; NaN gives NaN.
//
//xgeval:map
func Exp[F Float](x F) F {
	n, rest := splitExp(x, pastOverflow[F]())
	return scaleUp(1+rest, n)
}

// Expm1 returns e^x − 1, within 5 units in the last place however small x is.
//
//xgeval:map
func Expm1[F Float](x F) F {
	n, rest := splitExp(x, pastOverflow[F]())
	if n == 0 {
		return rest
	}
	return scaleUp(1+rest, n) - 1
}

// RoundedExp is the exponential of predictions. It works in float64, so that a float32 result is correctly
// rounded and nearly always that of the C library, which XGBoost calls. Scores then tie where XGBoost's do.
//
//xgeval:map
func RoundedExp[F Float](x F) F { return F(expModest(float64(x))) }

// Sigmoid turns a margin into a probability as XGBoost does: 1/(e^min(−x, 88.7) + 1).
//
//xgeval:map
func Sigmoid[F Float](x F) F { return 1 / (RoundedExp(smaller(88.7, -x)) + 1) }

// expModest is Exp for float64 that keeps clear of subnormals, which are slow: it is 0 below e^−690, and at
// most e^690.
func expModest(x float64) float64 {
	const limit = 690
	n, rest := splitExp(x, limit)
	if x < -limit {
		return 0
	}
	return float64((1 + rest) * twoToThe(n))
}

// pastOverflow is 128 or 1024, where e^x overflows and e^−x is 0.
func pastOverflow[F Float]() F { return pattern[F]((127+7)<<23, (1023+10)<<52) }

// splitExp returns e^x as 2^n·(1 + rest), with x held within ±limit.
func splitExp[F Float](x, limit F) (n, rest F) {
	// The head has so few digits that its product with n is exact.
	const ln2Head = 0x1.62e4p-1
	x = smaller(limit, larger(-limit, x))
	n = nearest(F(x * math.Log2E))
	return n, expm1Small(x - F(n*ln2Head) - F(n*(math.Ln2-ln2Head)))
}

// expm1Small returns e^r − 1 for |r| ≤ ½·ln 2.
func expm1Small[F Float](r F) F { return r + F(r*r*polynomial(r, &expRemainder)) }

// scaleUp returns x·2^n in two steps, since 2^n itself may be out of range.
func scaleUp[F Float](x, n F) F {
	half := nearest(F(n * 0.5))
	return F(x * twoToThe(half) * twoToThe(n-half))
}

// raise returns x^a for x between tiny and huge and |a| ≤ 1. Exp(a·Log(x)) would magnify the rounding of
// a large logarithm, so the large part, a's leading digits times x's exponent, is kept exact.
func raise[F Float](x, a F) F {
	k, scaled := align(x, 1)
	head := andBits(a, pattern[F](0xfffff000, 0xffffffff00000000))
	large := F(head * k)
	small := F((a-head)*k) + F(a*math.Log2E*logOf(0, (x-scaled)/(x+scaled)))
	n := nearest(large + small)
	return F((1 + expm1Small(F((large-n+small)*math.Ln2))) * twoToThe(n))
}
