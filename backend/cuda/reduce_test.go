//go:build cuda

package cuda

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

// A family is metrics that take the same kind of data.
type family[F metric.Float] struct {
	draw   func(source[F], int) metric.Data[F]
	params metric.Params
	names  []string
}

func families[F metric.Float]() []family[F] {
	alphas := metric.Params{"quantile_alpha": "[0.1,0.8]", "expectile_alpha": "[0.3,0.6]"}
	return []family[F]{
		{source[F].binary, nil, []string{"logloss", "error", "error@0.7", "brier", "poisson-nloglik"}},
		{source[F].soft, nil, []string{"logloss", "error"}},
		{source[F].positive, nil, []string{
			"rmse", "rmsle", "mae", "mape", "mphe", "poisson-nloglik", "gamma-deviance", "gamma-nloglik", "tweedie-nloglik@1.3", "r2",
		}},
		{source[F].threeTargets, nil, []string{"rmse", "logloss"}},
		{source[F].twoAlphas, alphas, []string{"quantile", "expectile"}},
		{source[F].classes, nil, []string{"merror", "mlogloss"}},
		{source[F].bounds, nil, []string{"aft-nloglik", "interval-regression-accuracy"}},
		{source[F].bounds, metric.Params{"aft_loss_distribution": "logistic"}, []string{"aft-nloglik"}},
		{source[F].bounds, metric.Params{"aft_loss_distribution": "extreme"}, []string{"aft-nloglik"}},
	}
}

func bothWidths(t *testing.T, narrow, wide func(*testing.T)) {
	t.Run("float32", narrow)
	t.Run("float64", wide)
}

// A strictBatch fails if the kernels spoil the sums of good rows, which the host would quietly redo.
type strictBatch[F metric.Float] struct {
	*Batch[F]
	t *testing.T
}

func (b strictBatch[F]) Reduce(r *metric.Reduction) error {
	err := b.Batch.Reduce(r)
	require.True(b.t, r.Finite(), "%v", r.Terms)
	return err
}

func TestSumsHaveTheBitsOfTheCPU(t *testing.T) { bothWidths(t, testSums[float32], testSums[float64]) }

func testSums[F metric.Float](t *testing.T) {
	b := open(t, Options{})
	for _, f := range families[F]() {
		list := metrics(t, f.params, f.names...)
		for _, rows := range []int{1, 2, 15, 16, 17, 341, 1023, 1024, 1025, 2048, 16384, 16385, many(600_001)} {
			s := newSource[F](rows)
			data := f.draw(s, rows)
			requireAsOnCPU(t, b, list, data)
			data.Weights = s.weights(rows)
			requireAsOnCPU(t, b, list, data)
		}
	}
	require.Zero(t, bytesInUse(t, b))
}

func TestBatchSizesChangeNoBit(t *testing.T) {
	bothWidths(t, testBatches[float32], testBatches[float64])
}

func testBatches[F metric.Float](t *testing.T) {
	const rows = 60_000
	b, s := open(t, Options{}), newSource[F](1)
	for _, f := range families[F]() {
		list, data := metrics(t, f.params, f.names...), f.draw(s, rows)
		for _, data.Weights = range [][]F{nil, s.weights(rows)} {
			a := metric.NewAccumulator[F](b, list...)
			for from, to := 0, 0; from < rows; from = to {
				to = min(from+s.IntN(1<<s.IntN(15)), rows)
				batch, err := Upload(b, data.Slice(from, to))
				require.NoError(t, err)
				require.NoError(t, a.AddBatch(t.Context(), strictBatch[F]{batch, t}))
				require.NoError(t, batch.Close())
			}
			got, err := a.Results()
			require.NoError(t, err)
			want, err := metric.ScoreAll(t.Context(), cpu.Default(), list, data)
			require.NoError(t, err)
			require.Equal(t, want, got, "%v", list)
		}
	}
}

// The kernels divide in a quicker way unless an operand is extreme, and must notice when one is.
func TestSumsAtEveryScale(t *testing.T) {
	b, s := open(t, Options{}), newSource[float32](1)
	for exponent := -150; exponent < 100; exponent += 250 / many(250) {
		scaled := func() float64 { return math.Ldexp(1+s.Float64(), exponent) }
		for _, labels := range []func() float64{scaled, s.whole(2), s.Float64} {
			data := metric.Data[float32]{Predictions: draw[float32](2048, scaled), Labels: draw[float32](2048, labels)}
			for _, name := range []string{"rmsle", "mape", "mphe", "logloss", "poisson-nloglik", "gamma-deviance", "gamma-nloglik", "tweedie-nloglik@1.3"} {
				requireAsOnCPU(t, b, metrics(t, nil, name), data)
			}
		}
	}
}

func TestHostSlicesMayExceedDeviceMemory(t *testing.T) {
	const rows = 3_000_001
	b, s := open(t, Options{MemoryLimit: 1 << 20}), newSource[float32](1)
	list, data := metrics(t, nil, "rmse", "logloss"), s.binary(rows)
	data.Weights = s.weights(rows)
	want, err := metric.ScoreAll(t.Context(), cpu.Default(), list, data)
	require.NoError(t, err)
	got, err := metric.ScoreAll(t.Context(), b, list, data)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestBadRowsGetTheErrorsOfTheCPU(t *testing.T) {
	rows, bad := many(50_000), many(33_333)
	b := open(t, Options{})
	for _, name := range []string{"rmse", "logloss", "error", "rmsle", "mape", "brier", "auc", "aucpr"} {
		for _, value := range []float64{math.NaN(), math.Inf(1), -1, 2.3, 0, 3e38} {
			for column := range 3 {
				s := newSource[float32](column)
				data := s.soft(rows)
				data.Weights = s.weights(rows)
				for _, data.Weights[bad] = range []float32{0, 1} {
					(*hostColumns(&data)[column])[bad] = float32(value)
					list := metrics(t, nil, name)
					want, wantErr := metric.ScoreAll(t.Context(), cpu.Default(), list, data)
					batch, err := Upload(b, data)
					require.NoError(t, err)
					got, err := batch.Score(t.Context(), list...)
					require.Equal(t, want, got, "%s with %g in column %d", name, value, column)
					if wantErr != nil {
						require.EqualError(t, err, wantErr.Error())
					}
					require.NoError(t, batch.Close())
				}
			}
		}
	}
}

func TestMetricsThatFinishOnTheHost(t *testing.T) {
	const rows = 3000
	b, s := open(t, Options{}), newSource[float32](1)
	data := s.binary(rows)
	requireAsOnCPU(t, b, metrics(t, nil, "ams@0.15", "f1", "accuracy", "auc"), data)
	data.Groups, data.Weights = []int{1000, 1, 1999}, []float32{1, 2, 3}
	requireAsOnCPU(t, b, metrics(t, nil, "ndcg@10", "map", "pre@5", "auc"), data)
	data.Groups, data.Weights = nil, nil
	for range rows {
		data.Queries = append(data.Queries, s.Int64N(40))
	}
	requireAsOnCPU(t, b, metrics(t, nil, "ndcg@10", "map", "aucpr", "rmse"), data)
}
