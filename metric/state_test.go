package metric_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
)

func savedState[F metric.Float](t testing.TB, a *metric.Accumulator[F]) []byte {
	t.Helper()
	state, err := a.MarshalBinary()
	require.NoError(t, err)
	return state
}

func withChecksum(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func TestSavingMidwayChangesNoBit(t *testing.T) {
	for _, m := range sample.Metrics() {
		data, only := sample.Data[float32](m, 3000, true, 1), []*metric.Metric{m}
		for _, cut := range []int{0, 1500} {
			a, err := metric.Restore[float32](cpu.Default(), savedState(t, filled(t, only, data.Slice(0, cut))))
			require.NoError(t, err)
			require.NoError(t, a.Add(data.Slice(cut, 3000)))
			assert.Equal(t, resultsOf(t, filled(t, only, data)), resultsOf(t, a), m)
		}
	}
}

// The file holds 300 copies of these rows, with quantile_alpha=0.25. It must never be written again.
func TestVersion1StillOpens(t *testing.T) {
	rows := pairs([]float32{0.25, 0.75, 0.75, 0.5}, []float32{0, 1, 0, 1}, 1, 2, 1, 4)
	state, err := os.ReadFile("testdata/additive-v1.state")
	require.NoError(t, err)
	a, err := metric.Restore[float32](cpu.Default(), state)
	require.NoError(t, err)
	require.NoError(t, a.Add(rows))
	assert.EqualValues(t, 1204, a.Rows())
	const mae, quantile, r2, f1 = 3.5 / 8, 1.375 / 8, 1 - 1.75/1.5, 4.0 / 9
	assert.InDeltaSlice(t, []float64{mae, quantile, r2, f1}, resultsOf(t, a), 1e-15)
}

func TestDamagedStatesAreRefused(t *testing.T) {
	metrics := mustList("mae", "r2", "f1")
	state := savedState(t, filled(t, metrics, sample.Data[float32](metrics[2], 50, true, 1)))
	refused := func(state []byte) error {
		_, err := metric.Restore[float32](cpu.Default(), state)
		require.ErrorIs(t, err, metric.ErrState)
		return err
	}
	for at := range len(state) - crc32.Size {
		flipped := slices.Clone(state)
		flipped[at] ^= 1
		require.Error(t, refused(flipped))
		require.Error(t, refused(withChecksum(state[:at])))
	}
	later := bytes.Replace(state[:len(state)-crc32.Size], []byte("xgeval\x01"), []byte("xgeval\x02"), 1)
	require.ErrorContains(t, refused(withChecksum(later)), "upgrade")
	require.ErrorContains(t, refused(savedState(t, filled[float64](t, metrics))), "float64")
}
