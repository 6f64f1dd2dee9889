package wasm_test

import (
	"errors"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/backend/wasm"
	"github.com/xgeval/xgeval/conformance"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

func open(t testing.TB, options wasm.Options) *wasm.Backend {
	t.Helper()
	b, err := wasm.Open(options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, b.Close()) })
	return b
}

func TestConformance(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a minute under the race detector or an emulator")
	}
	report := conformance.Run(t.Context(), open(t, wasm.Options{}))
	require.NoError(t, report.Err())
	for _, suite := range report.Suites {
		assert.Positive(t, suite.Passed, suite.Suite)
	}
}

func mustMetric(t testing.TB, name string) *metric.Metric {
	t.Helper()
	m, err := metric.New(name, nil)
	require.NoError(t, err)
	return m
}

// assertScores compares a metric of so many seeded rows with the CPU's.
func assertScores(t *testing.T, b *wasm.Backend, name string, rows int) {
	t.Helper()
	m := mustMetric(t, name)
	data := sample.Data[float32](m, rows, true, 1)
	want, errCPU := metric.Score(t.Context(), cpu.Default(), m, data)
	got, err := metric.Score(t.Context(), b, m, data)
	if assert.NoError(t, errors.Join(errCPU, err)) {
		assert.Equal(t, want, got, name)
	}
}

func forestOf(t testing.TB, shape randomforest.Shape) (*randomforest.Forest, *model.Model) {
	t.Helper()
	f := randomforest.New(shape, 1)
	m, err := model.Parse(f.JSON())
	require.NoError(t, err)
	return f, m
}

var small = randomforest.Shape{Features: 8, Rounds: 10, Depth: 4, Thresholds: 50}

func assertPredicts(t *testing.T, p *predict.Predictor, f *randomforest.Forest, rows int) {
	t.Helper()
	values := f.Rows(rows, 0.1, 1)
	got, err := p.Margins(predict.Dense(values, f.Features))
	if assert.NoError(t, err) {
		assert.Equal(t, f.Margins(values, 0, f.Trees()), got)
	}
}

func TestRowsPassThroughAFixedWindow(t *testing.T) {
	b := open(t, wasm.Options{})
	f, m := forestOf(t, small)
	p, err := predict.New(m, b, predict.Options{})
	require.NoError(t, err)
	work := func(rows int) int64 {
		for _, name := range []string{"rmse", "mlogloss", "r2", "f1"} {
			assertScores(t, b, name, rows)
		}
		assertPredicts(t, p, f, rows/10)
		return b.MemoryBytes()
	}
	assert.Equal(t, work(10_000), work(500_001))
}

func TestWorkPastTheBudgetIsRefused(t *testing.T) {
	const budget = 8 << 20
	b, auc := open(t, wasm.Options{MemoryLimit: budget}), mustMetric(t, "auc")
	f, m := forestOf(t, small)
	p, err := predict.New(m, b, predict.Options{})
	require.NoError(t, err)

	_, err = metric.Score(t.Context(), b, auc, sample.Data[float32](auc, 1_000_000, false, 1))
	require.ErrorIs(t, err, wasm.ErrMemory)
	require.ErrorContains(t, err, "budget of 8 MiB")
	_, large := forestOf(t, randomforest.Shape{Features: 8, Rounds: 30, Depth: 12, Thresholds: 50})
	_, err = predict.New(large, b, predict.Options{})
	require.ErrorIs(t, err, wasm.ErrMemory)

	assertScores(t, b, "auc", 1000)
	assertScores(t, b, "logloss", 1_000_000)
	assertPredicts(t, p, f, 100)
	assert.Less(t, b.MemoryBytes(), int64(2*budget))
}

func TestGoroutinesShareABackEndAndAModel(t *testing.T) {
	b := open(t, wasm.Options{})
	f, m := forestOf(t, small)
	p, err := predict.New(m, b, predict.Options{})
	require.NoError(t, err)
	var all sync.WaitGroup
	for i := range 64 {
		all.Go(func() {
			assertScores(t, b, "logloss", 2000+i)
			assertPredicts(t, p, f, 1+10*i)
			assertScores(t, b, "auc", 100+i)
		})
	}
	all.Wait()
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools let go on the second
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// assertNoLeak allows for what a first few rounds set up, and then for 1 MiB.
func assertNoLeak(t *testing.T, rounds int, used func() int64, round func()) {
	t.Helper()
	if testing.Short() {
		rounds /= 10
	}
	for range rounds / 2 {
		round()
	}
	before, goroutines := used(), runtime.NumGoroutine()
	for range rounds {
		round()
	}
	assert.Less(t, used()-before, int64(1<<20))
	assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
}

func TestClosingLeaksNothing(t *testing.T) {
	_, m := forestOf(t, randomforest.Shape{Features: 2, Rounds: 1, Depth: 2, Thresholds: 5})
	predictOnce := func(p *predict.Predictor, err error) {
		require.NoError(t, err)
		_, err = p.PredictRow(nil, []float32{0, 0})
		require.NoError(t, errors.Join(err, p.Close()))
	}
	t.Run("predictors", func(t *testing.T) {
		b := open(t, wasm.Options{})
		assertNoLeak(t, 10_000, liveBytes, func() { predictOnce(predict.New(m, b, predict.Options{})) })
	})
	t.Run("idle back ends", func(t *testing.T) {
		assertNoLeak(t, 10_000, liveBytes, func() {
			b, err := wasm.Open(wasm.Options{})
			require.NoError(t, errors.Join(err, b.Close()))
		})
	})
	t.Run("guests", func(t *testing.T) { // each takes megabytes, so a few would show
		assertNoLeak(t, 100, liveBytes, func() { predictOnce(predict.Open("wasm_predictor", m, predict.Options{})) })
	})
}

func TestAClosedBackEndIsUnavailable(t *testing.T) {
	b, rmse := open(t, wasm.Options{}), mustMetric(t, "rmse")
	_, m := forestOf(t, small)
	p, err := predict.New(m, b, predict.Options{})
	require.NoError(t, err)
	require.NoError(t, b.Close())
	_, err = metric.Score(t.Context(), b, rmse, sample.Data[float32](rmse, 3, false, 1))
	require.ErrorIs(t, err, metric.ErrUnavailable)
	_, err = p.PredictRow(nil, make([]float32, small.Features))
	require.ErrorIs(t, err, metric.ErrUnavailable)
	assert.NoError(t, p.Close())
}

func TestBadOptionsAreRefused(t *testing.T) {
	_, err := wasm.Open(wasm.Options{MemoryLimit: -1})
	require.ErrorIs(t, err, metric.ErrConfig)
	_, err = wasm.Open(wasm.Options{CacheDir: "wasm_test.go"})
	require.ErrorIs(t, err, metric.ErrUnavailable)
}

func TestMachineCodeIsKeptInTheCache(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the module again")
	}
	dir := t.TempDir()
	assertScores(t, open(t, wasm.Options{CacheDir: dir}), "rmse", 10)
	kept, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	require.NoError(t, err)
	assert.NotEmpty(t, kept)
}
