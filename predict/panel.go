package predict

import (
	"context"
	"slices"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
)

// A panel accumulates every metric after one number of trees. Metrics that receive the same
// transform of the margins share an accumulator, and with it a pass or a sort.
type panel struct {
	transforms   []model.Transform
	accumulators []*metric.Accumulator[float32]
	members      [][]int // for each accumulator, the places of its metrics in the results
	size         int
}

func newPanel(predictor *Predictor, metrics []*metric.Metric) *panel {
	p := &panel{size: len(metrics)}
	var sharing [][]*metric.Metric
	for place, m := range metrics {
		t := predictor.recipes[predictor.InputOf(m)].transform
		i := slices.Index(p.transforms, t)
		if i < 0 {
			i = len(p.transforms)
			p.transforms, p.members, sharing = append(p.transforms, t), append(p.members, nil), append(sharing, nil)
		}
		p.members[i], sharing[i] = append(p.members[i], place), append(sharing[i], m)
	}
	for _, metrics := range sharing {
		p.accumulators = append(p.accumulators, metric.NewAccumulator[float32](predictor.backend, metrics...))
	}
	return p
}

// add scores the labelled rows of a workspace by their margins at a stop.
func (p *panel) add(ctx context.Context, w *workspace, stop int) error {
	for i, a := range p.accumulators {
		if err := w.score(ctx, a, p.transforms[i], stop); err != nil {
			return err
		}
	}
	return nil
}

// scoreAfresh returns the results for the rows of these workspaces alone.
func (p *panel) scoreAfresh(ctx context.Context, works []workspace, stop int) ([]float64, error) {
	for _, a := range p.accumulators {
		a.Reset()
	}
	for i := range works {
		if err := p.add(ctx, &works[i], stop); err != nil {
			return nil, err
		}
	}
	return p.results(ctx)
}

func (p *panel) results(ctx context.Context) ([]float64, error) {
	results := make([]float64, p.size)
	for i, a := range p.accumulators {
		values, err := a.ResultsContext(ctx)
		if err != nil {
			return nil, err
		}
		for j, place := range p.members[i] {
			results[place] = values[j]
		}
	}
	return results, nil
}
