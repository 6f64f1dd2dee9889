package formula

// Plain is a term of an unweighted sum, or a weight in the sum of weights.
//
//xgeval:sum
func Plain[F Float](x F) float64 { return float64(x) }

// NonNegative is Plain for the weights of metrics that take no negative ones.
//
//xgeval:sum
func NonNegative[F Float](weight F) float64 {
	if weight < 0 {
		weight = nan[F]()
	}
	return float64(weight)
}

// Weighted is a term of a weighted sum. A row of weight 0 adds nothing, whatever its loss.
//
//xgeval:sum
func Weighted[F Float](loss float64, weight F) float64 {
	wide := float64(weight)
	if wide == 0 {
		return 0
	}
	return float64(loss * wide)
}
