package metric

import "github.com/xgeval/xgeval/internal/refusal"

// Split says how a data set is spread over workers.
type Split uint8

// The splits, as in XGBoost's data_split_mode.
const (
	// RowSplit gives each row to one worker. Their sums are added before the last step.
	RowSplit Split = iota
	// ColumnSplit gives each worker some features of every row. All hold every label, so nothing is added.
	ColumnSplit
)

// Combine returns a new accumulator for the whole data set, from those of its workers. Any may be empty.
func Combine[F Float](split Split, workers ...*Accumulator[F]) (*Accumulator[F], error) {
	if len(workers) == 0 || split > ColumnSplit {
		return nil, refusal.New(ErrConfig, "combining needs a row or column split and at least one worker")
	}
	whole := NewAccumulator[F](workers[0].host.backend, workers[0].metrics...)
	for i, worker := range workers {
		var err error
		switch {
		case split == RowSplit || whole.rows == 0 || worker.rows == 0:
			err = whole.Merge(worker)
		case worker.rows != whole.rows:
			err = refusal.New(ErrInput, "under a column split every worker holds all rows, but worker %d has %d and another %d", i, worker.rows, whole.rows)
		default:
			err = whole.checkSameMetrics(worker)
		}
		if err != nil {
			return nil, err
		}
	}
	return whole, nil
}
