package formula

// ProbabilitySlack is how far from 1 a row of class probabilities may sum, as after rounding to two places.
const ProbabilitySlack = 0.02

// LogLoss is −y·ln max(p, 1e-16) − (1 − y)·ln max(1 − p, 1e-16), with p and y in [0, 1].
//
//xgeval:loss
func LogLoss[F Float](p, y F) F {
	if !inUnitRange(p) {
		return nan[F]()
	}
	if y == 0 || y == 1 {
		// One logarithm serves: that of the probability given to the true label.
		return surprise(abs(1-y-p), abs(y-p))
	}
	if !inUnitRange(y) {
		return nan[F]()
	}
	return F(y*surprise(p, 1-p)) + F((1-y)*surprise(1-p, p))
}

// surprise is −ln max(hit, 1e-16), where miss is 1 − hit before rounding.
func surprise[F Float](hit, miss F) F { return logRatio(1, larger(hit, probabilityFloor), miss) }

// Misclassified is 1 − y if p is above the threshold, else y, with y in [0, 1].
//
//xgeval:loss
func Misclassified[F Float](p, y F, threshold F) F {
	if !inUnitRange(y) {
		return nan[F]()
	}
	if p > threshold {
		return 1 - y
	}
	if p <= threshold {
		return y
	}
	return nan[F]()
}

// Brier is (y − p)², with p and y in [0, 1].
//
//xgeval:loss
func Brier[F Float](p, y F) float64 {
	d := nan[F]()
	if inUnitRange(p) && inUnitRange(y) {
		d = y - p
	}
	return square(d)
}

// ClassError is 1 if the first largest score of the row is not that of class y, else 0.
//
//xgeval:loss
func ClassError[F Float](row []F, y F) F {
	first, classes := FirstLargest(row)
	if !(0 <= y && y < classes && nearest(y) == y) {
		return nan[F]()
	}
	if first == y {
		return 0
	}
	return 1
}

// FirstLargest returns the place of the row's first largest score, and the number of scores, which is NaN
// if any score is.
func FirstLargest[F Float](row []F) (first, classes F) {
	best := -infinity[F]()
	for _, score := range row {
		if score > best {
			first = classes
		}
		best = larger(score, best)
		if score != score { //nolint:gocritic // the test for NaN
			classes = score
		}
		classes++
	}
	return first, classes
}

// ClassLogLoss is −ln max(row[y], 1e-16), for a row of probabilities that sum to 1.
//
//xgeval:loss
func ClassLogLoss[F Float](row []F, y F) F {
	hit, class, sum, low, high := nan[F](), F(0), F(0), F(0), F(0)
	for _, p := range row {
		if class == y {
			hit = p
		}
		class++
		sum, low, high = sum+p, smaller(p, low), larger(p, high)
	}
	// The extra thousandth keeps the rounding of the sum from refusing a row at the very limit.
	if !(hit >= 0 && low >= 0 && high <= 1 && abs(sum-1) <= ProbabilitySlack*1.001) {
		return nan[F]()
	}
	return -logModest(larger(hit, probabilityFloor))
}
