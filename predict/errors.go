package predict

import (
	"fmt"

	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/metric"
)

// A FeatureError reports a value that the model cannot take. It matches [metric.ErrInput].
type FeatureError struct {
	Row     int64  // from 0; −1 from a call that takes a single value
	Feature string // the feature's name
	Value   string // the value, as text
	Cause   string // what is wrong, and the likely fix
}

// Error names the row, the feature, the value and the cause.
func (e *FeatureError) Error() string {
	text := fmt.Sprintf("feature %q is %.80q: %s", e.Feature, e.Value, e.Cause)
	if e.Row < 0 {
		return text
	}
	return fmt.Sprintf("row %d: %s", e.Row, text)
}

// Unwrap returns [metric.ErrInput].
func (e *FeatureError) Unwrap() error { return metric.ErrInput }

var errClosed = refusal.New(metric.ErrUnavailable, "the predictor is closed")

func badInput(format string, args ...any) error { return refusal.New(metric.ErrInput, format, args...) }
func badConfig(format string, args ...any) error {
	return refusal.New(metric.ErrConfig, format, args...)
}
