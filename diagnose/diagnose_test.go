package diagnose

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/metric"
)

type data = metric.Data[float64]

func TestCalibration(t *testing.T) {
	bins, err := Calibration(data{
		Predictions: []float64{0, 0.125, 0.5, 1, math.NaN()}, Labels: []float64{0, 1, 1, 0.5, 7}, Weights: []float64{3, 1, 2, 1, 0},
	}, 4)
	require.NoError(t, err)
	assert.Equal(t, []CalibrationBin{{0, 0.25, 4, 0.03125, 0.25}, {0.5, 0.75, 2, 0.5, 1}, {0.75, 1, 1, 1, 0.5}}, bins)

	bins, err = Calibration(data{Predictions: []float64{0.25, 0.75, 0, 0.75, 0, 0.25}, Labels: []float64{1, 2}}, 2)
	require.NoError(t, err)
	assert.Equal(t, []CalibrationBin{{0.5, 1, 2, 0.75, 0.5}}, bins)
}

func TestAProbabilityOnAnEdgeOpensItsBin(t *testing.T) {
	for i := range 100 {
		edge := float64(i) / 100
		wide, err := Calibration(data{Predictions: []float64{edge}, Labels: []float64{1}}, 100)
		require.NoError(t, err)
		narrow, err := Calibration(metric.Data[float32]{Predictions: []float32{float32(edge)}, Labels: []float32{1}}, 100)
		require.NoError(t, err)
		assert.Equal(t, []float64{edge, edge}, []float64{wide[0].Lower, narrow[0].Lower})
	}
}

func TestConfusionAtAgreesWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	d := metric.Data[float32]{Targets: 2}
	for range 200 {
		d.Weights = append(d.Weights, float32(random.IntN(4)))
		for range 2 {
			d.Predictions = append(d.Predictions, float32(float64(random.IntN(11))/10))
			d.Labels = append(d.Labels, float32(random.IntN(3))/2)
		}
	}
	var thresholds []float64
	for range 20 {
		thresholds = append(thresholds, float64(random.IntN(13)-1)/10)
		matrices, err := ConfusionAt(d, thresholds...)
		require.NoError(t, err)
		for i, threshold := range thresholds {
			want := Confusion{Threshold: threshold}
			for j, p := range d.Predictions {
				positive, negative := float64(d.Weights[j/2]*d.Labels[j]), float64(d.Weights[j/2]*(1-d.Labels[j]))
				if p > float32(threshold) {
					want.TruePositives, want.FalsePositives = want.TruePositives+positive, want.FalsePositives+negative
				} else {
					want.FalseNegatives, want.TrueNegatives = want.FalseNegatives+positive, want.TrueNegatives+negative
				}
			}
			assert.Equal(t, want, matrices[i])
		}
	}
}

func TestClassConfusion(t *testing.T) {
	matrix, err := ClassConfusion(data{
		Predictions: []float64{1, 1, 0, -3, -2, -1, 0, 9, 0}, Labels: []float64{1, 2, 1}, Weights: []float64{2, 3, 4},
	})
	require.NoError(t, err)
	assert.Equal(t, [][]float64{{0, 0, 0}, {2, 4, 0}, {0, 0, 3}}, matrix)
}

func TestRegressionPictures(t *testing.T) {
	d := data{Predictions: []float64{0, 2, 4, 1e9}, Labels: []float64{3, 3, 3, 0}, Weights: []float64{1, 2, 4, 0}}
	residuals, err := Residuals(d, 2)
	require.NoError(t, err)
	assert.Equal(t, Histogram{Edges: []float64{-1, 1, 3}, Weights: []float64{4, 3}}, residuals)
	density, err := Density(d, 2)
	require.NoError(t, err)
	assert.Equal(t, Grid{Edges: []float64{0, 2, 4}, Weights: [][]float64{{0, 0}, {1, 6}}}, density)
}

func TestNarrowAndHugeSpansKeepDistinctEdges(t *testing.T) {
	for _, labels := range [][]float64{{0, 0}, {1e300, 1e300}, {1, math.Nextafter(1, 2)}, {0, 5e-324}, {1, 1 + 2e-11}, {-4e307, 4e307}} {
		h, err := Residuals(data{Predictions: []float64{0, 0}, Labels: labels}, MaxBins)
		require.NoError(t, err)
		assert.IsIncreasing(t, h.Edges)
		total := 0.0
		for _, w := range h.Weights {
			total += w
		}
		assert.Equal(t, 2.0, total)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestBadInput(t *testing.T) {
	one, two := []float64{1}, []float64{0, 1}
	for _, c := range []struct {
		err, kind error
		text      string
	}{
		{errorOf(Calibration(data{Predictions: []float64{0, 2.3}, Labels: two}, 5)), metric.ErrInput, "margin"},
		{errorOf(Calibration(metric.Data[float32]{Predictions: []float32{2.3}, Labels: []float32{1}}, 5)), metric.ErrInput, "row 0: prediction 2.3 is"},
		{errorOf(Calibration(data{Predictions: one, Labels: one}, 0)), metric.ErrConfig, "0 bins"},
		{errorOf(Density(data{Predictions: one, Labels: one}, MaxBins+1)), metric.ErrConfig, "4097 bins"},
		{errorOf(Density(data{}, 5)), metric.ErrUndefined, "no rows"},
		{errorOf(Density(data{Predictions: one, Labels: one, Weights: []float64{0}}, 5)), metric.ErrUndefined, "every weight"},
		{errorOf(Density(data{Predictions: one, Labels: one, Weights: []float64{-1}}, 5)), metric.ErrInput, "negative"},
		{errorOf(Density(data{Predictions: one, Labels: one, Weights: two}, 5)), metric.ErrInput, "2 weights"},
		{errorOf(Density(data{Predictions: one, Labels: one, Groups: []int{1}}, 5)), metric.ErrInput, "groups"},
		{errorOf(Residuals(data{Predictions: one, Labels: two}, 5)), metric.ErrInput, "1 predictions for 2 labels"},
		{errorOf(Residuals(data{Predictions: two, Labels: one}, 5)), metric.ErrInput, "one for each"},
		{errorOf(Residuals(data{Predictions: two, Labels: []float64{0, math.Inf(1)}}, 5)), metric.ErrInput, "row 1"},
		{errorOf(ConfusionAt(data{Predictions: one, Labels: []float64{2}}, 0.5)), metric.ErrInput, "binary label"},
		{errorOf(ConfusionAt(data{Predictions: one, Labels: one}, math.NaN())), metric.ErrConfig, "threshold"},
		{errorOf(ClassConfusion(data{Predictions: two, Labels: []float64{0.5}})), metric.ErrInput, "from 0 to 1"},
		{errorOf(ClassConfusion(data{Predictions: one, Labels: one})), metric.ErrInput, "each class"},
	} {
		require.ErrorIs(t, c.err, c.kind, c.text)
		assert.ErrorContains(t, c.err, c.text)
	}
}

func BenchmarkConfusionAt(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	var d metric.Data[float32]
	for range 1 << 20 {
		d.Predictions, d.Labels = append(d.Predictions, random.Float32()), append(d.Labels, float32(random.IntN(2)))
	}
	thresholds := newAxis(0, 1, 1000).edges
	for b.Loop() {
		_, err := ConfusionAt(d, thresholds...)
		require.NoError(b, err)
	}
}
