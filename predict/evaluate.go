package predict

import (
	"context"

	"github.com/xgeval/xgeval/metric"
)

// Evaluate scores the model on rows x against truth, a [metric.Data] without predictions. Results
// are keyed by the names as given. With no name it uses the objective's own metric, under the name
// in the training log.
func (p *Predictor) Evaluate(x Features, truth metric.Data[float32], metrics ...string) (map[string]float64, error) {
	return p.EvaluateContext(context.Background(), x, truth, EvalOptions{Metrics: metrics})
}

// EvaluateContext is Evaluate with a context and every option.
func (p *Predictor) EvaluateContext(ctx context.Context, x Features, truth metric.Data[float32], o EvalOptions) (map[string]float64, error) {
	e, err := p.evaluated(ctx, x, truth, o)
	if err != nil {
		return nil, err
	}
	values, err := e.ResultsContext(ctx)
	if err != nil {
		return nil, err
	}
	results := make(map[string]float64, len(values))
	for i, name := range e.names {
		results[name] = values[i]
	}
	return results, nil
}

// LearningCurve is [Predictor.Evaluate] after each round in use, for one walk of each tree.
func (p *Predictor) LearningCurve(x Features, truth metric.Data[float32], metrics ...string) (map[string][]float64, error) {
	e, err := p.evaluated(context.Background(), x, truth, EvalOptions{Metrics: metrics, ByRound: true})
	if err != nil {
		return nil, err
	}
	curve, err := e.Curve()
	if err != nil {
		return nil, err
	}
	results := make(map[string][]float64, len(e.names))
	for i, name := range e.names {
		results[name] = make([]float64, len(curve))
		for round, values := range curve {
			results[name][round] = values[i]
		}
	}
	return results, nil
}

func (p *Predictor) evaluated(ctx context.Context, x Features, truth metric.Data[float32], o EvalOptions) (*Evaluator, error) {
	e, err := p.NewEvaluator(o)
	if err != nil {
		return nil, err
	}
	return e, e.Add(ctx, x, truth)
}
