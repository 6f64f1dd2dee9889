package metric_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
)

func TestShardsMergeToTheSameBitsInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, m := range sample.Metrics() {
		const shards, rowsEach = 6, 1100
		data, only := sample.Data[float64](m, shards*rowsEach, true, 1), []*metric.Metric{m}
		var results []float64
		for range 3 {
			var left []*metric.Accumulator[float64]
			for _, shard := range random.Perm(shards) {
				a := filled[float64](t, only)
				a.StartAt(int64(shard * rowsEach))
				require.NoError(t, a.Add(data.Slice(shard*rowsEach, (shard+1)*rowsEach)))
				left = append(left, a, filled[float64](t, only))
			}
			for ; len(left) > 1; left = left[1:] {
				require.NoError(t, left[1+random.IntN(len(left)-1)].Merge(left[0]))
			}
			results = append(results, resultsOf(t, left[0])...)
		}
		assert.Equal(t, []float64{results[0], results[0]}, results[1:], m)
		assert.InEpsilon(t, resultsOf(t, filled(t, only, data))[0], results[0], 1e-12, m)
	}
}

func TestARefusedBatchLeavesNoTrace(t *testing.T) {
	metrics := mustList("rmse", "r2", "auc", "f1", "logloss")
	data := sample.Data[float32](metrics[2], 3000, true, 1)
	bad := sample.Data[float32](metrics[2], 2000, true, 2)
	bad.Labels[1999] = 0.5 // only f1 refuses it

	a := filled[float32](t, metrics)
	require.ErrorContains(t, a.Add(bad), "f1: row 1999")
	require.NoError(t, a.Add(data.Slice(0, 1500)))
	require.ErrorContains(t, a.Add(bad), "f1: row 3499")
	resultsOf(t, a)
	require.NoError(t, a.Add(data.Slice(1500, 3000)))
	assert.EqualValues(t, 3000, a.Rows())
	assert.Equal(t, resultsOf(t, filled(t, metrics, data)), resultsOf(t, a))
}

func TestACheckpointUndoesLaterBatches(t *testing.T) {
	metrics := mustList("rmse", "r2", "auc", "f1")
	data := sample.Data[float32](metrics[2], 3000, true, 1)
	a := filled(t, metrics, data.Slice(0, 1500))
	undo := a.Checkpoint()
	require.NoError(t, a.Add(data))
	undo()
	require.NoError(t, a.Add(data.Slice(1500, 3000)))
	assert.Equal(t, resultsOf(t, filled(t, metrics, data)), resultsOf(t, a))
}

func TestBatchesWithoutWeightsWeighOne(t *testing.T) {
	type f = []float64
	a := filled(t, mustList("mae", "accuracy"), pairs(f{1}, f{0}, 3), wide{}, pairs(f{1}, f{1}))
	assert.Equal(t, []float64{0.75, 0.25}, resultsOf(t, a))
	a.Reset()
	require.NoError(t, a.Add(wide{Predictions: f{1, 0}, Labels: f{1, 1}, Targets: 2}))
	assert.Equal(t, []float64{0.5, 0}, resultsOf(t, a))
}

func TestRowsOfWeightZeroAreNotChecked(t *testing.T) {
	for _, m := range sample.Metrics() {
		if data := sample.Data[float32](m, 200, true, 1); len(data.Weights) > 0 && !m.Info().Grouped {
			data.Weights[0] = 0
			want := resultsOf(t, filled(t, []*metric.Metric{m}, data))
			data.Predictions[0] = float32(math.NaN())
			assert.Equal(t, want, resultsOf(t, filled(t, []*metric.Metric{m}, data)), m)
		}
	}
}

func TestUnlikeAccumulatorsDoNotMerge(t *testing.T) {
	type f = []float32
	mphe := newMetric(t, "mphe", nil)
	steeper, err := mphe.With(metric.Params{"huber_slope": "2"})
	require.NoError(t, err)
	a := filled(t, []*metric.Metric{mphe}, pairs(f{1}, f{1}))
	require.ErrorIs(t, a.Merge(filled[float32](t, []*metric.Metric{steeper})), metric.ErrConfig)
	require.ErrorIs(t, a.Merge(filled[float32](t, mustList("mae"))), metric.ErrConfig)
	require.ErrorIs(t, a.Merge(a), metric.ErrConfig)
	twoTargets := narrow{Predictions: f{1, 1}, Labels: f{1, 1}, Targets: 2}
	require.ErrorIs(t, a.Merge(filled(t, []*metric.Metric{mphe}, twoTargets)), metric.ErrInput)
	require.ErrorIs(t, a.Add(twoTargets), metric.ErrInput)
}

func TestAColumnSplitNeedsTheSameRowsOnEveryWorker(t *testing.T) {
	type f = []float32
	mae := mustList("mae")
	whole, err := metric.Combine(metric.ColumnSplit, filled[float32](t, mae), filled(t, mae, pairs(f{3}, f{1})), filled(t, mae, pairs(f{3}, f{1})))
	require.NoError(t, err)
	assert.EqualValues(t, 1, whole.Rows())
	_, err = metric.Combine(metric.ColumnSplit, whole, filled(t, mae, pairs(f{3, 3}, f{1, 1})))
	assert.ErrorIs(t, err, metric.ErrInput)
}
