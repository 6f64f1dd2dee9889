package model

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"math"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// archive holds files that XGBoost wrote.
type archive func() (*zip.ReadCloser, error)

func openOnce(path string) archive {
	return sync.OnceValues(func() (*zip.ReadCloser, error) { return zip.OpenReader(path) })
}

func (a archive) read(t testing.TB, path string) []byte {
	files, err := a()
	require.NoError(t, err)
	content, err := fs.ReadFile(files, path)
	require.NoError(t, err)
	return content
}

var (
	stored  = openOnce("../conformance/data/models.zip").read
	unusual = openOnce("testdata/unusual.zip")
)

func parse(t testing.TB, file []byte) *Model {
	t.Helper()
	m, err := Parse(file)
	require.NoError(t, err)
	return m
}

// reference is what XGBoost says of a stored model.
type reference struct {
	Name, Error, Objective, Booster  string
	Version                          string `json:"xgboost_version"`
	Files                            []string
	Features, Outputs, Rounds, Trees int
	Depth                            int
	Intercept                        []float32
	InterceptExact                   bool `json:"intercept_correctly_rounded"`
	Leaf                             [][]int
	BaseMargin                       struct{ Input, Margin []float32 } `json:"base_margin"`
	Named                            struct {
		Quirk      string
		Categories map[string][]json.RawMessage
	}
	Metrics []struct {
		Metric string
		Params map[string]string
	}
}

func references(t testing.TB) []reference {
	var index struct{ Models []reference }
	require.NoError(t, json.Unmarshal(stored(t, "index.json"), &index))
	require.Len(t, index.Models, 118)
	for i, entry := range index.Models {
		require.NoError(t, json.Unmarshal(stored(t, entry.Name+"/expected.json"), &index.Models[i]))
	}
	return index.Models
}

// eachModel runs check on every loadable reference file.
func eachModel(t *testing.T, check func(*testing.T, reference, *Model)) {
	for _, want := range references(t) {
		for _, file := range want.Files {
			if path := want.Name + "/" + file; want.Error == "" {
				t.Run(path, func(t *testing.T) { check(t, want, parse(t, stored(t, path))) })
			}
		}
	}
}

func (r reference) rows(t *testing.T) (rows [][]float32) {
	for _, line := range strings.Split(strings.TrimSpace(string(stored(t, r.Name+"/data.csv"))), "\n")[1:] {
		rows = append(rows, parseRow(strings.Split(line, ",")[:r.Features]))
	}
	return rows
}

func parseRow(cells []string) (row []float32) {
	for _, cell := range cells {
		value, err := strconv.ParseFloat(cell, 32)
		if err != nil {
			value = math.NaN()
		}
		row = append(row, float32(value))
	}
	return row
}

// addMargins adds the model's default rounds, or its linear terms, to one row's margins.
func addMargins(m *Model, row, margins []float32) {
	for i := range m.RoundStart(m.DefaultRounds()) {
		tree := m.Tree(i)
		leaf := tree.Node(tree.Walk(row))
		for k := range tree.Width() {
			margins[tree.Output()+k] += tree.Value(leaf, k)
		}
	}
	if weights, outputs := m.LinearWeights(), m.NumOutputs(); weights != nil {
		for k := range margins {
			margins[k] += weights[len(row)*outputs+k]
			for feature, value := range row {
				if !math.IsNaN(float64(value)) {
					margins[k] += float32(value * weights[feature*outputs+k])
				}
			}
		}
	}
}

func TestReferenceModelsAreDescribedAsXGBoostDoes(t *testing.T) {
	eachModel(t, func(t *testing.T, want reference, m *Model) {
		s := m.Summary()
		assert.Equal(t,
			[]any{want.Version, want.Booster, strings.Replace(want.Objective, "reg:linear", "reg:squarederror", 1)},
			[]any{s.Version, string(s.Booster), s.Objective})
		assert.Equal(t,
			[]int{want.Features, want.Outputs, want.Rounds, want.Trees, want.Depth},
			[]int{s.NumFeatures, s.Outputs, s.Rounds, s.Trees, s.Depth})
		assert.Equal(t, want.Metrics[0].Metric, s.DefaultMetric)
		for name, value := range want.Metrics[0].Params {
			if name != "cutoff" {
				assert.Equal(t, value, s.MetricParams[name])
			}
		}
		for output, intercept := range want.Intercept {
			if m.Booster() == GBLinear {
				intercept = want.Intercept[0]
			}
			if want.InterceptExact {
				assert.Equal(t, intercept, m.Intercept(output))
			} else {
				assert.InEpsilon(t, intercept, m.Intercept(output), 2e-7)
			}
		}
	})
}

func TestReferenceModelsGiveXGBoostsLeavesAndMargins(t *testing.T) {
	eachModel(t, func(t *testing.T, want reference, m *Model) {
		rows := want.rows(t)
		for i, leaves := range want.Leaf {
			for tree, leaf := range leaves {
				require.Equal(t, leaf, m.Tree(tree).Walk(rows[i]))
			}
		}
		margins := append([]float32(nil), want.BaseMargin.Input...)
		for i, row := range rows {
			addMargins(m, row, margins[i*want.Outputs:][:want.Outputs])
		}
		if m.Version().before(1, 4, 0) { // these add the starting margin last
			assert.InDeltaSlice(t, want.BaseMargin.Margin, margins, 1e-4)
		} else {
			assert.Equal(t, want.BaseMargin.Margin, margins)
		}
	})
}

func TestReferenceModelsNameTheirCategories(t *testing.T) {
	eachModel(t, func(t *testing.T, want reference, m *Model) {
		for feature, name := range m.FeatureNames() {
			categories, names := m.Categories(feature), want.Named.Categories[name]
			require.Equal(t, names == nil, categories == nil, name)
			for code, raw := range names {
				text := string(raw)
				isText := json.Unmarshal(raw, &text) == nil
				garbled := isText && want.Named.Quirk != ""
				found, ok := categories.Code(text)
				assert.Equal(t, []bool{!isText, garbled, !garbled}, []bool{categories.Numeric(), categories.Damaged(), ok})
				if ok {
					assert.Equal(t, code, found)
				}
			}
		}
	})
}

func assertRoundTrip(t *testing.T, m *Model) {
	file, err := m.MarshalBinary()
	require.NoError(t, err)
	assert.Equal(t, m, parse(t, file))
}

func TestMarshalBinaryRoundTrips(t *testing.T) {
	eachModel(t, func(t *testing.T, _ reference, m *Model) { assertRoundTrip(t, m) })
}

func TestBothEncodingsGiveTheSameModel(t *testing.T) {
	for _, r := range references(t) {
		if len(r.Files) == 2 {
			assert.Equal(t, parse(t, stored(t, r.Name+"/model.json")), parse(t, stored(t, r.Name+"/model.ubj")), r.Name)
		}
	}
}
