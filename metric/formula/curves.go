package formula

// A step of a curve takes the weight of the positives passed from t0 to t1 > t0, and that of the
// negatives from f0 to f1. These are its shares of each area.

// MisorderedPairs returns twice the weight of the pairs in which a positive of the step ranks below a
// negative. A tied pair counts half.
func MisorderedPairs[F Float](t0, f0, t1, f1 F) F { return (t1 - t0) * (f0 + f1) }

// StepPrecision returns the step's positive weight times the precision after it.
func StepPrecision[F Float](t0, _, t1, f1 F) F { return (t1 - t0) * (t1 / (t1 + f1)) }

// InterpolatedPrecision integrates precision over the step, along which both weights grow evenly.
func InterpolatedPrecision[F Float](t0, f0, t1, f1 F) F {
	gained, before := t1-t0, t0+f0
	added := gained + (f1 - f0)
	if before <= added*0x1p-100 {
		return gained * (gained / added)
	}
	// The mean lies between the precision before the step and the step's own, a share
	// 1 − ln(1 + x)/x of the way. The share's series saves both the logarithm and the cancellation.
	start, x := t0/before, added/before
	pull := gained/before - F(start*x)
	if x < 0x1p-10 {
		return gained * (start + F(pull*(1.0/2-F(x*(1.0/3-F(x*(1.0/4-F(x*(1.0/5-F(x*(1.0/6)))))))))))
	}
	return gained * (start + F(pull/x*(1-Log1p(x)/x)))
}
