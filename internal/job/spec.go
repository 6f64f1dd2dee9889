// Package job binds the columns of a table to the inputs of metrics and models, by the rules of the command line.
// Errors name the file, line and column, and the flag that would help.
package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xgeval/xgeval/internal/table"
	"github.com/xgeval/xgeval/metric"
)

// The columns that are used unless a Spec names others.
const (
	defaultLabel      = "label"
	defaultPrediction = "prediction"
	defaultLower      = "label_lower"
	defaultUpper      = "label_upper"
)

// Spec holds a job's settings as plain data. Each field is the flag of that name; the zero value is their defaults.
type Spec struct {
	Metric, Param []string
	Float32       bool

	Label, Prediction      []string
	Weight, Group          string
	LabelLower, LabelUpper string
	OneGroup               bool
	Classes                []string

	Iterations, Missing string
	BaseMargin          []string
	Ignore              []string
	CategoryCodes       bool
	UnseenAsMissing     bool

	// ID names columns to read as text. With a label file they must agree in both, and nil stands for
	// the columns of both that look like ids.
	ID []string

	Header, Decimal string
}

// Input is the files of a job.
type Input struct {
	Rows []table.Source
	// Labels, if not empty, is a second table of equal length. It holds the labels, and perhaps weights and query ids.
	Labels []table.Source
	// First, from Reader.Columns, says that Rows is only some files of a table that starts with such columns.
	First *table.Columns
	// BatchValues asks for batches of about that many values, at 16 or more to a row, where each batch has a high cost.
	BatchValues int
}

// ErrSpec marks flags that contradict each other or the metrics, whatever the files hold.
var ErrSpec = errors.New("bad flags")

type specError struct{ error }

func (specError) Is(target error) bool { return target == ErrSpec }

func badSpec(format string, args ...any) error { return specError{fmt.Errorf(format, args...)} }

func (s Spec) check() error {
	switch {
	case s.OneGroup && s.Group != "":
		return badSpec("--group and --one-group contradict each other; give one")
	case (s.LabelLower == "") != (s.LabelUpper == ""):
		return badSpec("--label-lower and --label-upper go together; for times that are not censored, name one column twice")
	}
	for i, name := range s.Classes {
		if name == "" || slices.Contains(s.Classes[:i], name) {
			return badSpec("--classes has an empty or repeated name, %q; give each class once, in the order of their codes", name)
		}
	}
	return nil
}

// named returns every column that a flag names.
func (s Spec) named() []string {
	names := slices.Concat(s.Label, s.Prediction, s.BaseMargin, s.Ignore, s.ID,
		[]string{s.Weight, s.Group, s.LabelLower, s.LabelUpper})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (s Spec) tableOptions(features []string) (rows, labels table.Options) {
	expected := append(s.named(), defaultLabel, defaultPrediction, defaultLower, defaultUpper)
	labels = table.Options{Expected: expected, Header: s.Header, Decimal: s.Decimal}
	rows = labels
	rows.Features = features
	if first, second, both := strings.Cut(s.Header, ","); both {
		rows.Header, labels.Header = first, second
	}
	return rows, labels
}

// first returns the first of the metrics whose kind passes a test, or nil.
func first(metrics []*metric.Metric, test func(metric.Info) bool) *metric.Metric {
	for _, m := range metrics {
		if test(m.Info()) {
			return m
		}
	}
	return nil
}
