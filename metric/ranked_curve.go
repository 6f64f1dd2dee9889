package metric

import (
	"context"
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/curve"
	"github.com/xgeval/xgeval/internal/refusal"
)

// Curve holds what a binary classifier finds at each threshold, from the highest down. Its slices have one
// length. As in scikit-learn's roc_curve, the first point has threshold +Inf and finds nothing.
type Curve struct {
	Thresholds []float64
	// TruePositives and FalsePositives are the weight of each class among the rows that score at least the threshold.
	TruePositives, FalsePositives []float64
}

// ROC returns the false and the true positive rate at each threshold.
func (c Curve) ROC() (falseRate, trueRate []float64) {
	return sharesOfLast(c.FalsePositives), sharesOfLast(c.TruePositives)
}

// PrecisionRecall returns the precision and the recall at each threshold. The first precision is 1.
func (c Curve) PrecisionRecall() (precision, recall []float64) {
	precision = make([]float64, len(c.TruePositives))
	for i, hits := range c.TruePositives {
		if precision[i] = 1; i > 0 {
			precision[i] = hits / (hits + c.FalsePositives[i])
		}
	}
	return precision, sharesOfLast(c.TruePositives)
}

func sharesOfLast(values []float64) []float64 {
	shares := make([]float64, len(values))
	for i, value := range values {
		shares[i] = value / values[len(values)-1]
	}
	return shares
}

// Curve returns the curve of one column of predictions: 0 for a binary problem, else a class against the rest
// or a label. The accumulator needs auc, aucpr, auc-macro or average-precision, whose sort the curve shares;
// if the rows have queries, one of the last two.
//
// With maxPoints 0 there is a point for every distinct score. Otherwise there are at most so many, spread
// evenly along the ROC curve and including both its ends, which is what a plot needs.
func (a *Accumulator[F]) Curve(column, maxPoints int) (Curve, error) {
	return a.CurveContext(context.Background(), column, maxPoints)
}

// CurveContext is Curve that gives up when the context ends.
func (a *Accumulator[F]) CurveContext(ctx context.Context, column, maxPoints int) (Curve, error) {
	if maxPoints < 0 || maxPoints == 1 {
		return Curve{}, refusal.New(ErrConfig, "a curve cannot be thinned to %d points; ask for 2 or more, or 0 for all", maxPoints)
	}
	m, engine, err := a.sortedColumn(ctx, column)
	if err != nil {
		return Curve{}, err
	}
	c := Curve{[]float64{math.Inf(1)}, []float64{0}, []float64{0}}
	engine.Points(ctx, max(0, maxPoints-1), func(score, positive, negative float64) {
		c.Thresholds = append(c.Thresholds, score)
		c.TruePositives, c.FalsePositives = append(c.TruePositives, positive), append(c.FalsePositives, negative)
	})
	switch positive, negative := c.TruePositives[len(c.Thresholds)-1], c.FalsePositives[len(c.Thresholds)-1]; {
	case ctx.Err() != nil:
		return Curve{}, ctx.Err()
	case finite(positive+negative) != "":
		return Curve{}, errWeightRange(m)
	case positive == 0 || negative == 0:
		return Curve{}, errClassAbsent(m, positive, negative, columnAmong(column, a.layout.perRow), a.layout.perRow != a.layout.targets)
	}
	return c, nil
}

func errWeightRange(m *Metric) error {
	return refusal.New(ErrUndefined, "%s: the sums of the weights leave the range of float64; rescale them", m.Name())
}

// sortedColumn returns a metric that is an area over all rows, and those rows in the order of one column.
func (a *Accumulator[F]) sortedColumn(ctx context.Context, column int) (*Metric, *curve.Engine[F], error) {
	t, at := a.rankedTally(), -1
	if t != nil {
		at = slices.IndexFunc(t.metrics, func(m *Metric) bool { return t.overAllRows(m.def.ranked) })
	}
	switch {
	case at < 0:
		return nil, nil, refusal.New(ErrConfig, "a curve needs auc-macro, average-precision, or auc or aucpr without queries, but the metrics are %v", a.metrics)
	case a.rows == 0:
		return nil, nil, refusal.New(ErrUndefined, "%s: there are no rows to score", t.metrics[at].Name())
	case column < 0 || column >= a.layout.perRow:
		return nil, nil, refusal.New(ErrConfig, "there is no column %d among %d of predictions", column, a.layout.perRow)
	}
	if err := t.fetch(ctx); err != nil {
		return nil, nil, err
	}
	t.rows.order()
	return t.metrics[at], t.sorted(ctx, t.areaView(), column), ctx.Err()
}

// rankedTally returns the tally of the metrics that sort, or nil.
func (a *Accumulator[F]) rankedTally() *rankedTally[F] {
	for _, t := range a.tallies {
		if ranked, ok := t.(*rankedTally[F]); ok {
			return ranked
		}
	}
	return nil
}
