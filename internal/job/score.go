package job

import (
	"context"
	"fmt"
	"math"

	"github.com/xgeval/xgeval/internal/table"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/metric/formula"
)

// OpenScore returns a reader of the predictions in a table and of all else that the metrics need.
func OpenScore[F metric.Float](ctx context.Context, in Input, spec Spec, metrics []*metric.Metric) (*Reader[F], error) {
	return open(ctx, in, spec, nil, func(r *Reader[F]) error {
		if err := r.bindTruth(metrics, ""); err != nil {
			return err
		}
		columns, err := r.findOrDefault(r.main, spec.Prediction, defaultPrediction)
		if err != nil {
			return err
		}
		r.predictions.field = r.main.add(table.Field{Columns: columns, Kind: kindOf[F](), Required: true})
		for _, name := range r.predictions.names() {
			r.advice[name] = "a prediction is a score or a probability, not the name of a class"
		}
		if r.labels.width() != 1 || len(columns) == 1 {
			return nil
		}
		if len(spec.Classes) > 0 && len(spec.Classes) != len(columns) {
			return badSpec("--classes names %d classes, but there are %d columns of predictions", len(spec.Classes), len(columns))
		}
		if len(columns) == 2 && first(metrics, func(i metric.Info) bool { return i.Binary && takesSecond(i) }) != nil {
			r.pair = new(pair[F])
		}
		return nil
	})
}

// A pair reduces the two columns of predict_proba to the probability of class 1.
type pair[F metric.Float] struct{ second []F }

func (p *pair[F]) split(b *Batch[F]) error {
	if p == nil {
		return nil
	}
	p.second = p.second[:0]
	for row := range b.Rows {
		no, yes := b.Data.Predictions[2*row], b.Data.Predictions[2*row+1]
		counts := len(b.Data.Weights) == 0 || b.Data.Weights[row] != 0
		if counts && !(no >= 0 && yes >= 0 && math.Abs(float64(no+yes)-1) <= formula.ProbabilitySlack*1.001) {
			return b.reader.predictions.fault(row, -1, fmt.Sprintf("the predictions %v and %v are not the probabilities of two classes, "+
				"which sum to 1; name only the score of class 1 with --prediction", no, yes))
		}
		p.second = append(p.second, yes)
	}
	return nil
}

// TakesSecond reports whether the table has the probabilities of two classes, of which m takes only the second.
// Metrics with the same answer get the same data from Batch.For.
func (r *Reader[F]) TakesSecond(m *metric.Metric) bool {
	return r.pair != nil && takesSecond(m.Info())
}

// takesSecond leaves aucpr to XGBoost's definition for two columns, which is the mean over both classes.
func takesSecond(i metric.Info) bool { return i.Name != "aucpr" && (i.Binary || !i.Classes) }

// PredictionNames returns the names of the columns of predictions.
func (r *Reader[F]) PredictionNames() []string { return r.predictions.names() }

// Targets returns the number of labels in a row.
func (r *Reader[F]) Targets() int { return r.labels.width() }

// For returns the data that a metric takes.
func (b *Batch[F]) For(m *metric.Metric) metric.Data[F] {
	data := b.Data
	if b.reader.TakesSecond(m) {
		data.Predictions = b.reader.pair.second
	}
	return data
}

// Score reads all rows, and returns their number and the value of each metric.
func (r *Reader[F]) Score(ctx context.Context, backend metric.Backend, metrics []*metric.Metric) (rows int64, values []float64, err error) {
	sharing := map[bool][]*metric.Metric{}
	for _, m := range metrics {
		sharing[r.TakesSecond(m)] = append(sharing[r.TakesSecond(m)], m)
	}
	accumulators := map[bool]*metric.Accumulator[F]{}
	for second, list := range sharing {
		accumulators[second] = metric.NewAccumulator[F](backend, list...)
	}
	err = r.Each(func(b *Batch[F]) error {
		for _, second := range []bool{true, false} {
			if a := accumulators[second]; a != nil {
				if err := a.AddContext(ctx, b.For(sharing[second][0])); err != nil {
					return b.Explain(err, rows)
				}
			}
		}
		rows += int64(b.Rows)
		return nil
	})
	if err != nil {
		return 0, nil, err
	}
	results := map[bool][]float64{}
	for _, m := range metrics {
		second := r.TakesSecond(m)
		if results[second] == nil {
			if results[second], err = accumulators[second].ResultsContext(ctx); err != nil {
				return 0, nil, err
			}
		}
		values, results[second] = append(values, results[second][0]), results[second][1:]
	}
	return rows, values, nil
}
