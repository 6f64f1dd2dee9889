package metric_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/metric"
)

// requireRanked expects ErrUndefined where the definition gives NaN.
func requireRanked[F metric.Float](t *testing.T, want float64, spec string, params metric.Params, d metric.Data[F]) {
	t.Helper()
	got, err := scoreRanked(t, spec, params, d)
	if math.IsNaN(want) {
		require.ErrorIs(t, err, metric.ErrUndefined, "%s of %v", spec, d)
		return
	}
	require.NoError(t, err, "%s of %v", spec, d)
	require.InDelta(t, want, got, 1e-12*max(1, want), "%s %v of %v", spec, params, d)
}

func TestAreasMatchBruteForce(t *testing.T) {
	t.Run("float32", testAreas[float32])
	t.Run("float64", testAreas[float64])
}

func testAreas[F metric.Float](t *testing.T) {
	eachDraw([]int{1, 2, 5, 33, 300}, func(r *rand.Rand, n int, score, weight draw) {
		for _, label := range []draw{hardLabels, rareLabels, among(0, 0.5, 1)} {
			d := drawRows[F](r, n, score, label, weight)
			rows := judgedRows(d)
			requireRanked(t, bruteROC(rows), "auc", nil, d)
			requireRanked(t, bruteROC(rows), "auc-macro", nil, d)
			requireRanked(t, bruteInterpolated(rows), "aucpr", nil, d)
			requireRanked(t, bruteStepwise(rows), "average-precision", nil, d)
		}
	})
}

func TestAreasOfSeveralColumnsMatchBruteForce(t *testing.T) {
	const columns = 3
	eachDraw([]int{4, 70}, func(r *rand.Rand, n int, score, weight draw) {
		for _, targets := range []int{1, columns} {
			d := metric.Data[float64]{Predictions: drawValues[float64](r, n*columns, score), Weights: drawValues[float64](r, n, weight), Targets: targets}
			if d.Labels = drawValues[float64](r, n*targets, softLabels); targets == 1 {
				d.Labels = drawValues[float64](r, n, among(0, 1, 1, 2))
			}
			var weighted, macro, interpolated, stepwise float64
			for column := range columns {
				rows := columnOf(d, column, columns)
				share := 1.0 / columns
				if positive, negative := classWeights(rows, func(float64) bool { return true }); targets == 1 {
					share = positive / (positive + negative)
				}
				weighted, macro = weighted+share*bruteROC(rows), macro+bruteROC(rows)/columns
				interpolated, stepwise = interpolated+bruteInterpolated(rows)/columns, stepwise+bruteStepwise(rows)/columns
			}
			requireRanked(t, weighted, "auc", nil, d)
			requireRanked(t, macro, "auc-macro", nil, d)
			requireRanked(t, interpolated, "aucpr", nil, d)
			requireRanked(t, stepwise, "average-precision", nil, d)
		}
	})
}

func columnOf(d metric.Data[float64], column, columns int) (rows []judged) {
	for row := range len(d.Predictions) / columns {
		r := judged{score: d.Predictions[row*columns+column], weight: 1}
		if d.Targets > 1 {
			r.label = d.Labels[row*columns+column]
		} else if d.Labels[row] == float64(column) {
			r.label = 1
		}
		if len(d.Weights) > 0 {
			r.weight = d.Weights[row]
		}
		rows = append(rows, r)
	}
	return rows
}

