//go:build cuda

package cuda

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/curve"
	"github.com/xgeval/xgeval/metric"
)

var areaNames = []string{"auc", "aucpr", "average-precision"}

func TestAreasHaveTheBitsOfTheCPU(t *testing.T) {
	bothWidths(t, testAreas[float32], testAreas[float64])
}

func testAreas[F metric.Float](t *testing.T) {
	b, list := open(t, Options{}), metrics(t, nil, areaNames...)
	scored := func(next func(source[F]) float64) func(source[F], int) metric.Data[F] {
		return func(s source[F], rows int) metric.Data[F] {
			data := s.binary(rows)
			data.Predictions = draw[F](rows, func() float64 { return next(s) })
			return data
		}
	}
	sizes := []int{4097, 1, 2, 50, 1919, 1920, 1921, 4095, 4096, 61_440, 400_003}
	if testing.Short() {
		sizes = sizes[:1]
	}
	extremes := []float64{math.Inf(-1), -1, math.Copysign(0, -1), 0, 1e-45, 1, math.Inf(1)}
	for name, drawData := range map[string]func(source[F], int) metric.Data[F]{
		"probabilities": source[F].binary,
		"soft labels":   source[F].soft,
		"classes":       source[F].classes,
		"targets":       source[F].threeTargets,
		"margins":       scored(source[F].NormFloat64),
		"ties":          scored(func(s source[F]) float64 { return float64(s.IntN(300)) }),
		"one score":     scored(func(source[F]) float64 { return 0.5 }),
		"extremes":      scored(func(s source[F]) float64 { return extremes[s.IntN(len(extremes))] }),
	} {
		t.Run(name, func(t *testing.T) {
			for _, rows := range sizes {
				s := newSource[F](rows)
				data := drawData(s, rows)
				requireAsOnCPU(t, b, list, data)
				data.Weights = s.weights(rows)
				requireAsOnCPU(t, b, list, data)
			}
			requireSortedOnDevice(t, b, drawData(newSource[F](0), 100))
		})
	}
	requireAsOnCPU(t, b, list, newSource[F](0).binary(many(9_000_000))) // several tiles for each block
	require.Zero(t, bytesInUse(t, b))
}

// requireSortedOnDevice guards against a broken kernel that passes by leaving the work to the host.
func requireSortedOnDevice[F metric.Float](t *testing.T, b *Backend, data metric.Data[F]) {
	t.Helper()
	batch, err := Upload(b, data)
	require.NoError(t, err)
	kept, ok, err := batch.Keep()
	require.NoError(t, err)
	require.True(t, ok)
	require.NoError(t, batch.Close())
	_, ok, err = areas(b, []metric.Data[F]{data}, []metric.Batch[F]{kept}, curve.Want{})
	require.NoError(t, err)
	require.True(t, ok)
}

func TestAreasJoinBatchesWhereverTheyAre(t *testing.T) {
	b, other, s := open(t, Options{}), open(t, Options{}), newSource[float32](1)
	list := metrics(t, nil, areaNames...)
	onGPU, onCPU := metric.NewAccumulator[float32](b, list...), metric.NewAccumulator[float32](cpu.Default(), list...)
	for i, home := range []*Backend{b, nil, nil, b, b, nil, other, b} {
		data := s.binary(1 + s.IntN(many(50_000)))
		if i == 4 {
			data = s.soft(700)
		}
		if i%2 == 1 {
			data.Weights = s.weights(len(data.Labels))
		}
		require.NoError(t, onCPU.Add(data))
		if home == nil {
			require.NoError(t, onGPU.Add(data))
		} else {
			batch, err := Upload(home, data)
			require.NoError(t, err)
			require.NoError(t, onGPU.AddBatch(t.Context(), batch))
			require.NoError(t, batch.Close())
		}
		want, err := onCPU.Results()
		require.NoError(t, err)
		got, err := onGPU.Results()
		require.NoError(t, err)
		require.Equal(t, want, got, "after batch %d", i)
	}
}

func TestAreasWithWeightsTooFarApartForTheGrid(t *testing.T) {
	data := newSource[float64](1).binary(5000)
	for _, label := range data.Labels {
		data.Weights = append(data.Weights, math.Pow(1e-100, label))
	}
	requireAsOnCPU(t, open(t, Options{}), metrics(t, nil, areaNames...), data)
}
