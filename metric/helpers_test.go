package metric_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

type (
	narrow = metric.Data[float32]
	wide   = metric.Data[float64]
)

func pairs[F metric.Float](predictions, labels []F, weights ...F) metric.Data[F] {
	return metric.Data[F]{Predictions: predictions, Labels: labels, Weights: weights}
}

func newMetric(t testing.TB, spec string, params metric.Params) *metric.Metric {
	t.Helper()
	m, err := metric.New(spec, params)
	require.NoError(t, err)
	return m
}

func tryScore[F metric.Float](t testing.TB, spec string, data metric.Data[F]) (float64, error) {
	t.Helper()
	return metric.Score(t.Context(), cpu.Default(), newMetric(t, spec, metric.Params{"quantile_alpha": "[0.1,0.9]"}), data)
}

func scoreOf[F metric.Float](t testing.TB, spec string, data metric.Data[F]) float64 {
	t.Helper()
	value, err := tryScore(t, spec, data)
	require.NoError(t, err)
	return value
}

func filled[F metric.Float](t testing.TB, metrics []*metric.Metric, batches ...metric.Data[F]) *metric.Accumulator[F] {
	t.Helper()
	a := metric.NewAccumulator[F](cpu.Default(), metrics...)
	for _, batch := range batches {
		require.NoError(t, a.Add(batch))
	}
	return a
}

func resultsOf[F metric.Float](t testing.TB, a *metric.Accumulator[F]) []float64 {
	t.Helper()
	results, err := a.Results()
	require.NoError(t, err)
	return results
}
