package predict_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// scored is the other way to evaluate: score finished predictions.
func scored(predictions []float32, d truth, names ...string) map[string]float64 {
	d.Predictions = predictions
	results := map[string]float64{}
	for _, name := range names {
		a := metric.NewAccumulator[float32](cpu.Default(), must(metric.New(name, nil)))
		if err := a.Add(d); err != nil {
			panic(err)
		}
		results[name] = must(a.Result(0))
	}
	return results
}

func draws(n, below int, seed uint64) []float32 {
	random, values := rand.New(rand.NewPCG(seed, 0)), make([]float32, n)
	for i := range values {
		values[i] = float32(random.IntN(below))
	}
	return values
}

func TestEvaluatingEqualsPredictingAndThenScoring(t *testing.T) {
	if testing.Short() {
		t.Skip("moves 40 MB of rows many times")
	}
	// Rows this wide are evaluated about a thousand at a time.
	const rows = 2500
	shape := randomforest.Shape{Features: 4000, Rounds: 3, Depth: 4, Thresholds: 40}
	values := slices.Repeat(randomforest.New(shape, 1).Rows(125, 0.1, 1), rows/125)
	x, labels := predict.Dense(values, shape.Features), draws(rows, 2, 1)
	queries := make([]int64, rows)
	for i := range queries {
		queries[i] = int64(i % 37)
	}
	eachSpy(t, func(t *testing.T, s *spy) {
		f, p := random(shape, s, predict.Options{})
		for _, c := range []struct {
			truth
			names []string
		}{
			{truth{Labels: labels}, []string{"rmse", "error@0.2"}},
			{truth{Labels: labels, Weights: draws(rows, 5, 2)}, []string{"mae", "auc"}},
			{truth{Labels: labels, Groups: []int{0, 900, 700, 0, 3, 897, 0}, Weights: draws(7, 9, 3)}, []string{"ndcg@5", "map"}},
			{truth{Labels: labels}, []string{"ndcg@2000", "ams@0.15"}},
			{truth{Labels: labels, Queries: queries}, []string{"ndcg@5"}},
		} {
			assert.Equal(t, scored(f.Margins(values, 0, 3), c.truth, c.names...), must(p.Evaluate(x, c.truth, c.names...)))
			curve := must(p.LearningCurve(x, c.truth, c.names...))
			assert.EqualValues(t, 2*rows*3, s.steps.Swap(0), "each call walks each tree once")
			for round := range 3 {
				for name, want := range scored(f.Margins(values, 0, round+1), c.truth, c.names...) {
					assert.Equal(t, want, curve[name][round], "%s after round %d", name, round)
				}
			}
			assert.EqualValues(t, 1, s.open.Load(), "only the forest is left")
		}
	})
}

func TestPredictionsStayOnTheDevice(t *testing.T) {
	s := &spy{Backend: cpu.Default(), device: true}
	f, p := random(smallShape, s, predict.Options{})
	must(p.LearningCurve(predict.Dense(f.Rows(50, 0, 1), f.Features), truth{Labels: make([]float32, 50)}))
	assert.Zero(t, s.reads.Load())
}

func TestAStreamKeepsItsBitsAndSurvivesBadBatches(t *testing.T) {
	const rows = 3000
	shape := smallShape
	shape.Outputs = 2
	f, p := random(shape, cpu.Default(), predict.Options{Range: predict.Rounds(2, 6)})
	values, labels := f.Rows(rows, 0.1, 1), draws(2*rows, 2, 1)
	for _, name := range []string{"rmse", "auc"} {
		e := must(p.NewEvaluator(predict.EvalOptions{Metrics: []string{name}, ByRound: true}))
		refused(t, errorOf(e.Curve()), metric.ErrUndefined, "")
		from := 0
		for _, to := range []int{0, 40, 41, 1100, rows} {
			batch, y := slices.Clone(values[from*f.Features:to*f.Features]), slices.Clone(labels[2*from:2*to])
			add := func() error { return e.Add(t.Context(), predict.Dense(batch, f.Features), truth{Labels: y}) }
			require.Error(t, e.Atomically(func() error { return errors.Join(add(), errors.New("the next part is bad")) }))
			require.NoError(t, add())
			if from = to; to == 0 {
				continue
			}
			y[len(y)-1] = nan
			var bad *metric.RowError
			require.ErrorAs(t, add(), &bad)
			assert.EqualValues(t, to+len(y)/2-1, bad.Row)
			clear(batch)

			var want [][]float64
			for round := 3; round <= 6; round++ {
				margins := f.Margins(values[:to*f.Features], 4, 2*round)
				want = append(want, []float64{scored(margins, truth{Labels: labels[:2*to], Targets: 2}, name)[name]})
			}
			assert.Equal(t, want, must(e.Curve()))
			assert.Equal(t, want[3], must(e.Results()))
			assert.EqualValues(t, to, e.Rows())
		}
	}
}

