package metric_test

import (
	"context"
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
)

func TestCasesThatComeUpInPractice(t *testing.T) {
	type f = []float32
	assert.Equal(t, 0.5, scoreOf(t, "mape", pairs(f{3, 1}, f{0, 2}, 0, 1)))
	assert.InDelta(t, 18.420681, scoreOf(t, "logloss", pairs(f{1, 1}, f{0, 1})), 1e-6)
	assert.Equal(t, 3355444.0, scoreOf(t, "mae", pairs(f{16777216, 1, 1, 1, 1}, make(f, 5))))
	assert.InDelta(t, 8.97799, scoreOf(t, "poisson-nloglik", pairs(f{1e7}, f{1e7})), 1e-5)
	assert.InDelta(t, 0.125, scoreOf(t, "quantile", pairs(f{0, 4, 1, 2}, f{1, 2})), 1e-7)
	assert.Zero(t, scoreOf(t, "tweedie-nloglik@1.5", pairs(f{0}, f{0})))
}

func TestThresholdsAreRoundedToTheInputsWidth(t *testing.T) {
	assert.Zero(t, scoreOf(t, "error@0.7", pairs([]float32{0.7}, []float32{0})))
	assert.Zero(t, scoreOf(t, "error@0.7", pairs([]float64{0.7}, []float64{0})))
	assert.Equal(t, 1.0, scoreOf(t, "error@0.7", pairs([]float64{math.Nextafter(0.7, 1)}, []float64{0})))
}

func TestFloat32AtTheEndsOfItsRange(t *testing.T) {
	type f = []float32
	assert.InEpsilon(t, 6e38, scoreOf(t, "rmse", pairs(f{3e38}, f{-3e38})), 1e-6)
	assert.InEpsilon(t, 1e60, scoreOf(t, "mape", pairs(f{1e30}, f{1e-30})), 1e-6)
	assert.InEpsilon(t, 3e38, scoreOf(t, "mphe", pairs(f{3e38}, f{0})), 1e-6)
	assert.InEpsilon(t, 1e-30, scoreOf(t, "rmse", pairs(f{1e-30}, f{0}, 1e-30)), 1e-6)
}

func TestAPerfectFitIsPositiveZero(t *testing.T) {
	for _, spec := range []string{"logloss", "mae", "gamma-deviance"} {
		assert.Zero(t, math.Float64bits(scoreOf(t, spec, pairs([]float64{1}, []float64{1}, -1))), spec)
	}
}

func TestAnIntervalThatIsOpenOnBothSidesCostsNothing(t *testing.T) {
	data := wide{Predictions: []float64{2}, LabelLower: []float64{0}, LabelUpper: []float64{math.Inf(1)}}
	for _, distribution := range []string{"normal", "logistic", "extreme"} {
		m := newMetric(t, "aft-nloglik", metric.Params{"aft_loss_distribution": distribution})
		assert.Equal(t, []float64{0}, resultsOf(t, filled(t, []*metric.Metric{m}, data)), distribution)
	}
}

func TestMetricsAskedForTogetherKeepTheirBits(t *testing.T) {
	specs := []string{"rmse", "f1", "logloss", "r2", "auc", "recall@0.3", "error", "precision", "rmse"}
	data := sample.Data[float32](newMetric(t, "error", nil), 5000, true, 1)
	together, err := metric.ScoreAll(t.Context(), cpu.Default(), mustList(specs...), data)
	require.NoError(t, err)
	for i, spec := range specs {
		assert.Equal(t, scoreOf(t, spec, data), together[i], spec)
	}
}

func TestScoringAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector empties pools")
	}
	for _, m := range sample.Metrics() {
		for _, rows := range []int{7, 100, 5000} {
			if data := sample.Data[float32](m, rows, true, 1); m.Info().Additive {
				assert.Zero(t, testing.AllocsPerRun(20, func() { _, _ = metric.Score(t.Context(), cpu.Default(), m, data) }), "%s, %d rows", m, rows)
			}
		}
	}
}

func TestGoroutinesMayShareAMetric(t *testing.T) {
	for _, m := range sample.Metrics() {
		data := sample.Data[float64](m, 300, true, 1)
		want := resultsOf(t, filled(t, []*metric.Metric{m}, data))[0]
		var all sync.WaitGroup
		for range 64 {
			all.Go(func() {
				got, err := metric.Score(t.Context(), cpu.Default(), m, data)
				assert.Equal(t, []any{want, nil}, []any{got, err}, m)
			})
		}
		all.Wait()
	}
}

func TestAContextThatHasEndedStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := metric.Score(ctx, cpu.Default(), newMetric(t, "mae", nil), pairs([]float32{1}, []float32{1}))
	assert.ErrorIs(t, err, context.Canceled)
}
