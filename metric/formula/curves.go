package formula

// A step of a curve takes the weight of the positives passed from t0 to t1, and that of the negatives
// from f0 to f1. The next three are its shares of each area.

// MisorderedPairs returns twice the weight of the pairs in which a positive of the step ranks below a
// negative. A tied pair counts half.
//
//xgeval:map
func MisorderedPairs(t0, f0, t1, f1 float64) float64 { return (t1 - t0) * (f0 + f1) }

// StepPrecision returns the step's positive weight times the precision after it.
//
//xgeval:map
func StepPrecision(t0, t1, f1 float64) float64 {
	if t1 <= t0 {
		return 0
	}
	return (t1 - t0) * (t1 / (t1 + f1))
}

// InterpolatedPrecision integrates precision over the step, along which both weights grow evenly.
//
//xgeval:map
func InterpolatedPrecision(t0, f0, t1, f1 float64) float64 {
	gained, before := t1-t0, t0+f0
	added, inverse := gained+(f1-f0), 1/before
	// The mean lies between the precision before the step and the step's own, a share
	// 1 − ln(1 + x)/x of the way. The share's series saves both the logarithm and the cancellation.
	start, x := float64(t0*inverse), float64(added*inverse)
	pull := float64(gained*inverse) - float64(start*x)
	if x < 0x1p-10 {
		series := 1.0/4 - float64(x*(1.0/5-float64(x*(1.0/6))))
		series = 1.0/2 - float64(x*(1.0/3-float64(x*series)))
		return gained * (start + float64(pull*series))
	}
	if gained <= 0 {
		return 0
	}
	if x < 0x1p100 {
		return gained * (start + float64(pull/x*(1-logRatio(1+x, 1, x)/x)))
	}
	return gained * (gained / added)
}

// Coarse rounds x to the spacing of the numbers near shift, so that sums of such terms are exact.
//
//xgeval:sum
func Coarse(x float64, shift float64) float64 { return x + shift - shift }

// Fine rounds what Coarse leaves of x to the spacing of the numbers near fineShift.
//
//xgeval:sum
func Fine(x float64, shift, fineShift float64) float64 { return Coarse(x-Coarse(x, shift), fineShift) }

// Unusual is 0 for a row with a score and a label of 0 or 1, and 1 for any other.
//
//xgeval:sum
func Unusual[F Float](score, label F) float64 {
	flag := F(1)
	if abs(score) >= 0 && (label == 0 || label == 1) {
		flag = 0
	}
	return float64(flag)
}

// Sign returns 1 for a label of 1, and −1 for a label of 0.
//
//xgeval:map
func Sign[F Float](label F) F { return label + label - 1 }

// SignedWeight gives a weight the Sign of its label.
//
//xgeval:map
func SignedWeight[F Float](label, weight F) F { return Sign(label) * weight }

// Ungraded is Unusual for labels that are whole numbers from 0 to 31.
//
//xgeval:sum
func Ungraded[F Float](score, label F) float64 {
	flag, shift := F(1), pattern[F](0x4b000000, 0x4330000000000000)
	if abs(score) >= 0 && 0 <= label && label <= 31 && label+shift-shift == label {
		flag = 0
	}
	return float64(flag)
}

// LogQuotient returns ln(a/b) for a ≥ b > 0, even where the quotient overflows.
//
//xgeval:map
func LogQuotient(a, b float64) float64 {
	if a*0x1p-1000 > b {
		return Log(a) - Log(b)
	}
	return Log(a / b)
}

// MedianSignificance is the approximate median significance of a signal over a background, to which it
// adds the customary 10.
//
//xgeval:map
func MedianSignificance(signal, background float64) float64 {
	b := background + 10
	x := signal / b
	// (1 + x)·ln(1 + x) − x cancels for a small x; its series does not.
	series := 1.0/12 - float64(x*(1.0/20-float64(x*(1.0/30-float64(x*(1.0/42-float64(x*(1.0/56))))))))
	excess := float64(x * x * (1.0/2 - float64(x*(1.0/6-float64(x*series)))))
	if x > 0x1p-7 {
		excess = float64((1+x)*Log1p(x)) - x
	}
	return sqrt(2 * b * excess)
}
