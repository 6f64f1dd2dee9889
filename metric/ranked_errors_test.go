package metric_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

type rankedInput = metric.Data[float64]

func TestRankedMetricsExplainBadInput(t *testing.T) {
	nan, inf, p, y := math.NaN(), math.Inf(1), []float64{0.1, 0.2, 0.3}, []float64{0, 1, 0}
	for _, c := range []struct {
		spec, message string
		data          rankedInput
	}{
		{"auc", "auc: row 1: prediction NaN is not a number", rankedInput{Predictions: []float64{0, nan, nan}, Labels: y}},
		{"auc", "row 0: label -1 is outside [0, 1]; code the two classes as 0 and 1", rankedInput{Predictions: p, Labels: []float64{-1, 1, 1}}},
		{"auc", "row 2: weight -1 is negative", rankedInput{Predictions: p, Labels: y, Weights: []float64{1, 1, -1}}},
		{"auc", "row 1: weight +Inf is not a finite", rankedInput{Predictions: p, Labels: y, Weights: []float64{1, inf, 1}}},
		{"auc", "row 0: label 3 is not a class", rankedInput{Predictions: p, Labels: []float64{3}}},
		{"auc", "row 0: label 0.5 is not a class", rankedInput{Predictions: p, Labels: []float64{0.5}}},
		{"auc", "row 0, column 2: label 2", rankedInput{Predictions: p, Labels: []float64{0, 1, 2}, Targets: 3}},
		{"auc", "row 1: label +Inf is infinite", rankedInput{Predictions: p, Labels: []float64{0, inf, 2}, Groups: []int{3}}},
		{"auc", "ranks the rows of a query by one prediction", rankedInput{Predictions: p, Labels: y[:1], Groups: []int{1}}},
		{"aucpr", "row 2: label 2 is outside", rankedInput{Predictions: p, Labels: []float64{0, 1, 2}, Groups: []int{3}}},
		{"average-precision", "one weight per row, not per group", rankedInput{Predictions: p, Labels: y, Groups: []int{3}, Weights: p[:1]}},
		{"ndcg", "row 1: label 32 is not a whole number from 0 to 31", rankedInput{Predictions: p, Labels: []float64{0, 32, 1}}},
		{"ndcg", "row 2: label 0.5 is not a whole number", rankedInput{Predictions: p, Labels: []float64{0, 3, 0.5}}},
		{"ndcg", "row 1: weight NaN", rankedInput{Predictions: p, Labels: y, Groups: []int{1, 0, 2}, Weights: []float64{1, 1, nan}}},
		{"ndcg", "row 1: weight 0.2 differs from the 0.1 of an earlier row", rankedInput{Predictions: p, Labels: y, Weights: p}},
		{"ndcg", "row 2: weight 0.3 differs from the 0.1", rankedInput{Predictions: p, Labels: y, Weights: p, Queries: []int64{5, 6, 5}}},
		{"map", "row 0: label 2 is neither 0 nor 1; for graded relevance, use ndcg", rankedInput{Predictions: p, Labels: []float64{2, 1, 0}}},
		{"pre", "row 1: label 0.5 is neither", rankedInput{Predictions: p, Labels: []float64{0, 0.5, 1}}},
		{"ams@0.5", "3 predictions for 1 labels", rankedInput{Predictions: p, Labels: y[:1]}},
		{"cox-nloglik", "has no weighted form", rankedInput{Predictions: p, Labels: y, Weights: p}},
		{"cox-nloglik", "row 1: prediction -2 is negative; if it is a margin", rankedInput{Predictions: []float64{1, -2, 1}, Labels: y}},
		{"cox-nloglik", "row 1: prediction 0 is a hazard that makes", rankedInput{Predictions: []float64{0, 0, 1}, Labels: y}},
		{"cox-nloglik", "row 2: prediction +Inf is infinite", rankedInput{Predictions: []float64{1, 1, inf}, Labels: y}},
	} {
		_, err := scoreRanked(t, c.spec, nil, c.data)
		assert.ErrorIs(t, err, metric.ErrInput, c.message) //nolint:testifylint // the cases are independent
		assert.ErrorContains(t, err, c.message)
	}
}

