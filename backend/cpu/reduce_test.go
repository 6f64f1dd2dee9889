package cpu_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
)

// threadedRows is enough for several threads, and not a whole number of blocks.
const threadedRows = 800_003

func TestThreadsChangeNoBit(t *testing.T) {
	for _, name := range []string{"rmse", "r2", "logloss", "mlogloss"} {
		m, err := metric.New(name, nil)
		require.NoError(t, err)
		data := sample.Data[float32](m, threadedRows, name != "rmse", 1)
		var results []float64
		for _, threads := range []int{1, 2, 7} {
			backend, err := cpu.New(cpu.Options{Threads: threads})
			require.NoError(t, err)
			a := metric.NewAccumulator[float32](backend, m)
			require.NoError(t, a.Add(data.Slice(0, 5*threads)))
			require.NoError(t, a.Add(data.Slice(5*threads, threadedRows)))
			value, err := a.Result(0)
			require.NoError(t, err)
			results = append(results, value)
		}
		assert.Equal(t, []float64{results[0], results[0]}, results[1:], name)
		if testing.Short() {
			break
		}
	}
}

func TestThreadsReportTheFirstBadRow(t *testing.T) {
	m, err := metric.New("mae", nil)
	require.NoError(t, err)
	data := metric.Data[float64]{Predictions: make([]float64, threadedRows), Labels: make([]float64, threadedRows)}
	data.Predictions[700_000], data.Labels[300_000] = math.NaN(), math.Inf(1)
	backend, err := cpu.New(cpu.Options{Threads: 4})
	require.NoError(t, err)
	_, err = metric.Score(t.Context(), backend, m, data)
	assert.ErrorContains(t, err, "row 300000: label +Inf")
}

func TestAMissingInstructionSetIsAnError(t *testing.T) {
	_, err := cpu.New(cpu.Options{ISA: "altivec"})
	assert.ErrorContains(t, err, "portable")
}