// Whole weights make the pairs countable exactly, at sizes that take the sort through its buckets and threads.
func TestLargeROCAreaCountsEveryPair(t *testing.T) {
	n := 300_000
	if testing.Short() {
		n = 40_000
	}
	for i, score := range drawnScores {
		d := drawRows[float32](rand.New(rand.NewPCG(3, uint64(i))), n, score, hardLabels, []draw{nil, among(0, 1, 3)}[i%2])
		var negatives []float64 // each as often as it weighs
		rows := judgedRows(d)
		for _, r := range rows {
			negatives = append(negatives, slices.Repeat([]float64{r.score}, int(r.weight*(1-r.label)))...)
		}
		slices.Sort(negatives)
		var halves, positives float64
		for _, r := range rows {
			below, _ := slices.BinarySearch(negatives, r.score)
			through, _ := slices.BinarySearch(negatives, math.Nextafter(r.score, math.Inf(1)))
			if math.IsInf(r.score, 1) {
				through = len(negatives)
			}
			halves, positives = halves+r.label*r.weight*float64(below+through), positives+r.label*r.weight
		}
		got, err := scoreRanked(t, "auc", nil, d)
		require.NoError(t, err)
		require.Equal(t, halves/(2*positives*float64(len(negatives))), got, "scores of kind %d", i)
	}
}

func TestAreasDoNotDependOnTheScaleOfAClass(t *testing.T) {
	d := drawRows[float64](rand.New(rand.NewPCG(1, 1)), 200, drawnScores[2], hardLabels, drawnWeights[1])
	want, weights := bruteROC(judgedRows(d)), slices.Clone(d.Weights)
	for _, scales := range [][2]float64{{1e-300, 1e-300}, {1e300, 1e300}, {1, 1e-40}, {1e-150, 1e150}} {
		for i, label := range d.Labels {
			d.Weights[i] = weights[i] * scales[int(label)]
		}
		requireRanked(t, want, "auc", nil, d)
	}
}

func TestQueryMetricsMatchBruteForce(t *testing.T) {
	t.Run("float32", testQueryMetrics[float32])
	t.Run("float64", testQueryMetrics[float64])
}

func testQueryMetrics[F metric.Float](t *testing.T) {
	exponential, linear := func(y float64) float64 { return math.Exp2(y) - 1 }, func(y float64) float64 { return y }
	eachDraw([]int{1, 6, 24, 90}, func(r *rand.Rand, largest int, score, weight draw) {
		check := func(spec string, params metric.Params, label draw, withoutHits float64, brute func([]judged) float64) {
			d := drawGroups[F](r, 2*largest, largest, score, label, weight)
			want := meanOverGroups(d, withoutHits, brute)
			requireRanked(t, want, spec, params, d)
			requireRanked(t, want, spec, params, interleave(r, d))
		}
		k, at := 32, ""
		if r.IntN(3) > 0 {
			k = 1 + r.IntN(largest+2)
			at = fmt.Sprint("@", k)
		}
		check("ndcg"+at, nil, gradedLabels, 1, func(g []judged) float64 { return bruteNDCG(g, k, exponential, false) })
		check("ndcg"+at+"-", metric.Params{"ndcg_ties": "average"}, rareLabels, 0, func(g []judged) float64 { return bruteNDCG(g, k, exponential, true) })
		check("ndcg"+at, metric.Params{"ndcg_exp_gain": "0"}, realLabels, 1, func(g []judged) float64 { return bruteNDCG(g, k, linear, false) })
		check("map"+at, nil, rareLabels, 1, func(g []judged) float64 { return bruteMAP(g, k) })
		check("map"+at+"-", nil, hardLabels, 0, func(g []judged) float64 { return bruteMAP(g, k) })
		check("pre"+at, nil, hardLabels, 0, func(g []judged) float64 { return hitsIn(g, k) / float64(min(k, len(g))) })
		for _, label := range []draw{rareLabels, gradedLabels, anyTimes} {
			check("auc", nil, label, math.NaN(), bruteOrderedPairs)
		}
		for _, label := range []draw{rareLabels, hardLabels, softLabels} {
			check("aucpr", nil, label, math.NaN(), bruteInterpolated)
		}
	})
}

// meanOverGroups gives a group without a score the fallback, and leaves it out if that is NaN.
func meanOverGroups[F metric.Float](d metric.Data[F], fallback float64, brute func([]judged) float64) float64 {
	var sum, weights float64
	rows := judgedRows(d)
	for group, size := range d.Groups {
		score, weight := brute(rows[:size]), 1.0
		if rows = rows[size:]; math.IsNaN(score) {
			score = fallback
		}
		if len(d.Weights) > 0 {
			weight = float64(d.Weights[group])
		}
		if size > 0 && !math.IsNaN(score) {
			sum, weights = sum+score*weight, weights+weight
		}
	}
	return sum / weights
}

