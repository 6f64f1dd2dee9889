package predict_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

func TestTheCacheWalksOnlyNewTrees(t *testing.T) {
	eachSpy(t, func(t *testing.T, s *spy) {
		const rows = 30
		f, p := random(smallShape, s, predict.Options{})
		values := f.Rows(rows, 0.1, 1)
		x := must(p.Cache(predict.Dense(values, f.Features)))
		for _, step := range []struct{ begin, end, walked int }{
			{0, 4, 4}, {0, 4, 0}, {0, 9, 5}, {0, 2, 2}, {3, 5, 2}, {3, 10, 5}, {4, 4, 0}, {0, 10, 10},
		} {
			view := must(p.WithRange(predict.Rounds(step.begin, step.end)))
			got := must(view.Margins(x))
			assert.Equal(t, f.Margins(values, step.begin, step.end), got, step)
			assert.EqualValues(t, rows*step.walked, s.steps.Swap(0), step)
			clear(got)
		}
		labels := truth{Labels: f.Margins(values, 0, 10)}
		assert.Equal(t, map[string]float64{"rmse": 0}, must(p.Evaluate(x, labels)))
		assert.Zero(t, s.steps.Load())
	})
}

func TestTheCacheIsNeverStale(t *testing.T) {
	f, p := random(smallShape, cpu.Default(), predict.Options{})
	values, base := f.Rows(30, 0.1, 1), slices.Repeat([]float32{randomforest.BaseScore}, 30)
	want, zeroed := f.Margins(values, 0, 10), must(p.Margins(predict.Dense(values, f.Features).WithBaseMargin(make([]float32, 30))))
	x := must(p.Cache(predict.Dense(values, f.Features).WithBaseMargin(base)))
	other, q := random(randomforest.Shape{Features: f.Features, Rounds: 2, Depth: 2, Thresholds: 9}, cpu.Default(), predict.Options{})
	wantOther := other.Margins(values, 0, 2)

	clear(values)
	clear(base)
	assert.Equal(t, want, must(p.Margins(x)), "the table is a copy")
	assert.Equal(t, zeroed, must(p.Margins(x.WithBaseMargin(base))), "a new base margin makes a new table")
	assert.Equal(t, wantOther, must(q.Margins(x)), "another model has other margins")
	assert.Equal(t, want, must(p.Margins(x)))
}

func TestTheCacheIsBoundedAndCanBeReleased(t *testing.T) {
	eachSpy(t, func(t *testing.T, s *spy) {
		const rows, bound = 1000, 60_000 // a table takes 28 bytes a row, so two fit
		f, p := random(smallShape, s, predict.Options{CacheBytes: bound})
		values := f.Rows(rows, 0, 1)
		x := predict.Dense(values, f.Features)
		walks := func(x predict.Features) bool {
			assert.Equal(t, f.Margins(values, 0, 10), must(p.Margins(x)))
			assert.LessOrEqual(t, p.CachedBytes(), int64(bound))
			return s.steps.Swap(0) > 0
		}
		a, b := must(p.Cache(x)), must(p.Cache(x))
		assert.Equal(t, []bool{true, true, false}, []bool{walks(a), walks(b), walks(a)})
		c := must(p.Cache(x))
		assert.Equal(t, []bool{true, false, true, false}, []bool{walks(c), walks(a), walks(b), walks(b)})

		for _, table := range []predict.Features{a, a, b, c, x} {
			require.NoError(t, p.Release(table))
		}
		assert.Equal(t, []bool{true, true}, []bool{walks(b), walks(b)})
		assert.Zero(t, p.CachedBytes())
		assert.EqualValues(t, 1, s.open.Load(), "only the forest is left")
		refused(t, errorOf(p.Cache(predict.Dense(f.Rows(3*rows, 0, 1), f.Features))), metric.ErrConfig, "bounded to 60000")
	})
}
