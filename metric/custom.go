package metric

import (
	"slices"
	"strings"

	"github.com/xgeval/xgeval/internal/refusal"
)

// Loss defines a metric as the weighted mean of a function of each prediction and its label.
type Loss struct {
	// Name is made of lower-case letters, digits, "_" and inner "-".
	Name           string
	Description    string
	HigherIsBetter bool
	// Element returns the loss for finite arguments. NaN or an infinity makes the row an error.
	// Accumulators on different goroutines may call it at the same time.
	Element func(prediction, label float64) float64
	// Finish, if not nil, is applied to the mean: math.Sqrt, for instance.
	Finish func(mean float64) float64
}

// Register adds a metric for the rest of the program's life. Whatever the back end, it runs on the calling
// goroutine, with the same weights, sums, streaming and merging as the built-in elementwise metrics.
func Register(loss Loss) error {
	if loss.Name == "" || strings.HasSuffix(loss.Name, "-") || strings.Trim(loss.Name, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		return refusal.New(ErrConfig, "%q cannot name a metric: use lower-case letters, digits, _ and inner -", loss.Name)
	}
	if loss.Element == nil {
		return refusal.New(ErrConfig, "the loss %s has no Element function", loss.Name)
	}
	registering.Lock()
	defer registering.Unlock()
	if find(loss.Name) != nil {
		return refusal.New(ErrConfig, "there is already a metric called %s", loss.Name)
	}
	extended := append(slices.Clone(*registry.Load()), &definition{
		Name: loss.Name, Description: loss.Description, HigherIsBetter: loss.HigherIsBetter, Custom: true,
		family: customFamily, fits: onePerLabel,
		mean: &mean{domain: pairOf(finite, finite), custom: loss.Element, finish: loss.Finish},
	})
	registry.Store(&extended)
	return nil
}
