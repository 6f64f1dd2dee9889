package diagnose

import (
	"math"
	"slices"

	"github.com/xgeval/xgeval/metric"
)

// A Confusion holds the weight in each cell of a binary confusion matrix.
type Confusion struct {
	Threshold                     float64
	TruePositives, FalsePositives float64
	FalseNegatives, TrueNegatives float64
}

// ConfusionAt returns the confusion matrix at each threshold, in the order given. One pass over
// the rows serves them all, so a slider can ask for all its positions at once.
//
// As in error@t, a prediction is positive if it is above the threshold rounded to the data's
// width, and a label y counts as y of a positive and 1−y of a negative. Any score will do.
func ConfusionAt[F metric.Float](d metric.Data[F], thresholds ...float64) ([]Confusion, error) {
	const name = "confusion"
	if len(thresholds) == 0 || slices.ContainsFunc(thresholds, math.IsNaN) {
		return nil, refuse(metric.ErrConfig, name, "give at least one threshold, and none that is NaN")
	}
	s, err := newSample(name, d)
	if err != nil {
		return nil, err
	}
	cuts := make([]float64, len(thresholds))
	for i, t := range thresholds {
		cuts[i] = float64(F(t))
	}
	slices.Sort(cuts)

	// Slot i gathers the rows that are above exactly i cuts.
	type slot struct{ positive, negative float64 }
	below := make([]slot, len(cuts)+1)
	err = s.eachPair(anyScore, binaryLabel, func(p, y, w float64) {
		b := &below[countBelow(cuts, p)]
		b.positive += float64(w * y)
		b.negative += float64(w * (1 - y))
	})
	if err != nil {
		return nil, err
	}
	// Summing from both ends, not subtracting from a total, keeps empty cells at exactly 0.
	above := slices.Clone(below)
	for i := range cuts {
		j := len(cuts) - i
		below[i+1] = slot{below[i+1].positive + below[i].positive, below[i+1].negative + below[i].negative}
		above[j-1] = slot{above[j-1].positive + above[j].positive, above[j-1].negative + above[j].negative}
	}
	matrices := make([]Confusion, len(thresholds))
	for i, t := range thresholds {
		cut := countBelow(cuts, float64(F(t)))
		matrices[i] = Confusion{
			Threshold:     t,
			TruePositives: above[cut+1].positive, FalsePositives: above[cut+1].negative,
			FalseNegatives: below[cut].positive, TrueNegatives: below[cut].negative,
		}
	}
	return matrices, nil
}

// countBelow is a binary search whose steps compile to arithmetic: scores arrive in no order, and
// a branch on each comparison would be mispredicted half the time.
func countBelow(ascending []float64, v float64) int {
	count := 0
	for size := len(ascending); size > 0; size /= 2 {
		less := 0
		if ascending[count+(size-1)/2] < v {
			less = 1
		}
		count += less * ((size + 1) / 2)
	}
	return count
}

// ClassConfusion returns the weight of the rows of each actual class (first index) and predicted
// class (second index). A row has a score for each class; the first highest wins, as in merror.
func ClassConfusion[F metric.Float](d metric.Data[F]) ([][]float64, error) {
	s, err := newSample("confusion", d)
	if err != nil {
		return nil, err
	}
	if s.width > MaxBins {
		return nil, s.misfit("%d classes are more than the limit of %d", s.width, MaxBins)
	}
	matrix := newSquare(s.width)
	if err := s.eachChoice(anyScore, func(chosen, label int, _, w float64) { matrix[label][chosen] += w }); err != nil {
		return nil, err
	}
	return matrix, nil
}

func newSquare(side int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, side*side), side))
}
