package diagnose

import (
	"math"

	"github.com/xgeval/xgeval/metric"
)

// A Histogram holds the weight in each bin. Bin i runs from Edges[i] up to Edges[i+1], which only
// the last bin includes.
type Histogram struct {
	Edges   []float64
	Weights []float64
}

// Residuals returns the histogram of label minus prediction, in bins of equal width from the
// least residual to the greatest.
func Residuals[F metric.Float](d metric.Data[F], bins int) (Histogram, error) {
	s, a, err := spanned("residuals", d, bins, func(p, y float64) (float64, float64) { return y - p, y - p })
	if err != nil {
		return Histogram{}, err
	}
	h := Histogram{Edges: a.edges, Weights: make([]float64, bins)}
	return h, s.eachPair(anyFinite, anyFinite, func(p, y, w float64) { h.Weights[a.bin(y-p)] += w })
}

// A Grid is a histogram over two axes that share their edges, so its diagonal is a perfect fit.
type Grid struct {
	Edges   []float64
	Weights [][]float64 // by the label's bin, then the prediction's
}

// Density returns predicted against actual as a square grid that spans all labels and predictions.
// Unlike a scatter plot, it stays small and legible at any number of rows.
func Density[F metric.Float](d metric.Data[F], bins int) (Grid, error) {
	s, a, err := spanned("density", d, bins, func(p, y float64) (float64, float64) { return min(p, y), max(p, y) })
	if err != nil {
		return Grid{}, err
	}
	g := Grid{Edges: a.edges, Weights: newSquare(bins)}
	return g, s.eachPair(anyFinite, anyFinite, func(p, y, w float64) { g.Weights[a.bin(y)][a.bin(p)] += w })
}

// spanned checks the data, and returns an axis that covers the extent of every counted pair.
func spanned[F metric.Float](
	name string, d metric.Data[F], bins int, extent func(p, y float64) (low, high float64),
) (*sample[F], axis, error) {
	if err := checkBins(name, bins); err != nil {
		return nil, axis{}, err
	}
	s, err := newSample(name, d)
	if err != nil {
		return nil, axis{}, err
	}
	low, high := math.Inf(1), math.Inf(-1)
	err = s.eachPair(anyFinite, anyFinite, func(p, y, _ float64) {
		from, to := extent(p, y)
		low, high = min(low, from), max(high, to)
	})
	if err != nil {
		return nil, axis{}, err
	}
	return s, newAxis(low, high, bins), nil
}
