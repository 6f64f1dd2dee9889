package predict

import (
	"context"
	"errors"
	"slices"

	"github.com/xgeval/xgeval/metric"
)

func (e *Evaluator) stopAtEveryRound() error {
	p := e.predictor
	begin, end := p.Rounds()
	switch {
	case p.isLinear():
		return badConfig("a linear model does not keep its rounds apart, so it has no learning curve")
	case begin == end:
		return badConfig("no round is in use, so there is no learning curve")
	}
	e.stops = nil
	for round := begin; round < end; round++ {
		e.stops = append(e.stops, min(p.model.RoundStart(round+1), p.trees.to))
	}
	return nil
}

// stride returns the number of rounds whose margins a learning curve works out together. The cost of preparing
// rows grows with their width, so wide rows share it among more rounds, for half their own memory.
func (e *engine) stride() int { return max(min(max(e.features/2, 8), 128)/e.outputs, 1) }

// A heldBatch is a copy of rows that have been through the first round. Its base margin is the
// margin after that round.
type heldBatch struct {
	input
	truth metric.Data[float32]
}

// hold scores the first round at once, so that a bad row is refused by the Add that brings it.
func (e *Evaluator) hold(ctx context.Context, in *input, t truth) error {
	margins := make([]float32, in.rows*in.outputs)
	err := e.inWorkspace(in, span{0, in.rows}, func(w *workspace) error {
		if err := e.visit(ctx, w, t.Data, 1); err != nil {
			return err
		}
		return w.read(ctx, margins, &in.recipes[Margin], 0)
	})
	if err != nil {
		return err
	}
	held := heldBatch{*in, t.clone()}
	held.Features = in.clone().WithBaseMargin(margins)
	e.held = append(e.held, held)
	return nil
}

// Curve returns the metrics over the rows so far after each round in use: a row for each round, in
// the order of Results. Without [EvalOptions].ByRound it has only the last row.
func (e *Evaluator) Curve() ([][]float64, error) { return e.CurveContext(context.Background()) }

// CurveContext is Curve with a context. With a metric that sorts, most of the work is done here.
func (e *Evaluator) CurveContext(ctx context.Context) ([][]float64, error) {
	if e.curve == nil {
		var curve [][]float64
		for _, panel := range e.panels {
			values, err := panel.results(ctx)
			if err != nil {
				return nil, err
			}
			curve = append(curve, values)
		}
		rest, err := e.heldCurve(ctx)
		if err != nil {
			return nil, err
		}
		e.curve = slices.Concat(curve, rest)
	}
	curve := make([][]float64, len(e.curve))
	for round, values := range e.curve {
		curve[round] = slices.Clone(values)
	}
	return curve, nil
}

// heldCurve scores all held rows one round at a time, so only one round's scores exist at once.
func (e *Evaluator) heldCurve(ctx context.Context) (curve [][]float64, err error) {
	if len(e.held) == 0 {
		return nil, nil
	}
	if e.predictor.closed.Load() {
		return nil, errClosed
	}
	works, stride := make([]workspace, len(e.held)), e.predictor.stride()
	defer func() {
		for i := range works {
			err = errors.Join(err, works[i].close())
		}
	}()
	for i := range e.held {
		if err := e.held[i].openIn(&works[i]); err != nil {
			return nil, err
		}
		if works[i].resident != nil {
			stride = 1
		}
	}
	panel := newPanel(e.predictor, e.metrics)
	for stops := range slices.Chunk(e.stops[1:], stride) {
		for i := range works {
			if err := works[i].advance(ctx, e.stops[0], stops...); err != nil {
				return nil, err
			}
		}
		for stop := range stops {
			values, err := panel.scoreAfresh(ctx, works, stop)
			if err != nil {
				return nil, err
			}
			curve = append(curve, values)
		}
	}
	return curve, nil
}

func (h *heldBatch) openIn(w *workspace) error {
	if err := w.open(&h.input, span{0, h.rows}); err != nil {
		return err
	}
	return w.label(h.truth)
}
