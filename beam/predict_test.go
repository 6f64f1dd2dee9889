package xgbeam_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	xgbeam "github.com/xgeval/xgeval/beam"
	"github.com/xgeval/xgeval/predict"
)

const examples = "../examples/data/"

func readExample(t *testing.T, name string) []byte {
	content, err := os.ReadFile(examples + name)
	require.NoError(t, err)
	return content
}

// exampleRows returns one element for each row of a data set whose last column is the label.
func exampleRows(t *testing.T, name string) (batches []xgbeam.Rows) {
	records, err := csv.NewReader(strings.NewReader(string(readExample(t, name+".csv")))).ReadAll()
	require.NoError(t, err)
	for i, record := range records[1:] {
		rows := xgbeam.Rows{Position: int64(i)}
		for _, cell := range record {
			value, err := strconv.ParseFloat(cell, 64)
			require.NoError(t, err)
			rows.Features, rows.Labels = append(rows.Features, float32(value)), []float64{value}
		}
		rows.Features = rows.Features[:len(record)-1]
		batches = append(batches, rows)
	}
	return batches
}

func evaluating(m *xgbeam.Model, metrics ...string) transform {
	return func(s beam.Scope, rows beam.PCollection) (beam.PCollection, error) {
		return xgbeam.Evaluate(s, m, xgbeam.Options{Metrics: metrics}, rows)
	}
}

func loadModel(t *testing.T, path string, o xgbeam.ModelOptions) *xgbeam.Model {
	m, err := xgbeam.LoadModel(t.Context(), path, o)
	require.NoError(t, err)
	return m
}

func trainingLogs(t *testing.T) (logs map[string]map[string][]float64) {
	require.NoError(t, json.Unmarshal(readExample(t, "training_log.json"), &logs))
	return logs
}

func TestEvaluateGivesTheTrainingLog(t *testing.T) {
	for name, log := range trainingLogs(t) {
		var metrics []string
		for metric := range log {
			metrics = append(metrics, metric)
		}
		m := loadModel(t, examples+name+".json", xgbeam.ModelOptions{Iterations: "0:7"})
		got, _, err := run(exampleRows(t, name), evaluating(m, metrics...))
		require.NoError(t, err)
		for metric, curve := range log {
			assert.InDelta(t, curve[6], got.Metrics[metric], 1e-6*curve[6], "%s of %s", metric, name)
		}
	}
}

func TestMarginModelsGetTheSigmoidForProbabilities(t *testing.T) {
	path := filepath.Join(t.TempDir(), "raw.json")
	raw := strings.ReplaceAll(string(readExample(t, "cancer.json")), "binary:logistic", "binary:logitraw")
	require.NoError(t, os.WriteFile(path, []byte(raw), 0o600))
	m, batches := loadModel(t, path, xgbeam.ModelOptions{}), exampleRows(t, "cancer")
	p, err := m.Predictor(t.Context())
	require.NoError(t, err)
	var logloss, mae float64
	for _, row := range batches {
		margin, err := p.PredictRow(nil, row.Features)
		require.NoError(t, err)
		logloss += math.Log1p(math.Exp(float64(margin[0]) * (1 - 2*row.Labels[0])))
		mae += math.Abs(float64(margin[0]) - row.Labels[0])
	}
	got, _, err := run(batches, evaluating(m, "logloss", "mae"))
	require.NoError(t, err)
	assert.InEpsilon(t, logloss/float64(len(batches)), got.Metrics["logloss"], 1e-6)
	assert.InEpsilon(t, mae/float64(len(batches)), got.Metrics["mae"], 1e-6)
}

func TestPredictThenScorePerKey(t *testing.T) {
	m, batches := loadModel(t, examples+"wine.json", xgbeam.ModelOptions{Iterations: "0:3"}), exampleRows(t, "wine")
	keys := make([]string, 2*len(batches))
	for i := range batches {
		keys[i] = "copy"
	}
	got, _, err := runKeyed(keys, append(batches, batches...), func(s beam.Scope, keyed beam.PCollection) (beam.PCollection, error) {
		predicted, err := xgbeam.Predict(s, m, predict.Probability, keyed)
		require.NoError(t, err)
		return xgbeam.ScorePerKey(s, xgbeam.Options{Metrics: []string{"mlogloss"}}, predicted)
	})
	require.NoError(t, err)
	require.Len(t, got, 2)
	for _, result := range got {
		assert.InEpsilon(t, trainingLogs(t)["wine"]["mlogloss"][2], result.Metrics["mlogloss"], 1e-6)
	}
}

func TestWhatDoesNotFitTheModel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	require.NoError(t, os.WriteFile(path, readExample(t, "diabetes.json"), 0o600))
	m := loadModel(t, path, xgbeam.ModelOptions{})

	_, _, err := run([]xgbeam.Rows{{Features: make([]float32, 20), Labels: []float64{1}}}, evaluating(m))
	require.ErrorContains(t, err, "make 2 rows for this model, but 1 rows have labels")

	_, s := beam.NewPipelineWithRoot()
	_, err = xgbeam.Predict(s, m, predict.Class, beam.Create(s, xgbeam.Rows{}))
	require.ErrorContains(t, err, "reg:squarederror")

	m = loadModel(t, path, xgbeam.ModelOptions{Iterations: "all"})
	require.NoError(t, os.WriteFile(path, append(readExample(t, "diabetes.json"), '\n'), 0o600))
	_, _, err = run(exampleRows(t, "diabetes"), evaluating(m))
	require.ErrorContains(t, err, "has changed since the job was submitted")

	_, err = xgbeam.LoadModel(t.Context(), examples+"wine.csv", xgbeam.ModelOptions{})
	require.ErrorContains(t, err, "wine.csv")
}
