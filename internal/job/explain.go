package job

import (
	"errors"
	"fmt"

	"github.com/xgeval/xgeval/internal/table"
	"github.com/xgeval/xgeval/metric"
)

// Explain gives an error from a metric or a predictor the file, line and column of the batch's row at fault.
// firstRow is the number that the error would give the batch's first row.
func (b *Batch[F]) Explain(err error, firstRow int64) error {
	r := b.reader
	bad, ok := errors.AsType[*metric.RowError](err)
	if !ok {
		if errors.Is(err, metric.ErrInput) && r.labels.cursor != nil {
			return fmt.Errorf("%w (%s)", err, r.columnsInUse())
		}
		return err
	}
	row := bad.Row - firstRow
	if row < 0 || row >= int64(b.Rows) {
		return err
	}
	f := map[string]field{
		metric.FieldPrediction: r.predictions.field, metric.FieldLabel: r.labels.field, metric.FieldWeight: r.weights.field,
		metric.FieldLower: r.lower.field, metric.FieldUpper: r.upper.field, "base margin": r.baseMargin.field,
	}[bad.Field]
	cause, column := bad.Metric+": "+bad.Problem(), bad.Column
	if f.cursor == nil { // the model made the value
		return &table.Error{Position: r.main.position(int(row)), Cause: cause}
	}
	if bad.Field == metric.FieldPrediction && r.pair != nil && column < 0 {
		column = 1
	}
	return f.fault(int(row), column, cause)
}

func (r *Reader[F]) columnsInUse() string {
	text := "--label is " + list(r.labels.names())
	if r.predictions.cursor != nil {
		text += " and --prediction is " + list(r.predictions.names())
	}
	return text
}

// advise adds what the column's role suggests to the error for a cell that is not a number.
func (r *Reader[F]) advise(err error) error {
	if fault, ok := errors.AsType[*table.Error](err); ok && fault.NotANumber() && r.advice[fault.Column] != "" {
		return withAdvice(err, r.advice[fault.Column])
	}
	return err
}

func withAdvice(err error, advice string) error { return fmt.Errorf("%w; %s", err, advice) }
