package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests write XGBoost's recorded cases as files, and want its answers from the command.

const referenceData = "../../conformance/data/"

func readReference(t *testing.T, name string, into any) {
	require.NoError(t, json.Unmarshal([]byte(read(t, referenceData+name)), into))
}

// A sheet is a file and the flags that name its columns.
type sheet struct {
	rows  [][]string // the header first
	flags []string
}

// addColumns deals row-major values out to as many columns as they fill, and names those with the flag.
func addColumns[T any](s *sheet, flag string, values []T) {
	if len(values) == 0 {
		return
	}
	var names []string
	for i := range len(values) / (len(s.rows) - 1) {
		names = append(names, flag+strconv.Itoa(i))
	}
	s.rows[0] = append(s.rows[0], names...)
	for i, value := range values {
		s.rows[1+i/len(names)] = append(s.rows[1+i/len(names)], fmt.Sprint(value))
	}
	s.flags = append(s.flags, "--"+flag, strings.Join(names, ","))
}

// addTruth takes one weight for each group if there are groups, and else for each row.
func (s *sheet) addTruth(groups []int, weights []any, params map[string]string) {
	var ids []string
	var spread []any
	for group, size := range groups {
		ids = append(ids, slices.Repeat([]string{"query " + strconv.Itoa(group)}, size)...)
		if len(weights) > 0 {
			spread = append(spread, slices.Repeat(weights[group:group+1], size)...)
		}
	}
	if len(groups) == 0 {
		spread, s.flags = weights, append(s.flags, "--one-group")
	}
	addColumns(s, "group", ids)
	addColumns(s, "weight", spread)
	for key, value := range params {
		s.flags = append(s.flags, "--param", key+"="+value)
	}
}

func (s *sheet) run(t *testing.T, args ...string) outcome {
	return pipe(t, formatCSV(t, s.rows), append(args, s.flags...)...)
}

// wantValue takes anything but a number to mean that there must be an error.
func (o outcome) wantValue(name string, want any, tolerance float64) {
	o.t.Helper()
	if value, defined := want.(float64); defined {
		got := o.report().Metrics
		require.Equal(o.t, []string{name}, slices.Collect(maps.Keys(got)))
		assert.InDelta(o.t, value, got[name], tolerance, name)
	} else {
		assert.NotZero(o.t, o.code, "%s: %s", name, o.stdout)
	}
}

func TestXGBoostMetrics(t *testing.T) {
	var recorded, departures struct {
		Cases []struct {
			ID, Metric                   string
			Params                       map[string]string
			Predictions, Labels, Weights []any
			Lower                        []any `json:"label_lower"`
			Upper                        []any `json:"label_upper"`
			Rows                         int
			Groups                       []int
			Expected, Xgeval             any
			Tolerance                    float64
		}
	}
	readReference(t, "metrics.json", &recorded)
	readReference(t, "departures.json", &departures)
	require.NotEmpty(t, recorded.Cases)
	for _, c := range recorded.Cases {
		for _, d := range departures.Cases {
			if d.ID == c.ID {
				c.Expected, c.Tolerance = d.Xgeval, d.Tolerance
			}
		}
		if c.Rows == 0 || len(c.Predictions)%c.Rows != 0 {
			continue // no file has this shape
		}
		t.Run(c.ID, func(t *testing.T) {
			s := &sheet{rows: make([][]string, 1+c.Rows)}
			addColumns(s, "prediction", c.Predictions)
			addColumns(s, "label", c.Labels)
			addColumns(s, "label-lower", c.Lower)
			addColumns(s, "label-upper", c.Upper)
			s.addTruth(c.Groups, c.Weights, c.Params)
			s.run(t, "score", "--float32", "--json", "--metric", c.Metric).wantValue(c.Metric, c.Expected, c.Tolerance)
		})
	}
}

