package formula

// These take a margin p and the bounds of a survival time, and work in float64 at either input width.
// A lower bound of 0 or less and an upper bound of +Inf leave that side open.

const (
	// mostSurprise is −ln 1e-12: XGBoost's floor on the likelihood.
	mostSurprise = 27.631021115928548208215897456212
	// far stands for an open side: no distribution has mass beyond it that float64 can tell from 0.
	far          = 1e6
	sqrtTwoPi    = 2.5066282746310005024157652848110
	logSqrtTwoPi = 0.91893853320467274178032973640562
)

// WithinBounds is 1 if lower ≤ e^p ≤ upper, else 0.
//
//xgeval:loss
func WithinBounds(p, lower, upper float64) float64 {
	if !validBounds(p, lower, upper) {
		return nan[float64]()
	}
	time := Exp(p)
	if lower <= time && time <= upper {
		return 1
	}
	return 0
}

// NormalAFT is the negative log-likelihood of the bounds when ln(time) is normal around p.
//
//xgeval:loss
func NormalAFT(p, lower, upper float64, inverseScale, logScale float64) float64 {
	if !hasLikelihood(p, lower, upper) {
		return nan[float64]()
	}
	z, logTime := standardize(p, lower, upper, inverseScale)
	if lower <= 0 {
		z = -z // by symmetry, the same as a time censored on the right
	}
	loss := float64(z*z*0.5) + logSqrtTwoPi + logScale + logTime
	if lower != upper {
		tail := normalTail(abs(z))
		mass, miss := tail, 1-tail
		if z < 0 {
			mass, miss = miss, mass
		}
		if isInterval(lower, upper) {
			mass, miss = normalMass(z, widthOf(lower, upper, inverseScale), tail)
		}
		loss = surprise(mass, miss)
	}
	return smaller(mostSurprise, loss)
}

// normalMass returns the probability between a and a + width, and that outside, given the tail beyond a.
func normalMass(a, width, beyondA float64) (mass, miss float64) {
	b, middle := a+width, a+float64(width*0.5)
	if 0 < width && width*larger(abs(middle), 1) < 0.02 {
		// Two tails this close would cancel, so expand the density around the middle.
		m, h := float64(middle*middle), float64(width*width*0.25)
		bend := (m-1)/6 + float64(h*(float64(m*(m-6))+3))/120
		mass = float64(expModest(float64(m*-0.5)) / sqrtTwoPi * width * (1 + float64(h*bend)))
		return mass, 1 - mass
	}
	beyondB := normalTail(abs(b))
	if a < 0 && b > 0 {
		return 1 - beyondA - beyondB, beyondA + beyondB
	}
	return abs(beyondA - beyondB), 1 - abs(beyondA-beyondB)
}

// normalTail is the probability above x, for x ≥ 0.
func normalTail(x float64) float64 {
	x = smaller(x, 40)
	inverse := 1 / (x + 4)
	return float64(inverse * polynomial((x-4)*inverse, &scaledNormalTail) * expModest(float64(x*x*-0.5)))
}

// LogisticAFT is the negative log-likelihood of the bounds when ln(time) is logistic around p.
//
//xgeval:loss
func LogisticAFT(p, lower, upper float64, inverseScale, logScale float64) float64 {
	if !hasLikelihood(p, lower, upper) {
		return nan[float64]()
	}
	z, logTime := standardize(p, lower, upper, inverseScale)
	if lower <= 0 {
		z = -z
	}
	// The odds against the bounds, (1 − L)/L, are a sum of positive terms.
	below := expModest(z)
	odds, density := below, 0.0
	if lower == upper {
		odds, density = below+1/below+1, logScale+logTime
	}
	if isInterval(lower, upper) {
		width := widthOf(lower, upper, inverseScale)
		above := expModest(-z - width)
		odds = (below + above + float64(2*below*above)) / oneMinusExp(width)
	}
	return smaller(mostSurprise, logOnePlus(odds)+density)
}

// ExtremeAFT is the negative log-likelihood of the bounds when ln(time) − p has the distribution function
// 1 − exp(−e^z).
//
//xgeval:loss
func ExtremeAFT(p, lower, upper float64, inverseScale, logScale float64) float64 {
	if !hasLikelihood(p, lower, upper) {
		return nan[float64]()
	}
	z, logTime := standardize(p, lower, upper, inverseScale)
	// The cumulative hazards before the bounds and between them.
	between := expModest(z)
	before, rest := between, 0.0
	if lower <= 0 {
		before = 0
	}
	if lower == upper {
		rest = logScale + logTime - z
	}
	if isInterval(lower, upper) {
		width := widthOf(lower, upper, inverseScale)
		between = float64(expModest(z+width) * oneMinusExp(width))
	}
	if lower <= 0 || isInterval(lower, upper) {
		rest = logOnePlus(1 / Expm1(between))
	}
	return smaller(mostSurprise, before+rest)
}

// standardize returns the first closed bound as (ln t − p)/scale, and its logarithm.
func standardize(p, lower, upper, inverseScale float64) (z, logTime float64) {
	first := lower
	if lower <= 0 {
		first = upper
	}
	logTime = logModest(smaller(first, huge[float64]()))
	if first > huge[float64]() {
		return far, logTime
	}
	return float64((logTime - p) * inverseScale), logTime
}

// isInterval reports whether the bounds are both closed and differ. Few data sets have many such rows, so the
// formulas keep their cost in branches that vector code can skip.
func isInterval(lower, upper float64) bool {
	return 0 < lower && lower < upper && upper <= huge[float64]()
}

// widthOf returns the distance between the standardized bounds of an interval, without cancellation.
func widthOf(lower, upper, inverseScale float64) float64 {
	return float64(logRatio(upper, lower, upper-lower) * inverseScale)
}

// oneMinusExp is 1 − e^−x for x ≥ 0.
func oneMinusExp(x float64) float64 { return -Expm1(-smaller(x, 50)) }

func logOnePlus(x float64) float64 { return logRatio(1+smaller(x, huge[float64]()), 1, x) }

func validBounds(p, lower, upper float64) bool {
	return abs(p)+abs(lower) <= huge[float64]() && lower <= upper
}

func hasLikelihood(p, lower, upper float64) bool {
	return validBounds(p, lower, upper) && upper >= tiny[float64]() && (lower <= 0 || lower >= tiny[float64]())
}
