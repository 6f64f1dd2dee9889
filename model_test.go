package xgeval_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval"
	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

func exampleFile(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile("examples/data/" + name)
	require.NoError(t, err)
	return content
}

// exampleRows returns a whole example table, which has the label among its columns, and that label.
func exampleRows(t *testing.T, name string) (xgeval.Features, xgeval.Data[float32]) {
	t.Helper()
	table, err := csv.NewReader(bytes.NewReader(exampleFile(t, name+".csv"))).ReadAll()
	require.NoError(t, err)
	var values []float64
	var truth xgeval.Data[float32]
	for _, row := range table[1:] {
		for _, cell := range row {
			value, err := strconv.ParseFloat(cell, 64)
			require.NoError(t, err)
			values = append(values, value)
		}
		truth.Labels = append(truth.Labels, float32(values[len(values)-1]))
	}
	return xgeval.Dense(values, len(table[0])).WithNames(table[0]...), truth
}

func TestEvaluationGivesTheTrainingLog(t *testing.T) {
	var logs map[string]map[string][]float64
	require.NoError(t, json.Unmarshal(exampleFile(t, "training_log.json"), &logs))
	require.Len(t, logs, 3)
	for name, log := range logs {
		m, err := xgeval.ReadModel(iotest.HalfReader(bytes.NewReader(exampleFile(t, name+".json"))))
		require.NoError(t, err)
		x, truth := exampleRows(t, name)
		metrics := slices.Collect(maps.Keys(log))
		curves, err := m.LearningCurve(x, truth, metrics...)
		require.NoError(t, err)
		last, err := xgeval.Evaluate(t.Context(), m, x, truth, xgeval.EvalOptions{Metrics: metrics})
		require.NoError(t, err)
		for metric, want := range log {
			assert.InEpsilonSlice(t, want, curves[metric], 1e-6, "%s of %s", metric, name)
			assert.Equal(t, curves[metric][len(want)-1], last[metric])
		}
	}
}

func TestModelOptionsTakeEffect(t *testing.T) {
	file := exampleFile(t, "diabetes.json")
	backend, err := cpu.New(cpu.Options{Threads: 1})
	require.NoError(t, err)
	m, err := xgeval.ParseModel(file, xgeval.ModelOptions{Missing: new(float32(-1)), Range: predict.Rounds(2, 9), CacheBytes: 1, Backend: backend})
	require.NoError(t, err)
	assert.Same(t, backend, m.Backend())
	assert.Equal(t, 7, m.Trees())

	marked := xgeval.Dense(slices.Repeat([]float32{-1}, 10), 10)
	got, err := m.Predict(marked)
	require.NoError(t, err)
	want, err := m.Predict(xgeval.CSR([]int{0, 0}, []int{}, []float32{}, 10))
	require.NoError(t, err)
	assert.Equal(t, want, got)
	_, err = m.Cache(marked)
	require.ErrorIs(t, err, metric.ErrConfig)
}

func TestModelsThatDoNotLoad(t *testing.T) {
	_, err := xgeval.LoadModel("examples/data/absent.json")
	require.ErrorIs(t, err, fs.ErrNotExist)
	_, err = xgeval.LoadModel("examples/data/wine.csv")
	require.ErrorIs(t, err, model.ErrFormat)
	_, err = xgeval.LoadModel("examples/data/wine.json", xgeval.ModelOptions{}, xgeval.ModelOptions{})
	require.ErrorIs(t, err, metric.ErrConfig)
}
