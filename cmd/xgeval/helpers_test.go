package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/model"
)

const examples = "../../examples/data/"

type outcome struct {
	t              *testing.T
	code           int
	stdout, stderr string
}

// pipe runs the command with text on standard input.
func pipe(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	code := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{t, code, stdout.String(), stderr.String()}
}

func invoke(t *testing.T, args ...string) outcome { return pipe(t, "", args...) }

func (o outcome) ok() string {
	o.t.Helper()
	require.Zero(o.t, o.code, o.stderr)
	return o.stdout
}

func (o outcome) fails(code int, words ...string) {
	o.t.Helper()
	assert.Equal(o.t, code, o.code, o.stderr)
	assert.Empty(o.t, o.stdout)
	for _, text := range words {
		assert.Contains(o.t, o.stderr, text)
	}
}

type printed struct {
	Rows    int
	Backend string
	Metrics map[string]float64
	Rounds  rounds
	ByRound map[string][]float64 `json:"by_round"`
}

func (o outcome) report() (p printed) {
	o.t.Helper()
	require.NoError(o.t, json.Unmarshal([]byte(o.ok()), &p))
	return p
}

func (o outcome) table() [][]string {
	o.t.Helper()
	return parseCSV(o.t, o.ok())
}

// numbers returns the cells below the header, row-major.
func (o outcome) numbers() (values []float32) {
	o.t.Helper()
	for _, row := range o.table()[1:] {
		for _, cell := range row {
			value, err := strconv.ParseFloat(cell, 32)
			require.NoError(o.t, err)
			values = append(values, float32(value))
		}
	}
	return values
}

func parseCSV(t *testing.T, text string) [][]string {
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	return rows
}

func formatCSV(t *testing.T, rows [][]string) string {
	var text strings.Builder
	require.NoError(t, csv.NewWriter(&text).WriteAll(rows))
	return text.String()
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// stumps returns a model file in which feature i adds 10^i if it is at least 0.1, and 5·10^i if it is missing.
func stumps(t *testing.T, spec model.Spec) string {
	spec.BaseScore = []float32{0}
	for i, worth := 0, float32(1); i < spec.Features; i, worth = i+1, 10*worth {
		spec.Trees = append(spec.Trees, model.TreeSpec{Nodes: []model.Node{
			model.Split(i, 0.1, 1, 2, false), model.Leaf(0), model.Split(i, 1e30, 3, 4, false), model.Leaf(worth), model.Leaf(5 * worth),
		}})
	}
	return save(t, spec)
}

func save(t *testing.T, spec model.Spec) string {
	m, err := model.New(spec)
	require.NoError(t, err)
	file, err := m.MarshalBinary()
	require.NoError(t, err)
	return write(t, "model.ubj", string(file))
}