func TestRowsWithoutGroupsAreOneQuery(t *testing.T) {
	for i, score := range drawnScores {
		d := drawRows[float64](rand.New(rand.NewPCG(2, uint64(i))), 1500, score, hardLabels, nil)
		rows := judgedRows(d)
		requireRanked(t, hitsIn(rows, 700)/700, "pre@700", nil, d)
		requireRanked(t, bruteMAP(rows, 3), "map@3", nil, d)
		whole := bruteNDCG(rows, len(rows), func(y float64) float64 { return y }, false)
		requireRanked(t, whole, "ndcg", metric.Params{"lambdarank_pair_method": "mean"}, d)
	}
}

func TestAMSMatchesBruteForce(t *testing.T) {
	eachDraw([]int{1, 2, 10, 300}, func(r *rand.Rand, n int, score, weight draw) {
		for _, label := range []draw{hardLabels, softLabels} {
			d := drawRows[float64](r, n, score, label, weight)
			for _, share := range []float64{0, 0.125, 0.5, 1} {
				want := bruteAMS(judgedRows(d), int(share*float64(n)))
				got, err := scoreRanked(t, fmt.Sprint("ams@", share), nil, d)
				require.Equal(t, math.IsNaN(want), err != nil, "%v", err)
				if err == nil { // the plain formula cancels in the square of a small result
					require.InDelta(t, want*want, got*got, 1e-12*max(1, want*want), "ams@%v of %v", share, d)
				}
			}
		}
	})
}

func TestCoxMatchesBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for _, n := range []int{1, 2, 3, 40, 1000} {
		for _, time := range []draw{someTimes, anyTimes, among(1), among(-1, 0)} {
			wide, narrow := drawRows[float64](r, n, hazards, time, nil), drawRows[float32](r, n, hazards, time, nil)
			requireRanked(t, bruteCox(judgedRows(wide)), "cox-nloglik", nil, wide)
			requireRanked(t, bruteCox(judgedRows(narrow)), "cox-nloglik", nil, narrow)
		}
	}
	// XGBoost keeps the risk set by subtraction, and gives NaN for these.
	requireRanked(t, math.Ln2/3, "cox-nloglik", nil, metric.Data[float32]{Predictions: []float32{1e20, 1, 1}, Labels: []float32{1, 2, 3}})
	requireRanked(t, math.Log(6)/3, "cox-nloglik", nil, metric.Data[float64]{Predictions: []float64{1e308, 1e308, 1e308}, Labels: []float64{1, 2, 3}})
}

func TestRankedMetricsMatchScikitLearn(t *testing.T) {
	text, err := os.ReadFile("testdata/ranked_sklearn.json")
	require.NoError(t, err)
	var cases []struct {
		metric.Data[float64]
		Params   metric.Params
		Expected map[string]float64
		Curve    *struct{ Thresholds, FalseRate, TrueRate, Precision []float64 }
	}
	require.NoError(t, json.Unmarshal(text, &cases))
	require.NotEmpty(t, cases)
	for _, c := range cases {
		for spec, want := range c.Expected {
			requireRanked(t, want, spec, c.Params, c.Data)
		}
		if c.Curve == nil {
			continue
		}
		curve, err := accumulateRanked(t, c.Data, "auc").Curve(0, 0)
		require.NoError(t, err)
		falseRate, trueRate := curve.ROC()
		precision, recall := curve.PrecisionRecall()
		require.Equal(t, append([]float64{math.Inf(1)}, c.Curve.Thresholds...), curve.Thresholds)
		require.InDeltaSlice(t, c.Curve.FalseRate, falseRate, 1e-12)
		require.InDeltaSlice(t, c.Curve.TrueRate, trueRate, 1e-12)
		require.InDeltaSlice(t, c.Curve.Precision, precision, 1e-12)
		require.Equal(t, trueRate, recall)
	}
}
