package xgbeam_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/mtime"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	xgbeam "github.com/xgeval/xgeval/beam"
	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
)

var areas = []string{"auc", "aucpr", "auc-macro", "average-precision"}

// column returns n values of f.
func column(n int, seed uint64, f func(*rand.Rand) float64) []float64 {
	random, values := rand.New(rand.NewPCG(seed, 1)), make([]float64, n)
	for i := range values {
		values[i] = f(random)
	}
	return values
}

func below(n int) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return float64(r.IntN(n)) }
}

var uniform = (*rand.Rand).Float64

func TestEveryMetricGivesTheResultOfOneMachine(t *testing.T) {
	for i, m := range sample.Metrics() {
		t.Run(m.Spec(), func(t *testing.T) {
			d := sample.Data[float64](m, 1500, m.Info().Name != "cox-nloglik", uint64(i))
			if groups, weights := d.Groups, d.Weights; len(groups) > 0 {
				d.Groups, d.Weights = nil, nil
				for id, size := range groups {
					d.Queries = append(d.Queries, slices.Repeat([]int64{int64(id)}, size)...)
					d.Weights = append(d.Weights, slices.Repeat(weights[id:id+1], size)...)
				}
			}
			o := xgbeam.Options{Metrics: []string{m.Spec()}, Params: m.Params(), ByQuery: len(d.Queries) > 0, Float32: i%2 == 0, RangeSize: 200}
			got, _, err := run(shards(d, 100), scoring(o))
			require.NoError(t, err)
			assertAsOnOneMachine(t, o, d, got)
		})
	}
}

func TestAreasAreExactAndSpreadEvenly(t *testing.T) {
	const rows, rangeSize = 20_000, 640
	for name, c := range map[string]struct {
		score func(*rand.Rand) float64
		batch int
	}{
		"uniform":                      {uniform, 900},
		"skewed":                       {func(r *rand.Rand) float64 { return math.Pow(r.Float64(), 200) }, 900},
		"one score":                    {func(*rand.Rand) float64 { return 0.5 }, 1},
		"mostly one score, row by row": {func(r *rand.Rand) float64 { return max(0.8, r.Float64()) }, 1},
		"ten scores":                   {below(10), 3},
		"signed zeros and infinities": {func(r *rand.Rand) float64 {
			return []float64{math.Inf(-1), math.Copysign(0, -1), 0, r.NormFloat64(), math.Inf(1)}[r.IntN(5)]
		}, 20},
	} {
		t.Run(name, func(t *testing.T) {
			d := metric.Data[float64]{Predictions: column(rows, 1, c.score), Labels: column(rows, 2, below(2))}
			d.Weights = column(rows, 3, func(r *rand.Rand) float64 { return 0.1 * float64(r.IntN(4)) })
			o := xgbeam.Options{Metrics: areas, RangeSize: rangeSize}
			got, job, err := run(shards(d, c.batch), scoring(o))
			require.NoError(t, err)
			assertAsOnOneMachine(t, o, d, got)

			sizes := job.Metrics().AllMetrics().Distributions()
			require.Len(t, sizes, 1)
			assert.Less(t, sizes[0].Result().Max, int64(4*rangeSize), "the most scores on one worker")
		})
	}
}

func TestAreasOfSeveralColumnsAndSoftLabels(t *testing.T) {
	const rows = 3000
	for name, d := range map[string]metric.Data[float64]{
		"classes":     {Predictions: column(3*rows, 1, below(500)), Labels: column(rows, 2, below(3)), Weights: column(rows, 3, uniform)},
		"labels":      {Predictions: column(2*rows, 1, uniform), Labels: column(2*rows, 2, below(2)), Targets: 2},
		"soft labels": {Predictions: column(rows, 1, below(500)), Labels: column(rows, 2, uniform)},
	} {
		t.Run(name, func(t *testing.T) {
			o := xgbeam.Options{Metrics: areas, RangeSize: 256}
			got, _, err := run(shards(d, 300), scoring(o))
			require.NoError(t, err)
			assertAsOnOneMachine(t, o, d, got)
		})
	}
}

func TestScatteredQueriesKeepTheirTiesInRowOrder(t *testing.T) {
	const rows = 2000
	d := metric.Data[float64]{Predictions: column(rows, 1, below(3)), Labels: column(rows, 2, below(2))}
	for _, id := range column(rows, 3, below(40)) {
		d.Queries, d.Weights = append(d.Queries, int64(id)), append(d.Weights, id/7)
	}
	o := xgbeam.Options{Metrics: append([]string{"ndcg@5", "map", "pre@3", "rmse", "ams@0.15"}, areas...), ByQuery: true, RangeSize: 64}
	got, _, err := run(shards(d, 90), scoring(o))
	require.NoError(t, err)
	assertAsOnOneMachine(t, o, d, got)

	d.Queries, d.Weights, o.ByQuery = nil, nil, false
	got, _, err = run(shards(d, 90), scoring(o))
	require.NoError(t, err)
	assertAsOnOneMachine(t, o, d, got)
}

func keyedSample() (data map[string]metric.Data[float64], keys []string, batches []xgbeam.Rows) {
	data = map[string]metric.Data[float64]{}
	for i, rows := range []int{3000, 700, 20} {
		key := fmt.Sprint(i)
		data[key] = metric.Data[float64]{Predictions: column(rows, uint64(i), uniform), Labels: column(rows, 9, below(2))}
		for _, batch := range shards(data[key], 200) {
			keys, batches = append(keys, key), append(batches, batch)
		}
	}
	return data, keys, batches
}