type storedModel struct {
	ExactIntercept bool     `json:"intercept_correctly_rounded"`
	Version        string   `json:"xgboost_version"`
	LabelColumns   []string `json:"label_columns"`

	Margin, Prediction []float32
	Leaf               [][]float32
	Ranges             []struct {
		Begin, End int
		Margin     []float32
	}
	BaseMargin struct{ Input, Margin []float32 } `json:"base_margin"`
	Named      struct {
		File, Quirk string
		Margin      []float32
	}
	Groups  []int
	Weights []any
	Metrics []struct {
		Metric            string
		Params            map[string]string
		Default, Weighted bool
		Expected          any
		Tolerance         float64
	}
}

func TestXGBoostModels(t *testing.T) {
	archive, err := zip.OpenReader(referenceData + "models.zip")
	require.NoError(t, err)
	defer archive.Close()
	var departures []struct {
		Model  string
		Place  int
		Xgeval any
	}
	readReference(t, "model_departures.json", &departures)
	paths, err := fs.Glob(archive, "*/data.csv")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	if testing.Short() {
		paths = paths[:8]
	}
	for _, path := range paths {
		name := strings.TrimSuffix(path, "/data.csv")
		t.Run(name, func(t *testing.T) {
			file := func(base string) string {
				text, err := fs.ReadFile(archive, name+"/"+base)
				require.NoError(t, err)
				return string(text)
			}
			var stored storedModel
			require.NoError(t, json.Unmarshal([]byte(file("expected.json")), &stored))
			for _, d := range departures {
				if d.Model == name {
					stored.Metrics[d.Place].Expected = d.Xgeval
				}
			}
			m := write(t, "model.json", file("model.json"))
			stored.checkPredict(t, m, file)
			stored.checkEval(t, m, file("data.csv"))
		})
	}
}

func (stored storedModel) checkPredict(t *testing.T, m string, file func(string) string) {
	near := func(want, got []float32) {
		require.Len(t, got, len(want))
		for i := range want {
			require.InDelta(t, want[i], got[i], 2e-6*float64(max(1, want[i], -want[i])))
		}
	}
	same := func(want, got []float32) { assert.Equal(t, want, got) }
	if !stored.ExactIntercept || stored.Version < "1.4" {
		same = near
	}
	data := &sheet{parseCSV(t, file("data.csv")), []string{"--category-codes"}}
	near(stored.Prediction, data.run(t, "predict", m, "--iterations", "all").numbers())
	same(stored.Margin, data.run(t, "predict", m, "--iterations", "all", "--output-margin").numbers())
	for _, r := range stored.Ranges {
		same(r.Margin, data.run(t, "predict", m, "--iterations", fmt.Sprintf("%d:%d", r.Begin, r.End), "--output-margin").numbers())
	}
	if leaves := slices.Concat(stored.Leaf...); len(leaves) > 0 {
		assert.Equal(t, leaves, data.run(t, "predict", m, "--iterations", "all", "--leaves").numbers()[:len(leaves)])
	}
	if stored.Named.File != "" && stored.Named.Quirk == "" {
		same(stored.Named.Margin, pipe(t, file(stored.Named.File), "predict", m, "--output-margin").numbers())
	}
	if len(stored.BaseMargin.Input) > 0 {
		addColumns(data, "base-margin", stored.BaseMargin.Input)
		same(stored.BaseMargin.Margin, data.run(t, "predict", m, "--iterations", "all", "--output-margin").numbers())
	}
}

func (stored storedModel) checkEval(t *testing.T, m, data string) {
	for _, want := range stored.Metrics {
		s := &sheet{parseCSV(t, data), []string{"--category-codes", "--iterations", "all", "--json"}}
		var weights []any
		if want.Weighted {
			weights = stored.Weights
		}
		if want.Default {
			want.Params = nil
		} else {
			s.flags = append(s.flags, "--metric", want.Metric)
		}
		s.addTruth(stored.Groups, weights, want.Params)
		s.run(t, "eval", m).wantValue(want.Metric, want.Expected, want.Tolerance)
	}
}