func TestWhatMetricsReceive(t *testing.T) {
	ln3 := float32(math.Log(3))
	p, x := echo("binary:logitraw", 1, ln3, -ln3)
	got := must(p.Evaluate(x, truth{Labels: []float32{1, 0}}, "brier", "mae", "LogLoss"))
	assert.InDeltaMapValues(t, map[string]float64{"brier": 1. / 16, "mae": math.Log(3) - 0.5, "LogLoss": -math.Log(0.75)}, got, 1e-6)

	p, x = echo("multi:softmax", 2, ln3, 0)
	assert.InDeltaMapValues(t, map[string]float64{"mlogloss": math.Log(4)}, must(p.Evaluate(x, truth{Labels: []float32{1}})), 1e-6)

	p, x = echo("survival:aft", 1, ln3)
	bounds := truth{LabelLower: []float32{2}, LabelUpper: []float32{4}}
	assert.Equal(t, 1.0, must(p.Evaluate(x, bounds, "interval-regression-accuracy"))["interval-regression-accuracy"])
	assert.Equal(t, []float32{ln3}, must(p.Compute(t.Context(), nil, predict.MetricInput, x)))
}

func TestStoredParametersAreInheritedUnlessOverridden(t *testing.T) {
	p := onCPU(model.Spec{
		Objective: "reg:pseudohubererror", Params: map[string]string{"huber_slope": "3"}, Features: 1, BaseScore: []float32{4},
	}, predict.Options{})
	for want, options := range map[float64][]predict.EvalOptions{
		6:                 {{}, {Metrics: []string{"mphe", "rmse"}}}, // 3²·(√(1 + (4/3)²) − 1)
		math.Sqrt(17) - 1: {{Params: metric.Params{"huber_slope": "1"}}, {Configured: []*metric.Metric{must(metric.New("mphe", nil))}}},
	} {
		for _, o := range options {
			e := must(p.NewEvaluator(o))
			require.NoError(t, e.Add(t.Context(), predict.Dense([]float32{0}, 1), truth{Labels: []float32{0}}))
			assert.InEpsilon(t, want, must(e.Results())[0], 1e-6)
			assert.Equal(t, "mphe", e.Metrics()[0].Name())
		}
	}
	refused(t, errorOf(p.NewEvaluator(predict.EvalOptions{Params: metric.Params{"huber_slop": "1"}})), metric.ErrConfig, "huber_slope")
}

func TestTruthThatDoesNotFit(t *testing.T) {
	p, x := echo("reg:squarederror", 1, 1, 2)
	two, three := make([]float32, 2), make([]float32, 3)
	for text, d := range map[string]truth{
		"the 2 rows have no labels":      {},
		"already has predictions":        {Labels: two, Predictions: two},
		"3 labels do not fit 2 rows":     {Labels: three},
		"2 labels do not fit 2 rows":     {Labels: two, Targets: 2},
		"3 weights do not fit 2 rows":    {Labels: two, Weights: three},
		"2 weights do not fit 1 groups":  {Labels: two, Weights: two, Groups: []int{2}},
		"the groups hold 1 rows":         {Labels: two, Groups: []int{1}},
		"group 0 has -1 rows":            {Labels: two, Groups: []int{-1, 3}},
		"1 query ids do not fit":         {Labels: two, Queries: []int64{1}},
		"2 lower and 3 upper bounds do ": {LabelLower: two, LabelUpper: three},
	} {
		refused(t, errorOf(p.Evaluate(x, d)), metric.ErrInput, text)
	}
}
