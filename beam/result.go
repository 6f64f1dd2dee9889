package xgbeam

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
)

func init() { beam.RegisterType(reflect.TypeFor[Result]()) }

// Result is the metrics of all rows, or of those of one key. Its maps are keyed by the names as given.
type Result struct {
	Rows    int64              `json:"rows"`
	Metrics map[string]float64 `json:"metrics"`
	// Undefined gives the cause for each metric that a key does not have, such as auc where all labels are 0.
	Undefined map[string]string `json:"undefined,omitempty"`
}

// Join returns the metrics of two results for the same rows.
func (r Result) Join(other Result) Result {
	both := Result{Rows: max(r.Rows, other.Rows), Metrics: map[string]float64{}, Undefined: map[string]string{}}
	for _, part := range []Result{r, other} {
		maps.Copy(both.Metrics, part.Metrics)
		maps.Copy(both.Undefined, part.Undefined)
	}
	return both
}

// Err returns why a metric is missing, or nil if none is.
func (r Result) Err() error {
	switch {
	case r.Rows == 0:
		return errors.New("there are no rows to score")
	case len(r.Undefined) > 0:
		return errors.New(slices.Min(slices.Collect(maps.Values(r.Undefined))))
	}
	return nil
}
