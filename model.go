package xgeval

import (
	"context"
	"io"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// Model is an XGBoost model that is ready to predict. Any number of goroutines may share one.
type Model = predict.Predictor

// Features is a table of rows to predict for, made by [Dense], [CSR] or a model's Encode method.
type Features = predict.Features

// EvalOptions choose the metrics of [Evaluate] and their parameters.
type EvalOptions = predict.EvalOptions

// ModelOptions say what a model file cannot, and where to compute. The zero value suits most models.
type ModelOptions struct {
	// Missing points to the value that meant missing in training: new(float32(0)) after training on sparse
	// data. NaN is missing in any case.
	Missing *float32
	// Classes names a classifier's classes, in the order of their codes.
	Classes []string
	// UnseenAsMissing takes a category name that the model never saw as missing, not as an error.
	UnseenAsMissing bool
	// Range chooses the rounds. By default they are those that the class which saved the model would use.
	Range predict.Range
	// CacheBytes bounds the prediction cache; 0 means [predict.DefaultCacheBytes].
	CacheBytes int64
	// Backend walks the trees; nil means the CPU. It must stay open while the model is in use.
	Backend predict.Backend
}

// LoadModel reads a JSON or UBJSON file that XGBoost's save_model wrote. It takes at most one set of options.
func LoadModel(path string, options ...ModelOptions) (*Model, error) {
	return load(model.Load, path, options)
}

// ReadModel is [LoadModel] for a stream, which it reads to the end.
func ReadModel(r io.Reader, options ...ModelOptions) (*Model, error) {
	return load(model.Read, r, options)
}

// ParseModel is [LoadModel] for the bytes of a file, such as an embedded one. It keeps no reference to them.
func ParseModel(file []byte, options ...ModelOptions) (*Model, error) {
	return load(model.Parse, file, options)
}

func load[S any](read func(S) (*model.Model, error), source S, options []ModelOptions) (*Model, error) {
	var o ModelOptions
	if len(options) > 1 {
		return nil, refusal.New(metric.ErrConfig, "give one ModelOptions, not %d", len(options))
	} else if len(options) == 1 {
		o = options[0]
	}
	if o.Backend == nil {
		o.Backend = cpu.Default()
	}
	m, err := read(source)
	if err != nil {
		return nil, err
	}
	return predict.New(m, o.Backend, predict.Options{
		Missing: o.Missing, Classes: o.Classes, UnseenAsMissing: o.UnseenAsMissing, Range: o.Range, CacheBytes: o.CacheBytes,
	})
}

// Dense returns the table whose rows follow one another in values, each of that many columns. NaN is missing,
// and categories are codes. The values are not copied.
func Dense[F metric.Float](values []F, columns int) Features { return predict.Dense(values, columns) }

// CSR returns a table in compressed sparse row form: row i has values[j] in column indices[j], for j from
// offsets[i] up to offsets[i+1]. An absent entry is missing, not zero.
func CSR[F metric.Float, O, I predict.Index](offsets []O, indices []I, values []F, columns int) Features {
	return predict.CSR(offsets, indices, values, columns)
}

// Evaluate scores a model on rows x against truth, a [Data] without predictions, in one pass. Results are keyed
// by the names as given; with none it uses the objective's own metric. It is the model's Evaluate method with a
// context and parameters.
func Evaluate(ctx context.Context, m *Model, x Features, truth Data[float32], options EvalOptions) (map[string]float64, error) {
	return m.EvaluateContext(ctx, x, truth, options)
}
