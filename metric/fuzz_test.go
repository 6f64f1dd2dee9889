package metric_test

import (
	"hash/crc32"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
)

// requireUsable checks that an accumulator takes more rows or refuses them, and never answers NaN or infinity.
func requireUsable(t *testing.T, a *metric.Accumulator[float32]) {
	for i, m := range a.Metrics() {
		if i < 4 {
			_ = a.Add(sample.Data[float32](m, 20, true, 1))
		}
		value, _ := a.Result(i)
		require.LessOrEqual(t, math.Abs(value), math.MaxFloat64)
	}
}

func FuzzNamesAndParameters(f *testing.F) {
	for _, m := range sample.Metrics() {
		config, err := m.MarshalJSON()
		require.NoError(f, err)
		f.Add(m.Spec(), "huber_slope", "1", config)
		for key, value := range m.Params() {
			f.Add(m.Spec(), key, value, config)
		}
	}
	f.Fuzz(func(t *testing.T, spec, key, value string, config []byte) {
		check := func(m *metric.Metric, err error) {
			if err != nil {
				require.ErrorIs(t, err, metric.ErrConfig)
				return
			}
			saved, err := m.MarshalJSON()
			require.NoError(t, err)
			again, err := metric.FromJSON(saved)
			require.NoError(t, err)
			require.Equal(t, m.Config(), again.Config())
			requireUsable(t, metric.NewAccumulator[float32](cpu.Default(), m))
		}
		check(metric.New(spec, metric.Params{key: value}))
		check(metric.FromJSON(config))
	})
}

func FuzzSavedStates(f *testing.F) {
	for _, m := range sample.Metrics() {
		state := savedState(f, filled(f, []*metric.Metric{m}, sample.Data[float32](m, 14, true, 1)))
		f.Add(state[:len(state)-crc32.Size])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		a, err := metric.Restore[float32](cpu.Default(), withChecksum(body))
		if err != nil {
			require.ErrorIs(t, err, metric.ErrState)
			return
		}
		twin, err := metric.Restore[float32](cpu.Default(), savedState(t, a))
		require.NoError(t, err)
		_ = a.Merge(twin)
		requireUsable(t, a)
	})
}
