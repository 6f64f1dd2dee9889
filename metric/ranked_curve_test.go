package metric_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/metric"
)

func TestCurveCountsTheRowsAtEachThreshold(t *testing.T) {
	eachDraw([]int{600}, func(r *rand.Rand, n int, score, weight draw) {
		d := drawRows[float64](r, n, score, []draw{hardLabels, softLabels}[r.IntN(2)], weight)
		a, rows := accumulateRanked(t, d, "auc"), judgedRows(d)
		c, err := a.Curve(0, 0)
		require.NoError(t, err)
		falseRate, trueRate := c.ROC()
		area := 0.0
		for i := 1; i < len(c.Thresholds); i++ {
			positive, negative := classWeights(rows, func(score float64) bool { return score >= c.Thresholds[i] })
			require.InDelta(t, positive, c.TruePositives[i], 1e-13*positive)
			require.InDelta(t, negative, c.FalsePositives[i], 1e-13*negative)
			area += (falseRate[i] - falseRate[i-1]) * (trueRate[i] + trueRate[i-1]) / 2
		}
		require.InDelta(t, bruteROC(rows), area, 1e-12)
	})
}

func TestAThinnedCurveKeepsItsEndsAndItsShape(t *testing.T) {
	a := accumulateRanked(t, drawRows[float32](rand.New(rand.NewPCG(1, 1)), 5000, drawnScores[0], rareLabels, nil), "aucpr")
	whole, err := a.Curve(0, 0)
	require.NoError(t, err)
	for _, limit := range []int{2, 3, 50} {
		thin, err := a.Curve(0, limit)
		require.NoError(t, err)
		require.Len(t, thin.Thresholds, limit)
		falseRate, trueRate := thin.ROC()
		for i, threshold := range thin.Thresholds {
			at := slices.Index(whole.Thresholds, threshold)
			require.Equal(t, whole.TruePositives[at], thin.TruePositives[i])
			require.InDelta(t, float64(i)/float64(limit-1), (falseRate[i]+trueRate[i])/2, 0.002)
		}
		assert.Equal(t, slices.Min(whole.Thresholds), thin.Thresholds[limit-1])
	}
}

func TestCurveExplainsWhyThereIsNone(t *testing.T) {
	d := rankedInput{Predictions: []float64{1, 2}, Labels: []float64{1, 1}}
	problem := func(a *metric.Accumulator[float64], column, limit int) error {
		_, err := a.Curve(column, limit)
		return err
	}
	require.ErrorContains(t, problem(accumulateRanked(t, d, "rmse"), 0, 0), "a curve needs")
	require.ErrorContains(t, problem(accumulateRanked(t, d, "auc"), 1, 0), "no column 1")
	require.ErrorContains(t, problem(accumulateRanked(t, d, "auc"), 0, 1), "cannot be thinned")
	require.ErrorContains(t, problem(accumulateRanked(t, d, "auc"), 0, 0), "needs both classes")
	require.ErrorContains(t, problem(accumulateRanked(t, rankedInput{}, "auc"), 0, 0), "no rows")
}

func TestRangesOfScoresCombineToTheAreas(t *testing.T) {
	eachDraw([]int{200}, func(r *rand.Rand, n int, score, weight draw) {
		d := drawRows[float64](r, n, score, softLabels, weight)
		var ties []metric.Tie
		for from := 0; from < n; from += 50 {
			found, err := accumulateRanked(t, d.Slice(from, from+50), "auc").Ties(t.Context(), 0)
			require.NoError(t, err)
			ties = append(ties, found...)
		}
		cuts := append(drawValues[float64](r, 4, score), math.Inf(-1))
		slices.Sort(cuts)
		var ranges []metric.RangeSummary
		var above metric.ClassWeights
		for _, cut := range slices.Backward(cuts) {
			summary, err := metric.SummarizeRange(t.Context(), slices.DeleteFunc(slices.Clone(ties), func(tie metric.Tie) bool { return tie.Score < cut }), above)
			require.NoError(t, err)
			ties = slices.DeleteFunc(ties, func(tie metric.Tie) bool { return tie.Score >= cut })
			ranges, above = slices.Insert(ranges, r.IntN(len(ranges)+1), summary), summary.Through
		}
		for i, brute := range []func([]judged) float64{bruteROC, bruteInterpolated, bruteStepwise} {
			got, err := metric.CombineRanges(mustList("auc", "aucpr", "average-precision")[i], false, ranges)
			require.NoError(t, err)
			require.InDelta(t, brute(judgedRows(d)), got, 1e-12)
		}
	})
}

func TestRangesThatDoNotFitTogetherAreRefused(t *testing.T) {
	one := metric.ClassWeights{Positive: 1, Negative: 1}
	summarize := func(score float64, above metric.ClassWeights) metric.RangeSummary {
		summary, err := metric.SummarizeRange(t.Context(), []metric.Tie{{Score: score, ClassWeights: one}}, above)
		require.NoError(t, err)
		return summary
	}
	combine := func(spec string, ranges ...metric.RangeSummary) error {
		_, err := metric.CombineRanges(mustList(spec)[0], false, ranges)
		return err
	}
	top := summarize(2, metric.ClassWeights{})
	require.ErrorContains(t, combine("auc", top, summarize(2, one)), "two ranges both cover the score 2")
	require.ErrorContains(t, combine("auc", summarize(1, one)), "but the higher ranges hold")
	require.ErrorContains(t, combine("ndcg", top), "not an area")
	_, err := metric.SummarizeRange(t.Context(), []metric.Tie{{Score: math.NaN(), ClassWeights: one}}, one)
	require.ErrorIs(t, err, metric.ErrInput)
}
