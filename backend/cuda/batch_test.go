//go:build cuda

package cuda

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"

	"gorgonia.org/cu"
)

// foreign returns a copy of values in device memory that the back end does not own.
func foreign(t *testing.T, b *Backend, values []float32) uintptr {
	t.Helper()
	var address cu.DevicePtr
	require.NoError(t, b.enter(func() (err error) {
		if address, err = cu.MemAlloc(int64(4 * len(values))); err != nil {
			return err
		}
		return cu.MemcpyHtoD(address, unsafe.Pointer(&values[0]), int64(4*len(values)))
	}))
	t.Cleanup(func() { require.NoError(t, b.enter(func() error { return cu.MemFree(address) })) })
	return uintptr(address)
}

func TestWrapScoresTheCallersMemory(t *testing.T) {
	const rows = 10_000
	b, list := open(t, Options{}), metrics(t, nil, "logloss", "auc")
	data := newSource[float32](1).binary(rows + 1)
	predictions, labels := foreign(t, b, data.Predictions), foreign(t, b, data.Labels)
	batch, err := Wrap[float32](b, Pointers{Predictions: predictions + 4, Labels: labels + 4, Rows: rows})
	require.NoError(t, err)
	a := metric.NewAccumulator[float32](b, list...)
	require.NoError(t, a.AddBatch(t.Context(), batch))

	// The accumulator must not see what happens to the memory afterwards, and the batch must.
	require.NoError(t, b.enter(func() error { return cu.MemsetD8(cu.DevicePtr(predictions), 0, 4*(rows+1)) }))
	want, err := metric.ScoreAll(t.Context(), cpu.Default(), list, data.Slice(1, rows+1))
	require.NoError(t, err)
	got, err := a.Results()
	require.NoError(t, err)
	require.Equal(t, want, got)
	got, err = batch.Score(t.Context(), list[1])
	require.NoError(t, err)
	require.Equal(t, []float64{0.5}, got)
}

func TestWrapRefusesBadPointers(t *testing.T) {
	b, onHost := open(t, Options{}), make([]float32, 100)
	good := foreign(t, b, onHost)
	for message, p := range map[string]Pointers{
		"not in the memory of GPU": {Predictions: uintptr(unsafe.Pointer(&onHost[0])), Labels: good, Rows: 10},
		"not aligned":              {Predictions: good, Labels: good + 1, Rows: 10},
		"too few for":              {Predictions: good, Labels: good, Rows: 1 << 40},
		"need the address":         {Predictions: good, Rows: 10},
		"both addresses":           {Predictions: good, LabelLower: good, Rows: 10},
		"counts of rows":           {Predictions: good, Labels: good, Rows: -1},
	} {
		_, err := Wrap[float32](b, p)
		require.ErrorIs(t, err, metric.ErrInput)
		require.ErrorContains(t, err, message)
	}
}

func TestFetchReturnsTheRows(t *testing.T) {
	const rows = 700_000
	b, s := open(t, Options{}), newSource[float64](1)
	data := s.twoAlphas(rows)
	data.Weights = s.weights(rows)
	batch, err := Upload(b, data)
	require.NoError(t, err)
	for _, span := range [][2]int{{0, rows}, {7, 9}, {1, rows - 1}} {
		got, err := batch.Fetch(span[0], span[1])
		require.NoError(t, err)
		want := data.Slice(span[0], span[1])
		for c, column := range hostColumns(&want) {
			requireSame(t, *column, *hostColumns(&got)[c])
		}
	}
	_, err = batch.Fetch(0, rows+1)
	require.ErrorIs(t, err, metric.ErrInput)
}
