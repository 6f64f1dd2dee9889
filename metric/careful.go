package metric

import (
	"context"
	"math"

	"github.com/xgeval/xgeval/internal/reduce"
	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/metric/formula"
)

// reduceCarefully is the slow path that all back ends share. It sums the batch on the host and looks at every
// loss on the way: it computes custom ones, redoes in float64 those that float32 could not carry, and reports
// the first row that is really bad.
func (s *stream[F]) reduceCarefully(ctx context.Context, in *input[F]) error {
	err := in.eachPiece(ctx, func(piece Data[F], firstRow int64) error {
		columns := reduce.Columns[F](piece)
		look := inspection[F]{stream: s, data: piece, shape: in.shape, firstRow: firstRow}
		reduce.Run(simd.Best(), &s.staged.Reduction, &columns, 0, columns.Elements(), look.mend)
		s.staged.advance(columns.Elements())
		if look.first != nil {
			return look.first
		}
		return nil
	})
	if err == nil && !s.staged.Finite() {
		return refusal.New(ErrInput, "%s: the weighted losses add up beyond the range of float64; rescale the data or the weights", s.owners[0].metric.Name())
	}
	return err
}

// inspection looks at the losses of one piece of a batch.
type inspection[F Float] struct {
	*stream[F]
	data     Data[F]
	shape    Shape
	firstRow int64
	element  element
	first    *RowError // the earliest so far
}

func (in *inspection[F]) mend(term, start int, losses []float64) {
	owner := in.owners[term]
	for i, loss := range losses {
		row, weight := (start+i)/in.shape.Targets, 1.0
		if in.first != nil && in.first.Row <= in.firstRow+int64(row) {
			return
		}
		if in.shape.Weights {
			weight = float64(in.data.Weights[row])
		}
		problem := checkWeight(weight, !owner.how.nonNegative)
		if problem.cause == "" && weight != 0 && (owner.how.custom != nil || !(math.Abs(loss) <= math.MaxFloat64)) {
			losses[i], problem = in.redo(owner.how, &in.staged.Terms[term], start+i)
		}
		if problem.cause != "" {
			in.first = rowError[F](owner.metric, in.firstRow+int64(row), problem)
		}
	}
}

// redo checks one element and computes its loss in float64.
func (in *inspection[F]) redo(how *mean, term *Term, index int) (float64, fault) {
	e := in.load(term, index)
	if problem := how.domain(e); problem.cause != "" {
		return 0, problem
	}
	var loss [1]float64
	cause := "gives a loss that is infinite, or too extreme to compute in float64; check the row, or rescale the data"
	switch {
	case how.custom != nil:
		loss[0], cause = how.custom(e.predictions[0], e.label), "gives a loss that is not a finite number"
	case term.Loss.Input() == formula.Bounds:
		simd.Losses(simd.Portable, term.Loss, &term.Settings, loss[:], e.predictions, []float64{e.lower}, []float64{e.upper})
	default:
		simd.Losses(simd.Portable, term.Loss, &term.Settings, loss[:], e.predictions, []float64{e.label})
	}
	if math.Abs(loss[0]) <= math.MaxFloat64 {
		return loss[0], fault{}
	}
	if math.Abs(e.label) > math.Abs(e.predictions[0]) && how.custom == nil {
		return 0, fault{FieldLabel, e.labelColumn, e.label, cause}
	}
	return 0, fault{FieldPrediction, e.predictionColumn, e.predictions[0], cause}
}

func (in *inspection[F]) load(term *Term, index int) *element {
	row, target := index/in.shape.Targets, index%in.shape.Targets
	e, predictions := &in.element, in.data.Predictions[row*in.shape.PerRow:][:in.shape.PerRow]
	*e = element{predictions: e.predictions[:0], predictionColumn: -1, labelColumn: -1}
	switch term.Loss.Input() {
	case formula.Bounds:
		e.lower, e.upper = float64(in.data.LabelLower[row]), float64(in.data.LabelUpper[row])
	case formula.Row:
		e.label = float64(in.data.Labels[row])
	default:
		column := int(term.Slot)*in.shape.Targets + target
		e.label, predictions = float64(in.data.Labels[index]), predictions[column:][:1]
		e.predictionColumn, e.labelColumn = columnAmong(column, in.shape.PerRow), columnAmong(target, in.shape.Targets)
	}
	for _, p := range predictions {
		e.predictions = append(e.predictions, float64(p))
	}
	return e
}

// columnAmong returns a RowError's Column.
func columnAmong(column, columns int) int {
	if columns == 1 {
		return -1
	}
	return column
}
