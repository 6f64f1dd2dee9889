package formula

// SquaredError is (y − p)².
//
//xgeval:loss
func SquaredError[F Float](p, y F) float64 { return square(y - p) }

// SquaredLogError is (ln(1 + y) − ln(1 + p))², for p and y above −1.
//
//xgeval:loss
func SquaredLogError[F Float](p, y F) float64 {
	ratio := nan[F]()
	if smaller(p, y) > -1 && p+y <= huge[F]() {
		ratio = logRatio(1+y, 1+p, y-p)
	}
	return square(ratio)
}

// AbsoluteError is |y − p|.
//
//xgeval:loss
func AbsoluteError[F Float](p, y F) F { return abs(y - p) }

// RelativeError is |(y − p)/y|.
//
//xgeval:loss
func RelativeError[F Float](p, y F) F { return abs((y - p) / y) }

// PseudoHuber is s²·(√(1 + (d/s)²) − 1) for d = y − p and slope s, in a form that does not cancel.
//
//xgeval:loss
func PseudoHuber[F Float](p, y F, inverseSlope F) float64 {
	d := y - p
	z := d * inverseSlope
	root := sqrt(1 + F(z*z))
	if root > huge[F]() {
		root = nan[F]()
	}
	return product(d, d/(1+root))
}

// Pinball is the quantile loss: α·d if d = y − p is positive, else (α − 1)·d.
//
//xgeval:loss
func Pinball[F Float](p, y F, alpha F) F {
	d := y - p
	return F(larger(alpha*d, (alpha-1)*d))
}

// Expectile is α·d² if d = y − p is positive, else (1 − α)·d².
//
//xgeval:loss
func Expectile[F Float](p, y F, alpha F) float64 {
	return product(abs(y-p), Pinball(p, y, alpha))
}

// Deviation is y − pivot. With SquaredDeviation it gives the variance of the labels without cancellation.
//
//xgeval:loss
func Deviation[F Float](_, y F, pivot F) float64 { return float64(y) - float64(pivot) }

// SquaredDeviation is (y − pivot)².
//
//xgeval:loss
func SquaredDeviation[F Float](p, y F, pivot F) float64 { return square(Deviation(p, y, pivot)) }
