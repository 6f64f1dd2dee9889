package metric_test

import (
	"math"
	"slices"
)

// These are the definitions, worked out pair by pair and with no sort. NaN means that there is no result.

type judged struct{ score, label, weight float64 }

func bruteROC(rows []judged) float64 {
	var right, pairs float64
	for _, a := range rows {
		var below, all float64
		for _, b := range rows {
			all += (1 - b.label) * b.weight
			below += (1 - b.label) * b.weight * winning(a.score, b.score)
		}
		right, pairs = right+a.label*a.weight*below, pairs+a.label*a.weight*all
	}
	return right / pairs
}

func winning(a, b float64) float64 {
	switch {
	case a > b:
		return 1
	case a == b:
		return 0.5
	}
	return 0
}

// classWeights returns the weight of the positives and of the negatives whose score passes a test.
func classWeights(rows []judged, test func(score float64) bool) (positive, negative float64) {
	for _, r := range rows {
		if test(r.score) {
			positive, negative = positive+r.label*r.weight, negative+(1-r.label)*r.weight
		}
	}
	return positive, negative
}

// brutePrecision returns the mean over the positives of the interpolated precision, and of the stepwise one.
func brutePrecision(rows []judged) (interpolated, stepwise float64) {
	positive, negative := classWeights(rows, func(float64) bool { return true })
	for _, r := range rows {
		if r.label*r.weight == 0 {
			continue
		}
		t, f := classWeights(rows, func(score float64) bool { return score > r.score })
		dt, df := classWeights(rows, func(score float64) bool { return score == r.score })
		mean := dt / (dt + df)
		if t+f > 0 {
			mean += (t - mean*(t+f)) / (dt + df) * math.Log1p((dt+df)/(t+f))
		}
		interpolated += r.label * r.weight * mean
		stepwise += r.label * r.weight * (t + dt) / (t + dt + f + df)
	}
	if negative == 0 {
		interpolated = math.NaN()
	}
	return interpolated / positive, stepwise / positive
}

func bruteInterpolated(rows []judged) float64 { area, _ := brutePrecision(rows); return area }
func bruteStepwise(rows []judged) float64     { _, area := brutePrecision(rows); return area }

func bruteOrderedPairs(rows []judged) float64 {
	var right, pairs float64
	for _, a := range rows {
		for _, b := range rows {
			if a.label > b.label {
				right, pairs = right+winning(a.score, b.score), pairs+1
			}
		}
	}
	return right / pairs
}

// placeOf returns how many rows go before row i, where ties keep their order.
func placeOf(rows []judged, i int) (place int) {
	for j, r := range rows {
		if r.score > rows[i].score || (r.score == rows[i].score && j < i) {
			place++
		}
	}
	return place
}

func bruteNDCG(rows []judged, k int, gain func(float64) float64, averageTies bool) float64 {
	dcg := func(rows []judged, averageTies bool) (sum float64) {
		for i, r := range rows {
			var discount, places float64
			for j := range rows {
				if j == i || (averageTies && rows[j].score == r.score) {
					if place := placeOf(rows, j); place < k {
						discount += 1 / math.Log2(float64(place+2))
					}
					places++
				}
			}
			sum += gain(r.label) * discount / places
		}
		return sum
	}
	ideal := slices.Clone(rows)
	for i := range ideal {
		ideal[i].score = ideal[i].label
	}
	return dcg(rows, averageTies) / dcg(ideal, false)
}

func hitsIn(rows []judged, top int) (hits float64) {
	for i, r := range rows {
		if placeOf(rows, i) < top {
			hits += r.label
		}
	}
	return hits
}

func bruteMAP(rows []judged, k int) (sum float64) {
	for i, r := range rows {
		if place := placeOf(rows, i); place < k && r.label == 1 {
			sum += hitsIn(rows, place+1) / float64(place+1)
		}
	}
	return sum / min(float64(k), hitsIn(rows, len(rows)))
}

// bruteAMS takes the top rows, or the best cut if that is none or all.
func bruteAMS(rows []judged, top int) (best float64) {
	significance := func(taken func(i int) bool) float64 {
		s, b := 0.0, 10.0
		for i, r := range rows {
			switch {
			case !taken(i):
			case r.label > 0.5:
				s += r.weight
			default:
				b += r.weight
			}
		}
		return math.Sqrt(2 * ((s+b)*math.Log1p(s/b) - s))
	}
	if !slices.ContainsFunc(rows, func(r judged) bool { return r.weight > 0 }) {
		return math.NaN()
	}
	if 0 < top && top < len(rows) {
		return significance(func(i int) bool { return placeOf(rows, i) < top })
	}
	for _, cut := range rows {
		best = max(best, significance(func(i int) bool { return rows[i].score > cut.score }))
	}
	return best
}

func bruteCox(rows []judged) float64 {
	var sum, events float64
	for _, event := range rows {
		risk := 0.0
		for _, r := range rows {
			if math.Abs(r.label) >= event.label {
				risk += r.score
			}
		}
		if event.label > 0 {
			sum, events = sum+math.Log(risk/event.score), events+1
		}
	}
	return sum / events
}
