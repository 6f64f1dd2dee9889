package xgbeam

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

func init() {
	register.DoFn3x3[context.Context, string, Rows, string, Rows, error](&predictFn{})
}

// Predict turns the Features and BaseMargins of each element into Predictions, row-major, and keeps its other
// fields. It takes and returns a PCollection of Rows or of KV<string, Rows>; a key can carry an id through.
func Predict(s beam.Scope, m *Model, output predict.Output, rows beam.PCollection) (beam.PCollection, error) {
	s = s.Scope("xgbeam.Predict")
	p, err := m.Predictor(context.Background())
	if err != nil {
		return beam.PCollection{}, err
	}
	if _, err := p.Compute(context.Background(), nil, output, featuresOf(p, &Rows{})); err != nil {
		return beam.PCollection{}, err
	}
	f := &predictFn{Model: m, Output: output}
	if checkType(rows, keyedType) == nil {
		return beam.ParDo(s, f, rows), nil
	}
	if err := checkType(rows, rowsType); err != nil {
		return beam.PCollection{}, err
	}
	return beam.DropKey(s, beam.ParDo(s, f, beam.ParDo(s, addEmptyKey, rows))), nil
}

// Evaluate is [Score] on a model's predictions, with the numbers of its training log: metrics inherit the model's
// parameters, and receive margins or probabilities as they need.
func Evaluate(s beam.Scope, m *Model, o Options, rows beam.PCollection) (beam.PCollection, error) {
	return globally(s.Scope("xgbeam.Evaluate"), rows, o.evaluate(m))
}

// EvaluatePerKey is [ScorePerKey] on a model's predictions.
func EvaluatePerKey(s beam.Scope, m *Model, o Options, keyed beam.PCollection) (beam.PCollection, error) {
	return perKey(s.Scope("xgbeam.EvaluatePerKey"), keyed, o.evaluate(m))
}

func (o Options) evaluate(m *Model) scoring {
	o.Float32 = true
	return func(s beam.Scope, keyed beam.PCollection) (parts []beam.PCollection, err error) {
		p, err := m.Predictor(context.Background())
		if err != nil {
			return nil, err
		}
		evaluator, err := p.NewEvaluator(predict.EvalOptions{Metrics: o.Metrics, Params: o.Params})
		if err != nil {
			return nil, err
		}
		names, metrics := map[predict.Output][]string{}, map[predict.Output][]*metric.Metric{}
		for i, each := range evaluator.Metrics() {
			name, input := each.Name(), p.InputOf(each)
			if len(o.Metrics) > 0 {
				name = o.Metrics[i]
			}
			names[input], metrics[input] = append(names[input], name), append(metrics[input], each)
		}
		for _, input := range slices.Sorted(maps.Keys(metrics)) {
			predicted := beam.ParDo(s, &predictFn{Model: m, Output: input}, keyed)
			parts = append(parts, o.route(s, names[input], metrics[input], predicted)...)
		}
		return parts, nil
	}
}

type predictFn struct {
	Model  *Model
	Output predict.Output

	predictor *predict.Predictor
	buffer    []float32
}

func (f *predictFn) Setup(ctx context.Context) (err error) {
	f.predictor, err = f.Model.Predictor(ctx)
	return err
}

func (f *predictFn) ProcessElement(ctx context.Context, key string, r Rows) (_ string, _ Rows, err error) {
	if f.buffer, err = f.predictor.Compute(ctx, f.buffer, f.Output, featuresOf(f.predictor, &r)); err != nil {
		return key, r, r.locatePredicting(err)
	}
	// Rows of a wrong width may still divide into whole rows, and would pass for several targets or classes.
	rows := len(f.buffer) / f.predictor.Width(f.Output)
	if labelled := r.count(); labelled != rows && labelled > 0 {
		return key, r, r.locate(fmt.Errorf("the %d features make %d rows for this model, but %d rows have labels", len(r.Features), rows, labelled))
	}
	r.Predictions, r.Features, r.BaseMargins = convert[float64](nil, f.buffer), nil, nil
	return key, r, nil
}

func featuresOf(p *predict.Predictor, r *Rows) predict.Features {
	return predict.Dense(r.Features, p.Model().NumFeatures()).WithBaseMargin(r.BaseMargins)
}

// locatePredicting is locate for a predictor, which counts the rows of a batch from 0.
func (r *Rows) locatePredicting(err error) error {
	if bad, ok := errors.AsType[*predict.FeatureError](err); ok && bad.Row >= 0 {
		unplaced := *bad
		unplaced.Row = -1
		return fmt.Errorf("%s: %w", r.place(bad.Row), &unplaced)
	}
	if bad, ok := errors.AsType[*metric.RowError](err); ok {
		return fmt.Errorf("%s: %s", r.place(bad.Row), bad.Problem())
	}
	return r.locate(err)
}
