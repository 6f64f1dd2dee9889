package conformance

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// replayModels checks each file of each stored model.
func replayModels(b predict.Backend, report reporter) {
	models, err := storedModels()
	if err != nil {
		report("models.zip", err)
	}
	for _, s := range models {
		for _, file := range s.Files {
			if !report(path.Join(s.Name, file), s.checkFile(b, file)) {
				return
			}
		}
	}
}

// checkFile replays everything that is stored about a model, from one of its encodings.
func (s *storedModel) checkFile(b predict.Backend, file string) error {
	content, err := fs.ReadFile(s.archive, path.Join(s.Name, file))
	if err != nil {
		return err
	}
	m, err := model.Parse(content)
	if s.Error != "" {
		return wantError(err, model.ErrFormat)
	}
	if err != nil {
		return err
	}
	p, err := predict.New(m, b, predict.Options{Range: predict.AllRounds()})
	if err != nil {
		return err
	}
	r := replay{s, p, predict.Dense(s.values, s.Features)}
	return errors.Join(
		about("margins", r.margins(p, r.x, s.Margin)),
		about("predictions", r.predictions()),
		about("base margin", r.margins(p, r.x.WithBaseMargin(s.BaseMargin.Input), s.BaseMargin.Margin)),
		about("ranges", r.ranges()),
		about("leaves", r.leaves()),
		about("category names", r.named()),
		about("early stopping", r.earlyStopping()),
		r.metrics(),
		p.Close(),
	)
}

type replay struct {
	*storedModel
	p *predict.Predictor
	x predict.Features
}

func (r replay) margins(p *predict.Predictor, x predict.Features, want []float32) error {
	got, err := p.Margins(x)
	if err != nil {
		return err
	}
	if r.exact() {
		return sameValues(got, want)
	}
	return r.near(got, want)
}

// near allows 1e-6 of each value or, where margins may differ in their last bits, of the largest:
// terms of that size may have cancelled.
func (r replay) near(got, want []float32) error {
	floor := 0.0
	if !r.exact() {
		floor = float64(max(slices.Max(want), -slices.Min(want)))
	}
	return compareValues(got, want, func(got, want float32) bool {
		return math.Abs(float64(got)-float64(want)) <= 1e-6*max(math.Abs(float64(want)), floor)
	})
}

// predictions also asks for the rows one at a time, which takes other paths to the same bits.
func (r replay) predictions() error {
	together, err := r.p.Predict(r.x)
	if err != nil {
		return err
	}
	var apart, one []float32
	for row := range slices.Chunk(r.values, r.Features) {
		if one, err = r.p.PredictRow(one, row); err != nil {
			return err
		}
		apart = append(apart, one...)
	}
	return errors.Join(r.near(together, r.Prediction), about("row by row", sameValues(apart, together)))
}

func (r replay) ranges() error {
	cached, err := r.p.Cache(r.x)
	if err != nil {
		return err
	}
	for _, want := range r.Ranges {
		view, err := r.p.WithRange(predict.Rounds(want.Begin, want.End))
		if err == nil {
			err = errors.Join(r.margins(view, r.x, want.Margin),
				about("cached", r.margins(view, cached, want.Margin)), about("all, cached", r.margins(r.p, cached, r.Margin)))
		}
		if err != nil {
			return fmt.Errorf("%d:%d: %w", want.Begin, want.End, err)
		}
	}
	return nil
}

func (r replay) leaves() error {
	got, err := r.p.Leaves(predict.Dense(r.values[:len(r.Leaf)*r.Features], r.Features))
	if r.Booster == string(model.GBLinear) {
		return wantError(err, metric.ErrConfig)
	}
	if err != nil {
		return err
	}
	return sameValues(got, slices.Concat(r.Leaf...))
}

func (r replay) named() error {
	if r.Named == nil {
		return nil
	}
	rows, err := r.namedRows()
	if err != nil {
		return err
	}
	x, err := r.p.Encode(rows...)
	if r.Named.Quirk != "" { // the file has lost some of its names
		return wantError(err, metric.ErrInput)
	}
	if err != nil {
		return err
	}
	return r.margins(r.p, x, r.Named.Margin)
}

func (r replay) earlyStopping() error {
	if r.EarlyStopping == nil {
		return nil
	}
	best, err := r.p.WithRange(predict.BestRounds())
	if err != nil {
		return err
	}
	asSaved, err := r.p.WithRange(predict.Range{})
	if err != nil {
		return err
	}
	probabilities, err := best.Predict(r.x)
	if err != nil {
		return err
	}
	want := r.Margin
	if r.p.Model().SavedByScikitLearn() {
		want = r.EarlyStopping.Margin
	}
	return errors.Join(r.margins(best, r.x, r.EarlyStopping.Margin), r.near(probabilities, r.EarlyStopping.Probability),
		about("as saved", r.margins(asSaved, r.x, want)))
}

func (r replay) metrics() (err error) {
	for _, stored := range r.Metrics {
		err = errors.Join(err, about(stored.Metric, r.metric(stored)))
	}
	return err
}

// metric wants XGBoost's value, with the very bits that predicting and then scoring gives.
func (r replay) metric(stored storedMetric) error {
	var options predict.EvalOptions
	if !stored.Default {
		options = predict.EvalOptions{Metrics: []string{stored.Metric}, Params: stored.Params}
	}
	e, err := r.p.NewEvaluator(options)
	if err != nil {
		return err
	}
	truth := r.truth(stored.Weighted)
	want, defined := stored.Expected.(float64)
	if err := e.Add(context.Background(), r.x, truth); err != nil && !defined {
		return wantError(err, metric.ErrInput)
	} else if err != nil {
		return err
	}
	got, err := e.Results()
	switch m := e.Metrics()[0]; {
	case !defined:
		return wantError(err, metric.ErrUndefined)
	case err != nil:
		return err
	case m.Name() != stored.Metric:
		return fmt.Errorf("the metric is %s", m.Name())
	case !(math.Abs(got[0]-want) <= stored.Tolerance):
		return fmt.Errorf("got %v, want %v within %v", got[0], want, stored.Tolerance)
	default:
		return about("in two passes", r.inTwoPasses(m, truth, got))
	}
}

func (r replay) inTwoPasses(m *metric.Metric, d metric.Data[float32], want []float64) (err error) {
	if d.Predictions, err = r.p.Compute(context.Background(), nil, r.p.InputOf(m), r.x); err != nil {
		return err
	}
	if len(d.Labels) > 0 {
		d.Targets = len(r.LabelColumns)
	}
	a := metric.NewAccumulator[float32](r.p.Backend(), m)
	if err := a.Add(d); err != nil {
		return err
	}
	got, err := a.Results()
	if err != nil {
		return err
	}
	return sameValues(got, want)
}
