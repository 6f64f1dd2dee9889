package predict_test

import (
	"context"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

func TestRegistry(t *testing.T) {
	m := must(model.New(model.Spec{Features: 1, Trees: []model.TreeSpec{stump(0, 1, 2, 3)}}))
	assert.Contains(t, predict.Names(), "cpu_predictor")
	p := must(predict.Open("cpu_predictor", m, predict.Options{}))
	assert.Equal(t, []float32{2.5}, must(p.PredictRow(nil, []float32{0})))
	refused(t, errorOf(predict.Open("tpu_predictor", m, predict.Options{})), metric.ErrUnavailable, "cpu_predictor")
	assert.Panics(t, func() { predict.Register("cpu_predictor", nil) })
}

type closingBackend struct{ *spy }

func (c closingBackend) Close() error {
	c.open.Add(-1)
	return nil
}

var closing = closingBackend{&spy{Backend: cpu.Default()}}

func init() {
	predict.Register("closing_predictor", func() (predict.Backend, error) {
		closing.open.Add(1)
		return closing, nil
	})
}

func TestAnOpenedBackEndIsClosedOnce(t *testing.T) {
	m := must(model.New(model.Spec{Features: 1, Trees: []model.TreeSpec{stump(0, 1, 2, 3)}}))
	p := must(predict.Open("closing_predictor", m, predict.Options{}))
	assert.EqualValues(t, 2, closing.open.Load())
	require.NoError(t, p.Close())
	require.NoError(t, p.Close())
	assert.Zero(t, closing.open.Load())

	require.Error(t, errorOf(predict.Open("closing_predictor", m, predict.Options{Range: predict.Rounds(0, 9)})))
	assert.Zero(t, closing.open.Load())
}

func TestAClosedPredictorRefusesWork(t *testing.T) {
	f, p := random(smallShape, cpu.Default(), predict.Options{})
	row := f.Rows(1, 0, 1)
	x := predict.Dense(row, f.Features)
	cached := must(p.Cache(x))
	require.NoError(t, p.Close())
	for _, err := range []error{
		errorOf(p.Predict(x)), errorOf(p.Predict(cached)), errorOf(p.PredictRow(nil, row)), errorOf(p.Leaves(x)),
		errorOf(p.Cache(x)), errorOf(p.Evaluate(x, truth{Labels: []float32{1}})),
	} {
		refused(t, err, metric.ErrUnavailable, "closed")
	}
}

func TestResultsGoIntoTheCallersBuffer(t *testing.T) {
	f, p := random(smallShape, cpu.Default(), predict.Options{})
	values := f.Rows(5, 0.1, 1)
	buffer := []float32{9, 9, 9, 9, 9, 9}
	out := must(p.Compute(t.Context(), buffer[:0], predict.Prediction, predict.Dense(values, f.Features)))
	assert.Same(t, &buffer[0], &out[0])
	assert.Equal(t, append(f.Margins(values, 0, f.Trees()), 9), buffer)

	leaves := make([]int32, 5*f.Trees())
	must(p.ComputeLeaves(t.Context(), leaves, predict.Dense(values, f.Features)))
	assert.Equal(t, f.Leaves(values, 0, f.Trees()), leaves)
}

func TestAFewRowsAllocateNothing(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector empties pools at random")
	}
	for _, objective := range []string{"reg:squarederror", "binary:logistic", "multi:softprob", "multi:softmax", "reg:quantileerror"} {
		second := stump(1, 0, 1, 2)
		second.Output = 1
		spec := model.Spec{Objective: objective, Features: 2, Outputs: 2, Trees: []model.TreeSpec{stump(0, 0, 1, 2), second}}
		for _, o := range []predict.Options{{}, {Missing: new(float32)}} {
			p, dst, rows, wide := onCPU(spec, o), make([]float32, 32), make([]float32, 32), make([]float64, 32)
			assert.Zero(t, testing.AllocsPerRun(20, func() {
				must(p.PredictRow(dst, rows[:2]))
				must(p.Compute(context.Background(), dst, predict.Prediction, predict.Dense(rows, 2)))
				must(p.Compute(context.Background(), dst, predict.Margin, predict.Dense(wide, 2)))
			}), objective)
		}
	}
}

