package diagnose

import "github.com/xgeval/xgeval/metric"

// A CalibrationBin compares the probabilities in one interval with what came true.
type CalibrationBin struct {
	Lower, Upper float64 // the interval holds Lower, and the last one Upper too
	Weight       float64
	Predicted    float64 // weighted mean of the probabilities
	Observed     float64 // weighted mean of the labels
}

// Calibration cuts [0, 1] into bins of equal width and returns those that are not empty, ascending.
// With a probability for each of several classes it compares a row's highest probability with
// whether that class was right.
func Calibration[F metric.Float](d metric.Data[F], bins int) ([]CalibrationBin, error) {
	const name = "calibration"
	if err := checkBins(name, bins); err != nil {
		return nil, err
	}
	s, err := newSample(name, d)
	if err != nil {
		return nil, err
	}
	a := newAxis(0, 1, bins)
	for i, edge := range a.edges {
		a.edges[i] = float64(F(edge)) // so that a float32 0.7 opens the bin from 0.7
	}
	sums := make([]CalibrationBin, bins)
	add := func(p, y, w float64) {
		b := &sums[a.bin(p)]
		b.Weight += w
		b.Predicted += float64(w * p)
		b.Observed += float64(w * y)
	}
	if s.width == s.Targets {
		err = s.eachPair(probability, binaryLabel, add)
	} else {
		err = s.eachChoice(probability, func(chosen, label int, p, w float64) {
			right := 0.0
			if chosen == label {
				right = 1
			}
			add(p, right, w)
		})
	}
	if err != nil {
		return nil, err
	}
	return meansOf(sums), nil
}

func meansOf(sums []CalibrationBin) []CalibrationBin {
	var means []CalibrationBin
	for i, b := range sums {
		if b.Weight > 0 {
			means = append(means, CalibrationBin{
				Lower: float64(i) / float64(len(sums)), Upper: float64(i+1) / float64(len(sums)),
				Weight: b.Weight, Predicted: b.Predicted / b.Weight, Observed: b.Observed / b.Weight,
			})
		}
	}
	return means
}
