package curve

// Want says which of the costlier areas are needed. The ROC area always is.
type Want struct{ PR, AP bool }

// Sums are the undivided areas of one binary problem. The weights may be in any unit, the same for all.
type Sums struct {
	Positive, Negative float64 // the weight of each class
	Misordered         float64 // the sum of formula.MisorderedPairs over the steps
	PR                 float64 // the sum of formula.InterpolatedPrecision
	AP                 float64 // the sum of formula.StepPrecision
}

// Areas divides the sums. Both classes must have weight.
func (s Sums) Areas() (roc, pr, ap float64) {
	if s.Misordered == 0 {
		return 1, 1, 1
	}
	pairs := float64(2 * s.Positive * s.Negative)
	return max(0, (pairs-s.Misordered)/pairs), min(1, s.PR/s.Positive), min(1, s.AP/s.Positive)
}
