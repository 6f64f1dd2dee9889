package conformance

import (
	"archive/zip"
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/metric"
)

var (
	//go:embed data/models.zip
	modelArchive string
	//go:embed data/model_departures.json
	modelDepartures string
)

// A storedModel is a model that XGBoost trained, some rows, and its answers for them.
type storedModel struct {
	Name           string
	Files          []string
	Error          string // set if the file is not a model that loads
	Booster        string
	Version        string `json:"xgboost_version"`
	ExactIntercept bool   `json:"intercept_correctly_rounded"`
	Features       int
	LabelColumns   []string `json:"label_columns"`

	Margin, Prediction []float32
	Leaf               [][]int32
	Ranges             []struct {
		Begin, End int
		Margin     []float32
	}
	BaseMargin struct{ Input, Margin []float32 } `json:"base_margin"`
	Named      *struct {
		File, Quirk string
		Margin      []float32
	}
	EarlyStopping *struct {
		Margin      []float32 `json:"sklearn_margin"`
		Probability []float32 `json:"sklearn_probability"`
	} `json:"early_stopping"`

	Groups  []int
	Weights []float32
	Metrics []storedMetric

	archive        fs.FS
	values, labels []float32
}

type storedMetric struct {
	Metric            string
	Params            metric.Params
	Default, Weighted bool
	Expected          any // a number, unless the metric is undefined
	Tolerance         float64
}

// A modelDeparture replaces the answer at one place in a stored model's metrics.
type modelDeparture struct {
	Model string
	Place int
	Value any `json:"xgeval"`
}

func storedModels() ([]*storedModel, error) {
	archive, err := zip.NewReader(strings.NewReader(modelArchive), int64(len(modelArchive)))
	if err != nil {
		return nil, err
	}
	var index struct{ Models []*storedModel }
	if err := readJSON(archive, "index.json", &index); err != nil {
		return nil, err
	}
	var departures []modelDeparture
	if err := json.Unmarshal([]byte(modelDepartures), &departures); err != nil {
		return nil, err
	}
	for _, s := range index.Models {
		s.archive = archive
		if err := s.load(departures); err != nil {
			return nil, err
		}
	}
	return index.Models, nil
}

func readJSON(files fs.FS, name string, into any) error {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func (s *storedModel) load(departures []modelDeparture) error {
	if err := readJSON(s.archive, path.Join(s.Name, "expected.json"), s); err != nil || s.Error != "" {
		return err
	}
	for _, d := range departures {
		if d.Model == s.Name {
			s.Metrics[d.Place].Expected = d.Value
		}
	}
	table, err := s.table("data.csv")
	if err != nil {
		return err
	}
	for _, row := range table[1:] {
		numbers := make([]float32, len(row))
		for i, cell := range row {
			number := math.NaN()
			if cell != "" {
				if number, err = strconv.ParseFloat(cell, 32); err != nil {
					return err
				}
			}
			numbers[i] = float32(number)
		}
		s.values, s.labels = append(s.values, numbers[:s.Features]...), append(s.labels, numbers[s.Features:]...)
	}
	return nil
}

func (s *storedModel) table(name string) ([][]string, error) {
	file, err := s.archive.Open(path.Join(s.Name, name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return csv.NewReader(file).ReadAll()
}

// namedRows returns the rows that have category names, keyed by feature.
func (s *storedModel) namedRows() (rows []map[string]any, err error) {
	table, err := s.table(s.Named.File)
	if err != nil {
		return nil, err
	}
	for _, cells := range table[1:] {
		row := map[string]any{}
		for column, name := range table[0] {
			row[name] = cells[column]
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (s *storedModel) truth(weighted bool) metric.Data[float32] {
	d := metric.Data[float32]{Labels: s.labels, Groups: s.Groups}
	if weighted {
		d.Weights = s.Weights
	}
	if s.LabelColumns[0] == "label_lower" {
		d.Labels = nil
		for bounds := range slices.Chunk(s.labels, 2) {
			d.LabelLower, d.LabelUpper = append(d.LabelLower, bounds[0]), append(d.LabelUpper, bounds[1])
		}
	}
	return d
}

// exact reports whether margins must match in every bit. The earliest releases added the base score
// last, and the C library's logf is one step off for a few base scores.
func (s *storedModel) exact() bool {
	return s.ExactIntercept && !strings.HasPrefix(s.Version, "1.0.") && (!strings.HasPrefix(s.Version, "1.3.") || s.Booster != "dart")
}
