package predict_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// The margins of a curve are worked out several rounds at a time, and this takes more than one go.
func TestALongCurveOfEveryFormOfTable(t *testing.T) {
	const rows, first = 60, 3
	shape := smallShape
	shape.Rounds = 75
	labels := truth{Labels: draws(rows, 2, 1)}
	for _, b := range []predict.Backend{cpu.Default(), &spy{Backend: cpu.Default()}} {
		f, p := random(shape, b, predict.Options{Range: predict.Rounds(first, 0)})
		values := f.Rows(rows, 0.2, 1)
		forms := everyForm(values, p.FeatureNames())
		forms["cached"] = must(p.Cache(forms["float32"]))
		for _, name := range []string{"rmse", "auc"} {
			var want []float64
			for end := first + 1; end <= shape.Rounds; end++ {
				want = append(want, scored(f.Margins(values, first, end), labels, name)[name])
			}
			for form, x := range forms {
				assert.Equal(t, want, must(p.LearningCurve(x, labels, name))[name], form)
				assert.Equal(t, f.Margins(values, first, shape.Rounds), must(p.Margins(x)), form)
			}
		}
	}
}

func TestARoundWithoutTreesRepeatsTheLastValue(t *testing.T) {
	p, x := powers(nil, 0, 1, 1, 1, 4), predict.Dense([]float32{0}, 1)
	assert.Equal(t, []float64{1.5, 1.5, 1.5, 15.5}, must(p.LearningCurve(x, truth{Labels: []float32{0}}))["rmse"])
}

// A fuse is a context that ends once it has been looked at so many times.
type fuse struct {
	context.Context
	looks *int
}

func (f fuse) Err() error {
	if *f.looks--; *f.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestWorkThatIsCancelledAtAnyPointLeavesNoTrace(t *testing.T) {
	const rows = 20
	shape := randomforest.Shape{Features: 3, Rounds: 12, Depth: 2, Thresholds: 9}
	f := randomforest.New(shape, 1)
	x, labels := predict.Dense(f.Rows(rows, 0.1, 1), f.Features), truth{Labels: draws(rows, 2, 1)}
	for _, device := range []bool{false, true} {
		s := &spy{Backend: must(cpu.New(cpu.Options{Threads: 1})), device: device}
		p := must(predict.New(must(model.Parse(f.JSON())), s, predict.Options{}))
		for _, name := range []string{"rmse", "auc"} {
			want := must(p.LearningCurve(x, labels, name))[name]
			for _, x := range []predict.Features{x, must(p.Cache(x))} {
				e := must(p.NewEvaluator(predict.EvalOptions{Metrics: []string{name}, ByRound: true}))
				var curve [][]float64
				untilDone(t, func(ctx context.Context) error { return e.Add(ctx, x, labels) })
				untilDone(t, func(ctx context.Context) (err error) {
					curve, err = e.CurveContext(ctx)
					return err
				})
				assert.EqualValues(t, rows, e.Rows())
				assert.Equal(t, want, slices.Concat(curve...))
			}
		}
		require.NoError(t, p.Close())
		assert.Zero(t, s.open.Load())
	}
}

// untilDone cancels work later and later, until it finishes.
func untilDone(t *testing.T, work func(context.Context) error) {
	for looks := 0; ; looks++ {
		err := work(fuse{t.Context(), new(looks)})
		if err == nil {
			return
		}
		require.ErrorIs(t, err, context.Canceled)
	}
}