func TestRankedMetricsExplainAMissingResult(t *testing.T) {
	p, zeros := []float64{0.1, 0.2, 0.3, 0.4}, make([]float64, 4)
	for _, c := range []struct {
		spec, message string
		data          rankedInput
	}{
		{"auc", "no row of weight above 0 has label 1", rankedInput{Predictions: p, Labels: zeros}},
		{"aucpr", "no row of weight above 0 has label 0", rankedInput{Predictions: p[:2], Labels: []float64{0, 1}, Weights: []float64{0, 1}}},
		{"auc", "has label 1 in column 1", rankedInput{Predictions: p, Labels: []float64{0, 0, 1, 0}, Targets: 2}},
		{"auc", "no row of weight above 0 is of class 0", rankedInput{Predictions: p, Labels: []float64{1, 1}}},
		{"auc", "every weight is 0", rankedInput{Predictions: p, Labels: zeros, Weights: zeros}},
		{"auc", "no query has rows with different labels", rankedInput{Predictions: p, Labels: []float64{0, 0, 1, 1}, Groups: []int{2, 2}}},
		{"aucpr", "no query has both", rankedInput{Predictions: p, Labels: zeros, Groups: []int{4}}},
		{"ndcg", "every weight is 0", rankedInput{Predictions: p, Labels: zeros, Weights: zeros}},
		{"ams@0", "every weight is 0", rankedInput{Predictions: p, Labels: zeros, Weights: zeros}},
		{"cox-nloglik", "no row is an event", rankedInput{Predictions: p, Labels: []float64{-1, -2, 0, -3}}},
	} {
		_, err := scoreRanked(t, c.spec, nil, c.data)
		assert.ErrorIs(t, err, metric.ErrUndefined, c.message) //nolint:testifylint // the cases are independent
		assert.ErrorContains(t, err, c.message)
	}
}

func TestRankedRowsOfWeightZeroAreNotChecked(t *testing.T) {
	nan := math.NaN()
	d := rankedInput{Predictions: []float64{nan, 5, 0.1, 0.4, 0.35, 0.8}, Labels: []float64{1, -7, 0, 0, 1, 1}}
	d.Weights = []float64{0, math.Copysign(0, -1), 1, 1, 1, 1}
	requireRanked(t, 0.75, "auc", nil, d)
	d.Groups, d.Weights = []int{2, 4}, []float64{0, 2}
	requireRanked(t, 0.5, "pre@2", nil, d)
	assert.True(t, math.IsNaN(d.Predictions[0]) && d.Labels[1] == -7, "the caller's rows have changed")
}

func TestARefusedBatchLeavesRankedMetricsAsTheyWere(t *testing.T) {
	first := rankedInput{Predictions: []float64{1, 2, 3}, Labels: []float64{0, 1, 0}, Queries: []int64{1, 1, 1}}
	a := accumulateRanked(t, first, "ndcg", "average-precision", "rmse")
	want := resultsOf(t, a)

	conflicting := rankedInput{Predictions: []float64{1, 2}, Labels: []float64{1, 1}, Queries: []int64{2, 1}, Weights: []float64{5, 5}}
	require.ErrorContains(t, a.Add(conflicting), "row 4: weight 5 differs from the 1")
	require.ErrorContains(t, a.Merge(accumulateRanked(t, conflicting, "ndcg", "average-precision", "rmse")), "query 1 has weight 1 in one accumulator and 5")
	require.ErrorContains(t, a.Add(rankedInput{Predictions: []float64{1}, Labels: []float64{1}}), "some rows have groups or query ids and others have none")
	require.Equal(t, want, resultsOf(t, a))
	require.NoError(t, a.Add(rankedInput{Predictions: []float64{1}, Labels: []float64{1}, Queries: []int64{2}}), "query 2 kept the refused weight")
}

// expiring is a context that ends after so many looks at it.
type expiring struct {
	context.Context
	looks int
}

func (e *expiring) Err() error {
	if e.looks--; e.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestRankedMetricsSurviveACancellationAtAnyPoint(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	backend, err := cpu.New(cpu.Options{Threads: 1})
	require.NoError(t, err)
	groups := drawGroups[float32](r, 40_000, 3000, hazards, hardLabels, nil)
	for _, d := range []metric.Data[float32]{drawRows[float32](r, 40_000, hazards, hardLabels, nil), groups, interleave(r, groups)} {
		specs := []string{"aucpr", "average-precision", "ndcg", "ams@0.5", "ams@0", "cox-nloglik"}
		want := resultsOf(t, accumulateRanked(t, d, specs...))
		for looks, done := 0, false; !done; looks += 1 + looks/2 {
			a, ctx := metric.NewAccumulator[float32](backend, mustList(specs...)...), &expiring{t.Context(), looks}
			if err := a.AddContext(ctx, d); err != nil {
				require.ErrorIs(t, err, context.Canceled)
				require.NoError(t, a.Add(d))
			}
			got, err := a.ResultsContext(ctx)
			if done = err == nil; !done {
				require.ErrorIs(t, err, context.Canceled)
				got = resultsOf(t, a)
			}
			require.True(t, slices.Equal(want, got), "after %d looks: %v", looks, got)
		}
	}
}
