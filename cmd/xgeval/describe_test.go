package main

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/metric/formula"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

func TestHelpHasExamples(t *testing.T) {
	for _, command := range rootCommand().Commands() {
		assert.Contains(t, invoke(t, command.Name(), "--help").ok(), "Examples:\n  xgeval "+command.Name())
	}
	invoke(t, "scor").fails(2, "score")
}

func TestInspect(t *testing.T) {
	assert.Contains(t, invoke(t, "inspect", examples+"wine.json").ok(), "malic_acid")
	var summary model.Summary
	require.NoError(t, json.Unmarshal([]byte(invoke(t, "inspect", examples+"wine.json", "--json").ok()), &summary))
	assert.Equal(t, "multi:softprob", summary.Objective)
	invoke(t, "inspect", write(t, "model.pkl", "\x80\x04\x95")).fails(1, "model.pkl", "pickle")
}

func TestMetricsListsEveryOne(t *testing.T) {
	text := invoke(t, "metrics").ok()
	var listed []listedMetric
	require.NoError(t, json.Unmarshal([]byte(invoke(t, "metrics", "--json").ok()), &listed))
	for i, info := range metric.List() {
		assert.Contains(t, text, "\n"+info.Usage+" ")
		assert.Equal(t, info.Name, listed[i].Name)
	}
}

func TestBackends(t *testing.T) {
	args := []string{"eval", examples + "wine.json", examples + "wine.csv", "--json", "--metric", "mlogloss,auc", "--backend"}
	want := invoke(t, append(args, "cpu")...).report()
	if o := invoke(t, append(args, "cuda")...); o.code != 0 {
		o.fails(1, "cuda", "unavailable")
	} else {
		assert.Equal(t, "cuda", o.report().Backend)
	}
	if !testing.Short() {
		want.Backend = "wasm"
		assert.Equal(t, want, invoke(t, append(args, "wasm")...).report())
	}
}

// planted computes the squared error where the absolute error is asked for.
type planted struct{ predict.Backend }

func (p planted) Name() string { return "planted" }

func (p planted) Reduce32(r *metric.Reduction, data metric.Data[float32]) error {
	asked := r.Terms
	defer func() { r.Terms = asked }()
	r.Terms = slices.Clone(asked)
	for i, term := range asked {
		if term.Loss == formula.LossAbsoluteError {
			r.Terms[i].Loss = formula.LossSquaredError
		}
	}
	return p.Backend.Reduce32(r, data)
}

func TestConformFailsAWrongFormula(t *testing.T) {
	if testing.Short() {
		t.Skip("package conformance runs the suite")
	}
	var stdout, stderr bytes.Buffer
	command := &cobra.Command{}
	command.SetContext(t.Context())
	command.SetOut(&stdout)
	command.SetErr(&stderr)
	require.ErrorContains(t, conform(command, []predict.Backend{cpu.Default(), planted{cpu.Default()}}), "checks failed")
	assert.Regexp(t, `\ndocumented vectors +\d+ passed +\d+ of \d+ FAILED\n`, stdout.String())
	assert.Regexp(t, `^planted, documented vectors: .*mae`, stderr.String())
	assert.NotContains(t, stderr.String(), "\ncpu")
}