func TestACancelledContextStopsTheWork(t *testing.T) {
	eachSpy(t, func(t *testing.T, s *spy) {
		f, p := random(smallShape, s, predict.Options{})
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		for _, rows := range []int{1, 100} {
			x := predict.Dense(f.Rows(rows, 0, 1), f.Features)
			require.ErrorIs(t, errorOf(p.Compute(ctx, nil, predict.Margin, x)), context.Canceled)
			require.ErrorIs(t, errorOf(p.Compute(ctx, nil, predict.Margin, must(p.Cache(x)))), context.Canceled)
			require.ErrorIs(t, errorOf(p.ComputeLeaves(ctx, nil, x)), context.Canceled)
			e := must(p.NewEvaluator(predict.EvalOptions{}))
			require.ErrorIs(t, e.Add(ctx, x, truth{Labels: make([]float32, rows)}), context.Canceled)
			assert.Zero(t, e.Rows())
		}
		assert.Zero(t, s.steps.Load())
	})
}

func TestGoroutinesShareAPredictor(t *testing.T) {
	const rows = 300
	for _, b := range []predict.Backend{cpu.Default(), &spy{Backend: cpu.Default(), device: true}} {
		// The cache has room for two of the four tables, so they keep evicting each other.
		f, p := random(smallShape, b, predict.Options{CacheBytes: 20_000})
		values := f.Rows(rows, 0.1, 1)
		x, labels := predict.Dense(values, f.Features), truth{Labels: make([]float32, rows)}
		tables := []predict.Features{x, must(p.Cache(x)), must(p.Cache(x)), must(p.Cache(x)), must(p.Cache(x))}
		var group sync.WaitGroup
		for i := range 64 {
			group.Go(func() {
				rounds := 1 + i%f.Rounds
				view, want := must(p.WithRange(predict.Rounds(0, rounds))), f.Margins(values, 0, rounds)
				for _, table := range tables {
					assert.Equal(t, want, must(view.Predict(table)))
				}
				assert.Equal(t, want[:1], must(view.PredictRow(nil, values[:f.Features])))
				assert.Equal(t, scored(want, labels, "rmse"), must(view.Evaluate(tables[i%len(tables)], labels)))
			})
		}
		group.Wait()
		assert.LessOrEqual(t, p.CachedBytes(), int64(20_000))
		require.NoError(t, p.Close())
		if s, ok := b.(*spy); ok {
			assert.Zero(t, s.open.Load())
		}
	}
}

func TestCreatingAndClosingLeaksNothing(t *testing.T) {
	m := must(model.New(model.Spec{Features: 1, Trees: []model.TreeSpec{stump(0, 1, 2, 3)}}))
	x, labels := predict.Dense(make([]float32, 20), 1), truth{Labels: make([]float32, 20)}
	cycle := func(times int) (heap int64) {
		for range times {
			p := must(predict.Open("cpu_predictor", m, predict.Options{}))
			must(p.LearningCurve(must(p.Cache(x)), labels))
			require.NoError(t, p.Close())
		}
		runtime.GC()
		runtime.GC() // the second empties the pools
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	times := 10_000
	if testing.Short() {
		times = 1000
	}
	before, goroutines := cycle(10), runtime.NumGoroutine()
	assert.Less(t, cycle(times)-before, int64(40_000))
	assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
}

// A choosingBackend walks tables of ten rows or more with a spy, and others on the CPU.
type choosingBackend struct{ *spy }

type chooser struct {
	predict.Forest
	large predict.Forest
}

func (b choosingBackend) Compile(m *model.Model) (predict.Forest, error) {
	return chooser{must(b.Backend.Compile(m)), must(b.spy.Compile(m))}, nil
}

func (c chooser) For(rows int) predict.Forest {
	if rows < 10 {
		return c.Forest
	}
	return c.large
}

func TestAChosenForestDoesAllTheWork(t *testing.T) {
	s := &spy{Backend: cpu.Default()}
	f, p := random(smallShape, choosingBackend{s}, predict.Options{})
	for rows, walked := range map[int]int{9: 0, 30: 30 * f.Trees()} {
		values := f.Rows(rows, 0.1, 1)
		x, margins := predict.Dense(values, f.Features), f.Margins(values, 0, f.Trees())
		assert.Equal(t, margins, must(p.Margins(x)))
		assert.Equal(t, f.Leaves(values, 0, f.Trees()), must(p.Leaves(x)))
		assert.Equal(t, map[string]float64{"rmse": 0}, must(p.Evaluate(x, truth{Labels: margins})))
		assert.EqualValues(t, 3*walked, s.steps.Swap(0))
	}
}
