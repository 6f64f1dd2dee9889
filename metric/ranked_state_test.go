package metric_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

func savedAndRestored[F metric.Float](t testing.TB, a *metric.Accumulator[F]) *metric.Accumulator[F] {
	state, err := a.MarshalBinary()
	require.NoError(t, err)
	restored, err := metric.Restore[F](cpu.Default(), state)
	require.NoError(t, err)
	return restored
}

// The file holds two groups, labels [0, 0] with scores [0.1, 0.4] and [1, 1] with [0.35, 0.8], and the first row of
// query 7, with label 0 and score +Inf. It must never be written again.
func TestRankedStateOfVersion1StillOpens(t *testing.T) {
	state, err := os.ReadFile("testdata/ranked_v1.state")
	require.NoError(t, err)
	a, err := metric.Restore[float32](cpu.Default(), state)
	require.NoError(t, err)
	require.NoError(t, a.Add(metric.Data[float32]{Predictions: []float32{0.9}, Labels: []float32{1}, Queries: []int64{7}, Weights: []float32{2}}))

	rows := []judged{{0.1, 0, 1}, {0.4, 0, 1}, {0.35, 1, 1}, {0.8, 1, 1}, {math.Inf(1), 0, 2}, {0.9, 1, 2}}
	assert.Equal(t, "[ndcg@2- average-precision]", fmt.Sprint(a.Metrics()))
	assert.InDeltaSlice(t, []float64{(0 + 1 + 2/math.Log2(3)) / 4, bruteStepwise(rows)}, resultsOf(t, a), 1e-15)
}

// FuzzRestoreRanked gives every input a valid checksum, so that it reaches the rows.
func FuzzRestoreRanked(f *testing.F) {
	p, y := []float32{0.5, 2, 0.25, 2}, []float32{0, 1, 1, 0}
	for _, a := range []*metric.Accumulator[float32]{
		accumulateRanked(f, metric.Data[float32]{Predictions: p, Labels: y, Weights: p}, "auc", "aucpr", "ams@0.5"),
		accumulateRanked(f, metric.Data[float32]{Predictions: p, Labels: y}, "cox-nloglik", "map", "ams@0"),
		accumulateRanked(f, metric.Data[float32]{Predictions: p, Labels: y[:2]}, "auc-macro"),
		accumulateRanked(f, metric.Data[float32]{Predictions: p, Labels: y, Targets: 2}, "average-precision"),
		accumulateRanked(f, metric.Data[float32]{Predictions: p, Labels: y, Groups: []int{2, 2}}, "ndcg", "auc", "auc-macro"),
		accumulateRanked(f, metric.Data[float32]{Predictions: p, Labels: y, Queries: []int64{1, 2, 1, 2}}, "ndcg@1", "aucpr", "pre"),
	} {
		require.NoError(f, a.Merge(savedAndRestored(f, a)))
		state, err := a.MarshalBinary()
		require.NoError(f, err)
		f.Add(state[:len(state)-crc32.Size])
	}
	wide, err := accumulateRanked(f, rankedInput{Predictions: []float64{1, 2}, Labels: []float64{0, 0.5}, Weights: []float64{3, 3}}, "auc", "ams@1").MarshalBinary()
	require.NoError(f, err)
	f.Add(wide[:len(wide)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		state := binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
		useRankedState[float32](t, state)
		useRankedState[float64](t, state)
	})
}

// useRankedState requires that a state which opens can be read, saved again and merged.
func useRankedState[F metric.Float](t *testing.T, state []byte) {
	a, err := metric.Restore[F](cpu.Default(), state)
	if err != nil {
		require.ErrorIs(t, err, metric.ErrState)
		return
	}
	again := savedAndRestored(t, a)
	require.Equal(t, fmt.Sprint(a.Results()), fmt.Sprint(again.Results()))
	_, _ = a.Curve(0, 3)
	require.NoError(t, a.Merge(again))
	_, _ = a.Results()
}
