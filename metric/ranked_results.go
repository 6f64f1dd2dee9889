package metric

import (
	"context"
	"errors"

	"github.com/xgeval/xgeval/internal/curve"
	"github.com/xgeval/xgeval/internal/refusal"
)

type outcome struct {
	value float64
	err   error
}

// ranker is a Backend that works out whole metrics from checked rows, which come in their order.
type ranker interface {
	Rank32([]*Metric, []Data[float32]) ([]float64, error)
	Rank64([]*Metric, []Data[float64]) ([]float64, error)
}

func (t *rankedTally[F]) Result(ctx context.Context, i int) (float64, error) {
	if !t.current {
		if err := t.evaluate(ctx); err != nil {
			return 0, err
		}
		t.current = true
	}
	return t.outcomes[i].value, t.outcomes[i].err
}

// evaluate fills the outcomes. Its own error is one of the context or the back end, which need not last.
func (t *rankedTally[F]) evaluate(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t.rows.order()
	if done, err := t.evaluateInBackend(); done || err != nil {
		return err
	}
	if err := t.evaluateAreas(ctx); err != nil {
		return err
	}
	t.evaluateQueries(ctx)
	for i, m := range t.metrics {
		switch o := &t.outcomes[i]; m.def.ranked {
		case medianSignificance:
			o.value, o.err = t.significance(ctx, m)
		case partialLikelihood:
			o.value, o.err = t.partialLikelihood(ctx, m)
		}
	}
	return ctx.Err()
}

func (t *rankedTally[F]) evaluateInBackend() (done bool, err error) {
	backend, ok := (*t.backend).(ranker)
	if !ok || t.complete {
		return false, nil
	}
	batches, resident := t.rows.batches()
	if len(resident) > 0 {
		return false, nil
	}
	var values []float64
	if narrow, ok := any(batches).([]Data[float32]); ok {
		values, err = backend.Rank32(t.metrics, narrow)
	} else {
		values, err = backend.Rank64(t.metrics, any(batches).([]Data[float64]))
	}
	if errors.Is(err, ErrUndefined) {
		return false, nil // the host tells which metrics have a result, and why the others have none
	}
	for i, value := range values {
		t.outcomes[i] = outcome{value: value}
	}
	return true, err
}

func (t *rankedTally[F]) significance(ctx context.Context, m *Metric) (float64, error) {
	if t.rows.traits.heaviest == 0 {
		return 0, errNoWeight(m)
	}
	view := curve.Signal
	if t.rows.traits.binary() {
		view = curve.Hard // the same rows, and the sort that the areas use
	}
	engine, rows := t.sorted(ctx, view, 0), t.rows.count
	// The product is rounded to the input's width, so a share of 0.7 of 10 rows is 7 of them.
	top := int(F(m.argument) * F(rows))
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case top == 0 || top >= rows || m.argument == 1:
		return engine.BestSignificance(ctx), nil
	}
	return engine.Significance(ctx, top), nil
}

func (t *rankedTally[F]) partialLikelihood(ctx context.Context, m *Metric) (float64, error) {
	total, events := t.sorted(ctx, curve.Survival, 0).PartialLikelihood(ctx, t.rows.traits.highestScore)
	if events == 0 {
		return 0, refusal.New(ErrUndefined, "%s: no row is an event; a positive label is the time of one, and a negative label a censored time", m.Name())
	}
	return total / float64(events), nil
}
