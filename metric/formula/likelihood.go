package formula

// Poisson is ln Γ(y + 1) + q − y·ln q for q = max(p, 1e-16), with p and y at least 0.
//
//xgeval:loss
func Poisson[F Float](p, y F) F {
	if !bothModest(p, y) {
		return nan[F]()
	}
	q := larger(p, probabilityFloor)
	if y == 0 {
		return q
	}
	if 0 < y && y < 1 {
		return F(y*(polynomial(y-0.5, &logFactorialOverY)-logModest(q))) + q
	}
	// The three terms are huge for a large count. Stirling's formula leaves two small, positive ones.
	count := larger(y, 1)
	return halfDeviance(q, count) + (F(0.5*logModest(count)) + polynomial(1/count-0.5, &stirlingRemainder))
}

// halfDeviance is y·ln(y/q) − (y − q).
func halfDeviance[F Float](q, y F) F {
	d := y - q
	k, s, tail := logRatioParts(y, q, d)
	if k == 0 {
		return F(s * (d + F(y*tail)))
	}
	return F(y*assembleLog(k, s, tail)) - d
}

// GammaDeviance is ln(q/z) + z/q − 1 for q = p + 1e-6 and z = y + 1e-6, with p and y at least 0.
//
//xgeval:loss
func GammaDeviance[F Float](p, y F) float64 {
	q, z := p+gammaEpsilon, y+gammaEpsilon
	k, s, tail := logRatioParts(z, q, y-p)
	excess := (y - p) / q
	factor, rest := s, excess-tail
	if k != 0 {
		factor, rest = 1, excess-assembleLog(k, s, tail)
	}
	if !bothModest(p, y) {
		factor = nan[F]()
	}
	return product(factor, rest)
}

// Gamma is y/q + ln q for q = max(p, 1e-6), with p and y at least 0.
//
//xgeval:loss
func Gamma[F Float](p, y F) F {
	if !bothModest(p, y) {
		return nan[F]()
	}
	q := larger(p, gammaEpsilon)
	return y/q + logModest(q)
}

// Tweedie is p^(2−r)/(2 − r) − y·p^(1−r)/(1 − r), with p above 0 and y at least 0, or both 0.
// Its settings are 1 − r, 1/(2 − r) and 1/(r − 1).
//
//xgeval:loss
func Tweedie[F Float](p, y F, exponent, predictionShare, labelShare F) F {
	if p == 0 && y == 0 {
		return 0
	}
	if !(bothModest(p, y) && p >= tiny[F]()) {
		return nan[F]()
	}
	return F(raise(p, exponent) * (F(p*predictionShare) + F(y*labelShare)))
}
