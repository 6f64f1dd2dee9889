package xgeval

import (
	"context"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

// Data is a batch of predictions with their labels and, optionally, weights, groups or survival bounds.
type Data[F metric.Float] = metric.Data[F]

// Params holds parameters under XGBoost's names and in its spellings: {"quantile_alpha": "[0.1,0.9]"}.
type Params = metric.Params

// ScoreOptions configure [ScoreAll] and [NewAccumulator]. The zero value is XGBoost's defaults on the CPU.
type ScoreOptions struct {
	Params  Params
	Backend metric.Backend
}

func (o ScoreOptions) backend() metric.Backend {
	if o.Backend == nil {
		return cpu.Default()
	}
	return o.Backend
}

// Score returns one metric, named as in XGBoost: "rmse", "error@0.7", "ndcg@10-". It runs on the CPU, with
// threads if the data is large. Data that cannot be scored gives an error, never NaN or an infinity.
func Score[F metric.Float](name string, data Data[F]) (float64, error) {
	m, err := metric.New(name, nil)
	if err != nil {
		return 0, err
	}
	return metric.Score(context.Background(), cpu.Default(), m, data)
}

// ScoreAll returns several metrics, in the order of their names, from one pass and at most one sort.
func ScoreAll[F metric.Float](ctx context.Context, names []string, data Data[F], options ScoreOptions) ([]float64, error) {
	metrics, err := metric.NewList(names, options.Params)
	if err != nil {
		return nil, err
	}
	return metric.ScoreAll(ctx, options.backend(), metrics, data)
}

// NewAccumulator returns an accumulator, which scores rows that arrive in batches.
func NewAccumulator[F metric.Float](names []string, options ScoreOptions) (*metric.Accumulator[F], error) {
	metrics, err := metric.NewList(names, options.Params)
	if err != nil {
		return nil, err
	}
	return metric.NewAccumulator[F](options.backend(), metrics...), nil
}
