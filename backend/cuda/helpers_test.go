//go:build cuda

package cuda

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// open returns a back end that must hold no memory but its leases' at the end. Without a GPU it skips
// the test, or fails it on a machine that is meant to have one.
func open(t *testing.T, options Options) *Backend {
	t.Helper()
	b, err := Open(options)
	if err != nil && os.Getenv("XGEVAL_REQUIRE_GPU") == "" {
		t.Skip(err)
	}
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, b.Close()) })
	return b
}

// bytesInUse returns the device memory that is still reachable.
func bytesInUse(t *testing.T, b *Backend) (bytes int) {
	t.Helper()
	require.NoError(t, b.run(func(j *job) {
		j.collect()
		bytes = j.inUse
	}))
	return bytes
}

// many returns a count, or a hundredth of it in the short tests, which are made for the emulator.
func many(count int) int {
	if testing.Short() {
		return ceilDiv(count, 100)
	}
	return count
}

func metrics(t *testing.T, params metric.Params, names ...string) []*metric.Metric {
	t.Helper()
	list, err := metric.NewList(names, params)
	require.NoError(t, err)
	return list
}

func draw[F metric.Float](count int, next func() float64) []F {
	values := make([]F, count)
	for i := range values {
		values[i] = F(next())
	}
	return values
}

// A source draws data for one kind of metric.
type source[F metric.Float] struct{ *rand.Rand }

func newSource[F metric.Float](seed int) source[F] {
	return source[F]{rand.New(rand.NewPCG(uint64(seed), 7))}
}

func (s source[F]) whole(below int) func() float64 {
	return func() float64 { return float64(s.IntN(below)) }
}

// spread has many sizes, so that adding in another order changes the sum.
func (s source[F]) spread() float64 { return math.Exp(3 * s.NormFloat64()) }

func (s source[F]) weights(rows int) []F {
	return draw[F](rows, func() float64 { return s.spread() * float64(min(s.IntN(9), 1)) })
}

func (s source[F]) binary(rows int) metric.Data[F] {
	return metric.Data[F]{Predictions: draw[F](rows, s.Float64), Labels: draw[F](rows, s.whole(2))}
}

func (s source[F]) soft(rows int) metric.Data[F] {
	return metric.Data[F]{Predictions: draw[F](rows, s.Float64), Labels: draw[F](rows, s.Float64)}
}

func (s source[F]) positive(rows int) metric.Data[F] {
	return metric.Data[F]{Predictions: draw[F](rows, s.spread), Labels: draw[F](rows, s.spread)}
}

func (s source[F]) threeTargets(rows int) metric.Data[F] {
	data := s.binary(3 * rows)
	data.Targets = 3
	return data
}

func (s source[F]) twoAlphas(rows int) metric.Data[F] {
	return metric.Data[F]{Predictions: draw[F](rows*2*3, s.spread), Labels: draw[F](rows*3, s.spread), Targets: 3}
}

func (s source[F]) classes(rows int) metric.Data[F] {
	const classes = 5
	data := metric.Data[F]{Labels: draw[F](rows, s.whole(classes))}
	for range rows {
		left := 1.0
		for range classes - 1 {
			share := left * s.Float64() / 2
			data.Predictions, left = append(data.Predictions, F(share)), left-share
		}
		data.Predictions = append(data.Predictions, F(left))
	}
	return data
}

func (s source[F]) bounds(rows int) metric.Data[F] {
	data := metric.Data[F]{Predictions: draw[F](rows, s.NormFloat64), LabelLower: draw[F](rows, s.spread)}
	for _, lower := range data.LabelLower {
		data.LabelUpper = append(data.LabelUpper, lower*F([]float64{1, 2, math.Inf(1)}[s.IntN(3)]))
	}
	return data
}

// requireAsOnCPU requires the CPU's values or its error, both from host slices and from resident rows.
func requireAsOnCPU[F metric.Float](t *testing.T, b *Backend, list []*metric.Metric, data metric.Data[F]) {
	t.Helper()
	want, wantErr := metric.ScoreAll(t.Context(), cpu.Default(), list, data)
	got, err := metric.ScoreAll(t.Context(), b, list, data)
	require.Equal(t, wantErr, err)
	require.Equal(t, want, got, "%v of %d predictions on the host", list, len(data.Predictions))

	batch, err := Upload(b, data)
	require.NoError(t, err)
	got, err = batch.Score(t.Context(), list...)
	require.Equal(t, wantErr, err)
	require.Equal(t, want, got, "%v of %d resident predictions", list, len(data.Predictions))
	require.NoError(t, batch.Close())
}

func parse(t *testing.T, forest *randomforest.Forest) *model.Model {
	t.Helper()
	m, err := model.Parse(forest.JSON())
	require.NoError(t, err)
	return m
}

func predictor(t *testing.T, m *model.Model, b predict.Backend) *predict.Predictor {
	t.Helper()
	p, err := predict.New(m, b, predict.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	return p
}

// requireSame is require.Equal for slices too long to print.
func requireSame[T comparable](t *testing.T, want, got []T) {
	t.Helper()
	require.Equal(t, len(want), len(got)) //nolint:testifylint // require.Len would print them
	for i := range want {
		if want[i] != got[i] {
			require.Equal(t, want[i], got[i], "at %d of %d", i, len(want))
		}
	}
}
