package predict

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/xgeval/xgeval/metric"
)

// EvalOptions choose what an [Evaluator] computes.
type EvalOptions struct {
	// Metrics names the metrics. They inherit the model's stored slope, alphas, gain, distribution
	// and scale. With none here or in Configured, the objective's own is used.
	Metrics []string
	// Params overrides the inherited parameters, under XGBoost's names.
	Params metric.Params
	// Configured are further metrics, which are used as they are.
	Configured []*metric.Metric
	// ByRound also keeps the metrics after each round, for [Evaluator.Curve].
	ByRound bool
}

// An Evaluator scores a model on a stream of batches, for one goroutine at a time. Rows pass to
// margins and on to the metrics in blocks, with the same bits as predicting and then scoring.
//
// With additive metrics its memory does not grow with the rows. Metrics that sort keep a score
// for each row, and a learning curve of those keeps the rows themselves.
type Evaluator struct {
	predictor *Predictor
	metrics   []*metric.Metric
	names     []string
	stops     []int    // the numbers of trees after which metrics are taken
	panels    []*panel // for the first stops; any others are computed from held when asked for
	held      []heldBatch
	curve     [][]float64 // of the rows so far; nil until asked for
	rows      int64
	work      workspace
}

// NewEvaluator returns an evaluator over the rounds that the predictor uses.
func (p *Predictor) NewEvaluator(o EvalOptions) (*Evaluator, error) {
	e := &Evaluator{predictor: p, stops: []int{p.trees.to}}
	if err := e.chooseMetrics(o); err != nil {
		return nil, err
	}
	if o.ByRound {
		if err := e.stopAtEveryRound(); err != nil {
			return nil, err
		}
	}
	live := len(e.stops)
	if slices.ContainsFunc(e.metrics, func(m *metric.Metric) bool { return !m.Info().Additive }) {
		live = 1 // a score for each row and round would dwarf the rows
	}
	for range live {
		e.panels = append(e.panels, newPanel(p, e.metrics))
	}
	return e, nil
}

func (e *Evaluator) chooseMetrics(o EvalOptions) (err error) {
	m := e.predictor.model
	inherited := m.MetricParams()
	e.names = slices.Clone(o.Metrics)
	if len(o.Metrics)+len(o.Configured) == 0 {
		name, params := m.DefaultMetric()
		e.names = []string{name}
		maps.Copy(inherited, params)
	}
	if len(e.names)+len(o.Params) > 0 {
		if e.metrics, err = metric.NewInheriting(e.names, o.Params, inherited); err != nil {
			return err
		}
	}
	for _, configured := range o.Configured {
		if configured == nil {
			return badConfig("a configured metric is nil")
		}
		e.metrics, e.names = append(e.metrics, configured), append(e.names, configured.Name())
	}
	return nil
}

// Metrics returns the metrics, in the order of the results.
func (e *Evaluator) Metrics() []*metric.Metric { return slices.Clone(e.metrics) }

// Rows returns the number of rows added so far.
func (e *Evaluator) Rows() int64 { return e.rows }

// Add scores rows x against truth, a [metric.Data] without predictions, and keeps neither. If
// truth.Targets is 0 it is inferred. A batch that fails or is cancelled leaves no trace, and errors
// number rows from the start of the stream.
func (e *Evaluator) Add(ctx context.Context, x Features, truth metric.Data[float32]) error {
	return e.Atomically(func() error { return e.add(ctx, x, truth) })
}

// Atomically calls f and, if that fails, undoes every Add that it made.
func (e *Evaluator) Atomically(f func() error) error {
	var undo []func()
	for _, panel := range e.panels {
		for _, a := range panel.accumulators {
			undo = append(undo, a.Checkpoint())
		}
	}
	rows, held := e.rows, len(e.held)
	err := f()
	if err != nil {
		for _, restore := range undo {
			restore()
		}
		e.rows, e.held, e.curve = rows, slices.Delete(e.held, held, len(e.held)), nil
	}
	return err
}

func (e *Evaluator) add(ctx context.Context, x Features, data metric.Data[float32]) error {
	in := &input{Features: x, engine: e.predictor.engine, firstRow: e.rows}
	if err := in.bind(); err != nil {
		return err
	}
	t, err := newTruth(data, in.rows)
	if err != nil || in.rows == 0 {
		return err
	}
	e.rows, e.curve = e.rows+int64(in.rows), nil
	if len(e.panels) < len(e.stops) {
		return e.hold(ctx, in, t)
	}
	if in.cache.knows(x.cached) {
		return x.cached.use(func(w *workspace) error { return e.visit(ctx, w, t.Data, in.stride()) })
	}
	// Chunks bound the memory, so these rows can afford a longer stride.
	stride := min(8*in.stride(), len(e.stops))
	for rows, part := range t.chunks(in.chunkRows(stride)) {
		err := e.inWorkspace(in, rows, func(w *workspace) error { return e.visit(ctx, w, part, stride) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *Evaluator) inWorkspace(in *input, rows span, f func(*workspace) error) error {
	err := e.work.open(in, rows)
	if err == nil {
		err = f(&e.work)
	}
	if closing := e.work.close(); closing != nil {
		return errors.Join(err, closing)
	}
	return err
}

// visit takes some rows through the trees, a stride of stops at a time, and scores them at each stop that
// has a panel.
func (e *Evaluator) visit(ctx context.Context, w *workspace, part metric.Data[float32], stride int) error {
	if err := w.label(part); err != nil {
		return err
	}
	if w.resident != nil {
		stride = 1
	}
	panels, stopsInTask := e.panels, max(taskValues/(w.span.len()*w.outputs), 1)
	for stops := range slices.Chunk(e.stops[:len(panels)], stride) {
		if err := w.advance(ctx, e.predictor.trees.from, stops...); err != nil {
			return err
		}
		err := w.eachBlock(ctx, span{0, len(stops)}, stopsInTask, func(some span) (err error) {
			for stop := some.from; stop < some.to && err == nil; stop++ {
				err = panels[stop].add(ctx, w, stop)
			}
			return err
		})
		if err != nil {
			return err
		}
		panels = panels[len(stops):]
	}
	return nil
}

// Results returns each metric over the rows so far, after the last round in use.
func (e *Evaluator) Results() ([]float64, error) { return e.ResultsContext(context.Background()) }

// ResultsContext is Results with a context. Metrics that sort do so when they are read.
func (e *Evaluator) ResultsContext(ctx context.Context) ([]float64, error) {
	if len(e.panels) == len(e.stops) {
		return e.panels[len(e.panels)-1].results(ctx)
	}
	curve, err := e.CurveContext(ctx)
	if err != nil {
		return nil, err
	}
	return curve[len(curve)-1], nil
}
