package metric

import (
	"context"
	"math"

	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/metric/formula"
)

// mean defines a metric as the weighted mean of a loss.
type mean struct {
	// One of these three gives the loss.
	loss   formula.Loss
	terms  func(m *Metric, round rounding) []Term
	custom func(prediction, label float64) float64

	domain      domain
	nonNegative bool // refuses negative weights
	cancelled   cancellation
	finish      func(mean float64) float64 // may be nil
}

// rounding rounds a parameter to the width of the input.
type rounding func(float64) float64

// cancellation is what XGBoost does when negative weights leave a sum of weights that is not positive.
type cancellation uint8

const (
	leaveUndivided  cancellation = iota // if it is 0
	divideByEpsilon                     // by 1e-6
	refuse
)

// meanTally sums the losses of all its metrics in one pass.
type meanTally[F Float] struct {
	stream[F]
	metrics []*Metric
	starts  []int // metric i has the terms from starts[i] up to starts[i+1]
}

func newMeanTally[F Float](metrics []*Metric) *meanTally[F] {
	t := &meanTally[F]{metrics: metrics, starts: []int{0}}
	for _, m := range metrics {
		how := m.def.mean
		terms := []Term{{Loss: how.loss}}
		switch {
		case how.terms != nil:
			terms = how.terms(m, func(x float64) float64 { return float64(F(x)) })
		case how.custom != nil:
			terms[0].Loss = formula.LossAbsoluteError // any pair will do: its losses are replaced
		}
		t.addTerms(m, how, terms...)
		t.starts = append(t.starts, t.starts[len(t.starts)-1]+len(terms))
	}
	return t
}

func (t *meanTally[F]) Merge(other tally[F]) { t.stream.Merge(&other.(*meanTally[F]).stream) }

func (t *meanTally[F]) Decode(r *stateReader, _ layout) { t.stream.Decode(r) }

func (t *meanTally[F]) Result(_ context.Context, i int) (float64, error) {
	m, sums := t.metrics[i], t.now.Sums[t.starts[i]:t.starts[i+1]]
	if !t.now.anyWeight {
		return 0, errNoWeight(m)
	}
	how, value := m.def.mean, totalOf(sums)
	switch weight := t.now.weight() * float64(len(sums)); {
	case math.IsInf(weight, 0):
		return weight, nil
	case weight <= 0 && how.cancelled == refuse:
		return 0, refusal.New(ErrUndefined, "%s: the weights sum to %g, and must sum to more than 0", m.Name(), weight)
	case weight <= 0 && how.cancelled == divideByEpsilon:
		value /= float64(F(1e-6))
	case weight != 0:
		value /= weight
	}
	if how.finish == nil {
		return value, nil
	}
	finished := how.finish(value)
	if math.IsNaN(finished) && value < 0 && how.custom == nil {
		return 0, refusal.New(ErrUndefined, "%s: negative weights make the mean %g, which has no square root", m.Name(), value)
	}
	return finished, nil
}

func totalOf(sums []Sum) float64 {
	if len(sums) == 1 {
		return sums[0].Float64()
	}
	var total exact.Sum
	for i := range sums {
		sums[i].AddTo(&total)
	}
	return total.Float64()
}
