package conformance

import (
	"embed"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/metric"
)

//go:embed data/documented_vectors.json data/metrics.json data/departures.json data/accuracy.json data/sklearn.json
var metricFiles embed.FS

// metricFile holds recorded answers. README.md describes the format.
type metricFile struct {
	Cases, Rejected []*metricCase
	Names           []*nameCase
	Determinism     struct {
		Metrics       []string
		Rows, Repeats int
	}
}

type metricCase struct {
	ID, Metric                   string
	Params                       metric.Params
	Width                        int // 64, or else 32
	Predictions, Labels, Weights []decimal
	Lower                        []decimal `json:"label_lower"`
	Upper                        []decimal `json:"label_upper"`
	Targets                      int
	Groups                       []int

	Expected           *decimal // nil for an error
	Tolerance, Squared float64
	RowSplit           string `json:"row_split"`
}

type nameCase struct {
	Spec, Name string // Name is empty for an error
}

// decimal is a JSON number, or one of the strings "nan", "inf" and "-inf".
type decimal float64

func (d *decimal) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*d = decimal(x)
	return err
}

// departures holds xgeval's answers where they differ from XGBoost's on purpose.
type departures struct {
	Cases []struct {
		ID        string
		Xgeval    *decimal
		Tolerance float64
	}
	Names []struct{ Spec, Xgeval string }
}

func readMetricFile(name string) (*metricFile, error) {
	file, ours := new(metricFile), new(departures)
	if err := errors.Join(decodeMetricFile(name, file), decodeMetricFile("departures.json", ours)); err != nil {
		return nil, err
	}
	file.Cases = append(file.Cases, file.Rejected...)
	if name == "metrics.json" {
		ours.applyTo(file)
	}
	return file, nil
}

func decodeMetricFile(name string, into any) error {
	text, err := metricFiles.ReadFile("data/" + name)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func (d *departures) applyTo(file *metricFile) {
	for _, ours := range d.Cases {
		for _, c := range file.Cases {
			if c.ID == ours.ID {
				c.Expected, c.Tolerance = ours.Xgeval, ours.Tolerance
			}
		}
	}
	for _, ours := range d.Names {
		for _, c := range file.Names {
			if c.Spec == ours.Spec {
				c.Name = ours.Xgeval
			}
		}
	}
}

func dataOf[F metric.Float](c *metricCase) metric.Data[F] {
	convert := func(column []decimal) (values []F) {
		for _, x := range column {
			values = append(values, F(x))
		}
		return values
	}
	return metric.Data[F]{
		Predictions: convert(c.Predictions), Labels: convert(c.Labels), Weights: convert(c.Weights),
		LabelLower: convert(c.Lower), LabelUpper: convert(c.Upper), Targets: c.Targets, Groups: c.Groups,
	}
}