func TestEachKeyHasItsOwnResult(t *testing.T) {
	data, keys, batches := keyedSample()
	keys = append(keys, "one class", "no weight")
	batches = append(batches,
		xgbeam.Rows{Predictions: []float64{0.25, 0.75}, Labels: []float64{1, 1}},
		xgbeam.Rows{Predictions: []float64{0.25, 0.75}, Labels: []float64{0, 1}, Weights: []float64{0, 0}})
	o := xgbeam.Options{Metrics: []string{"AUC", "mae"}, RangeSize: 128}
	got, _, err := runKeyed(keys, batches, func(s beam.Scope, keyed beam.PCollection) (beam.PCollection, error) {
		return xgbeam.ScorePerKey(s, o, keyed)
	})
	require.NoError(t, err)
	for key, d := range data {
		assertAsOnOneMachine(t, o, d, got[key])
	}
	assert.Equal(t, map[string]float64{"mae": 0.5}, got["one class"].Metrics)
	assert.Contains(t, got["one class"].Undefined, "AUC")
	assert.Len(t, got["no weight"].Undefined, 2)
}

func init() {
	register.Function2x2(atMinute)
	register.Function2x2(keyByMinute)
}

func atMinute(key string, r xgbeam.Rows) (beam.EventTime, xgbeam.Rows) {
	return mtime.FromDuration(time.Duration(key[0]-'0') * time.Minute), r
}

func keyByMinute(w beam.Window, r xgbeam.Result) (string, xgbeam.Result) {
	return fmt.Sprint(w.MaxTimestamp().Milliseconds() / 60_000), r
}

func TestEachWindowHasItsOwnResult(t *testing.T) {
	data, keys, batches := keyedSample()
	o := xgbeam.Options{Metrics: []string{"auc", "logloss"}, RangeSize: 128}
	got, _, err := runKeyed(keys, batches, func(s beam.Scope, keyed beam.PCollection) (beam.PCollection, error) {
		out, err := xgbeam.Score(s, o, beam.WindowInto(s, window.NewFixedWindows(time.Minute), beam.ParDo(s, atMinute, keyed)))
		return beam.ParDo(s, keyByMinute, out), err
	})
	require.NoError(t, err)
	for key, d := range data {
		assertAsOnOneMachine(t, o, d, got[key])
	}
}

func TestBadInputFailsTheJobWithItsCause(t *testing.T) {
	type batches = []xgbeam.Rows
	half, labels, queries := []float64{0.5, 0.5}, []float64{0, 1}, []string{"a", "a"}
	good := xgbeam.Rows{Predictions: half, Labels: labels}
	for _, c := range []struct {
		metric  string
		byQuery bool
		batches batches
		want    string
	}{
		{"rmse", false, nil, "there are no rows"},
		{"auc", false, batches{{}}, "there are no rows"},
		{"auc", false, batches{{Predictions: half, Labels: []float64{1, 1}}}, "auc:"},
		{"logloss", false, batches{good, {Predictions: []float64{0.5, 2.3}, Labels: labels, Position: 70}}, "row 71: logloss: prediction 2.3"},
		{"auc", false, batches{{Predictions: half, Labels: []float64{0, 7}, Origin: xgbeam.Origin{File: "a.csv", Unit: "line", Numbers: []int64{2, 5}}}}, "a.csv, line 5: auc: label 7"},
		{"auc", false, batches{{Predictions: half[:1], Labels: labels}}, "1 predictions for 2 labels"},
		{"auc", false, batches{good, {Predictions: half, Labels: labels[:1]}}, "predictions each"},
		{"auc", false, batches{{Predictions: half, Labels: labels, Queries: queries}}, "set Options.ByQuery"},
		{"ndcg", false, batches{{Predictions: half, Labels: labels, Queries: queries}}, "set Options.ByQuery"},
		{"ndcg", true, batches{good}, "no query ids"},
		{"ndcg", true, batches{{Predictions: half, Labels: labels, Queries: queries[:1]}}, "1 query ids for 2 rows"},
		{"map", true, batches{{Predictions: []float64{1, 2, 3}, Labels: []float64{0, 0, math.NaN()}, Queries: []string{"a", "b", "a"}}}, "row 2: map: label NaN"},
		{"ndcg", true, batches{{Predictions: half, Labels: labels, Queries: queries}, {Predictions: half, Labels: labels, Queries: queries, Weights: half}}, `query "a" has rows of weight`},
		{"aucc", false, batches{good}, "the nearest is auc"},
	} {
		_, _, err := run(c.batches, scoring(xgbeam.Options{Metrics: []string{c.metric}, ByQuery: c.byQuery}))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestWrongOptionsAndTypesAreRefusedAtOnce(t *testing.T) {
	_, s := beam.NewPipelineWithRoot()
	rows := beam.Create(s, xgbeam.Rows{})
	_, err := xgbeam.Score(s, xgbeam.Options{}, rows)
	require.ErrorIs(t, err, metric.ErrConfig)
	_, err = xgbeam.ScorePerKey(s, xgbeam.Options{Metrics: areas}, rows)
	require.ErrorContains(t, err, "must be a PCollection of KV<string,xgbeam.Rows>")
}
