package metric

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/curve"
	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/internal/simd"
)

// ClassWeights is the weight of the positive and of the negative rows among some rows.
type ClassWeights struct{ Positive, Negative float64 }

// Tie stands for any number of rows that share a score.
type Tie struct {
	Score float64
	ClassWeights
}

// Ties returns the rows of one column as one Tie for each distinct score that has weight, the highest first.
// The accumulator and the column are as for Curve, but it may be empty or lack a class.
//
// This is the first step to an area over more rows than one machine holds: send each tie to the worker for
// its range of scores, give each range to SummarizeRange, and those results to CombineRanges.
func (a *Accumulator[F]) Ties(ctx context.Context, column int) ([]Tie, error) {
	if a.rows == 0 {
		return nil, nil
	}
	_, engine, err := a.sortedColumn(ctx, column)
	if err != nil {
		return nil, err
	}
	ties := make([]Tie, 0, min(a.rows, 1<<20))
	engine.Ties(ctx, func(score, positive, negative float64) {
		ties = append(ties, Tie{score, ClassWeights{positive, negative}})
	})
	return ties, ctx.Err()
}

// RangeSummary is what one range of scores adds to the areas. It is plain data, to be sent between workers.
type RangeSummary struct {
	// Highest and Lowest are the range's extreme scores.
	Highest, Lowest float64
	// Above is the weight of the rows that score higher than the range, and Through that with the range's own.
	Above, Through ClassWeights
	// Misordered, Interpolated and Stepwise are the undivided sums of auc, aucpr and average-precision.
	Misordered, Interpolated, Stepwise float64
}

// SummarizeRange sums up the ties of one range of scores, given the weight of all rows that score higher.
// The ties may come in any order and repeat a score, but no other range may hold that score.
func SummarizeRange(ctx context.Context, ties []Tie, above ClassWeights) (RangeSummary, error) {
	if !above.valid() {
		return RangeSummary{}, refusal.New(ErrInput, "the weights above the range, %v, must be finite and not negative", above)
	}
	summary := RangeSummary{Highest: math.Inf(-1), Lowest: math.Inf(1), Above: above}
	var table curve.Table[float64]
	table.Reset(1, 1)
	n := 2 * len(ties)
	scores, labels, weights := make([]float64, 0, n), make([]float64, 0, n), make([]float64, 0, n)
	for i, tie := range ties {
		if math.IsNaN(tie.Score) || !tie.valid() {
			return RangeSummary{}, refusal.New(ErrInput, "tie %d is %v; it needs a score, and weights that are finite and not negative", i, tie)
		}
		for label, weight := range [...]float64{tie.Negative, tie.Positive} {
			if weight > 0 {
				scores, labels, weights = append(scores, tie.Score), append(labels, float64(label)), append(weights, weight)
				summary.Highest, summary.Lowest = max(summary.Highest, tie.Score), min(summary.Lowest, tie.Score)
				table.Heaviest = max(table.Heaviest, weight)
			}
		}
	}
	table.Append(scores, labels, weights)
	engine := &curve.Engine[float64]{ISA: simd.Best()}
	engine.Sort(ctx, &table, curve.Hard, 0)
	sums, scale := engine.SumsBelow(ctx, curve.Want{PR: true, AP: true}, above.Positive, above.Negative)
	summary.Through = ClassWeights{sums.Positive / scale, sums.Negative / scale}
	summary.Misordered, summary.Interpolated, summary.Stepwise = sums.Misordered/scale/scale, sums.PR/scale, sums.AP/scale
	return summary, ctx.Err()
}

func (w ClassWeights) valid() bool { return amount(w.Positive) == "" && amount(w.Negative) == "" }

// near allows for sums that were added in another order.
func (w ClassWeights) near(v ClassWeights) bool {
	return math.Abs(w.Positive-v.Positive) <= 1e-9*v.Positive && math.Abs(w.Negative-v.Negative) <= 1e-9*v.Negative
}

// CombineRanges returns auc, aucpr, auc-macro or average-precision from the summaries, in any order, of all
// ranges of each column of predictions. oneVsRest says that several columns are classes, not labels.
// Ranges that overlap, and weights that do not follow from the ranges above, are errors.
func CombineRanges(m *Metric, oneVsRest bool, columns ...[]RangeSummary) (float64, error) {
	if m.def.family != rankedFamily || !m.def.ranked.isArea() {
		return 0, refusal.New(ErrConfig, "%s is not an area under a curve, so it cannot be worked out from ranges of scores", m.Name())
	}
	if len(columns) == 0 {
		return 0, refusal.New(ErrUndefined, "%s: there are no rows to score", m.Name())
	}
	sums := make([]curve.Sums, len(columns))
	for i, ranges := range columns {
		var err error
		if sums[i], err = addRanges(m, ranges); err != nil {
			return 0, err
		}
	}
	return meanArea(m, sums, oneVsRest && len(columns) > 1)
}

func addRanges(m *Metric, ranges []RangeSummary) (curve.Sums, error) {
	ranges = slices.DeleteFunc(slices.Clone(ranges), func(r RangeSummary) bool { return r.Highest < r.Lowest })
	slices.SortFunc(ranges, func(a, b RangeSummary) int { return cmp.Compare(b.Highest, a.Highest) })
	var misordered, interpolated, stepwise exact.Sum
	var passed ClassWeights
	for i, r := range ranges {
		if i > 0 && r.Highest >= ranges[i-1].Lowest {
			return curve.Sums{}, refusal.New(ErrInput, "%s: two ranges both cover the score %v", m.Name(), r.Highest)
		}
		if !r.Above.near(passed) {
			return curve.Sums{}, refusal.New(ErrInput, "%s: the range from %v down was given the weights %v above it, but the higher ranges hold %v",
				m.Name(), r.Highest, r.Above, passed)
		}
		misordered.Add(r.Misordered)
		interpolated.Add(r.Interpolated)
		stepwise.Add(r.Stepwise)
		passed = r.Through
	}
	pairs := passed.Positive * passed.Negative
	if (min(passed.Positive, passed.Negative) > 0 && !(0x1p-900 < pairs && pairs < 0x1p1000)) ||
		misordered.Spoiled() || interpolated.Spoiled() || stepwise.Spoiled() {
		return curve.Sums{}, errWeightRange(m)
	}
	return curve.Sums{
		Positive: passed.Positive, Negative: passed.Negative,
		Misordered: misordered.Float64(), PR: interpolated.Float64(), AP: stepwise.Float64(),
	}, nil
}
