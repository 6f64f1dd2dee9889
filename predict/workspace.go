package predict

import (
	"context"
	"errors"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
)

// A workspace holds the margins of some rows, on the device if there is one, and remembers which
// trees they include. The cache and evaluation are both built on it. One goroutine uses it at a time.
type workspace struct {
	*input
	span     span // of rows
	included span // of trees; meaningless unless started
	started  bool

	resident Resident   // nil on the host
	margins  []float32  // on the host; with a device, only filled by read
	prepared []Prepared // by block; nil unless prepare was called
	scores   []float32  // transformed margins
	truth    metric.Data[float32]
}

// open points the workspace at some rows. Its buffers from earlier rows are used again.
func (w *workspace) open(in *input, rows span) error {
	*w = workspace{input: in, span: rows, margins: w.margins[:0], scores: w.scores}
	device, ok := in.forest.(Device)
	// A very sparse table would swell beyond reason on the way to the device.
	if !ok || rows.len() == 0 || in.sparse != nil && int64(rows.len()*in.features) > max(chunkValues, 8*in.bytes()) {
		return nil
	}
	resident, err := device.Upload(in.values(rows, new(scratch)))
	if err == nil {
		w.resident = resident
	} else if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// prepare makes it cheap to advance many times by a few trees.
func (w *workspace) prepare(ctx context.Context) error {
	if w.resident != nil {
		return nil
	}
	w.prepared = make([]Prepared, (w.span.len()+w.blockRows()-1)/w.blockRows())
	return w.eachBlock(ctx, w.span, func(i int, block span) error {
		values := w.values(block, new(scratch))
		preparer, ok := w.forest.(Preparer)
		if !ok {
			w.prepared[i] = converted{w.forest, values}
			return nil
		}
		prepared, err := preparer.Prepare(values)
		if err == nil {
			w.prepared[i] = prepared
		}
		return err
	})
}

// converted is the Prepared of a forest that has nothing to prepare.
type converted struct {
	forest Forest
	values []float32
}

func (c converted) Add(margins []float32, from, to int) error {
	return c.forest.Add(margins, c.values, from, to)
}

func (converted) Close() error { return nil }

// advance makes the margins include exactly these trees, walking only the new ones if it can.
// Sums run in tree order, so the bits are those of starting afresh.
func (w *workspace) advance(ctx context.Context, trees span) error {
	restart := !w.started || trees.from != w.included.from || trees.to < w.included.to
	added := trees
	if !restart {
		added.from = w.included.to
	}
	if err := ctx.Err(); err != nil || !restart && added.len() == 0 {
		return err
	}
	var err error
	if w.resident != nil {
		err = w.addOnDevice(restart, added)
	} else {
		err = w.addOnHost(ctx, restart, added)
	}
	w.included, w.started = trees, err == nil
	return err
}

func (w *workspace) addOnDevice(restart bool, trees span) error {
	if restart {
		start := w.intercepts
		if len(w.baseMargin) > 0 {
			start = of(w.baseMargin, w.span, w.outputs)
		}
		if err := w.resident.Start(start); err != nil {
			return err
		}
	}
	if trees.len() == 0 {
		return nil
	}
	return w.resident.Add(trees.from, trees.to)
}

func (w *workspace) addOnHost(ctx context.Context, restart bool, trees span) error {
	w.margins = resized(w.margins, w.span.len()*w.outputs)
	return w.eachBlock(ctx, w.span, func(i int, block span) error {
		margins := of(w.margins, w.local(block), w.outputs)
		if restart {
			w.start(margins, block)
		}
		if w.prepared == nil || trees.len() == 0 {
			return w.add(margins, block, trees)
		}
		return w.prepared[i].Add(margins, trees.from, trees.to)
	})
}

// local numbers rows from the start of the workspace.
func (w *workspace) local(rows span) span {
	return span{rows.from - w.span.from, rows.to - w.span.from}
}

// read stores an output of the margins in dst.
func (w *workspace) read(ctx context.Context, dst []float32, r *recipe) error {
	if w.resident != nil {
		w.margins = resized(w.margins, w.span.len()*w.outputs)
		if err := w.resident.Read(w.margins); err != nil {
			return err
		}
	}
	return w.eachBlock(ctx, w.span, func(_ int, block span) error {
		out, margins := of(dst, w.local(block), r.width), of(w.margins, w.local(block), w.outputs)
		return r.into(out, len(margins), w.outputs, func(copied []float32) error {
			copy(copied, margins)
			return nil
		})
	})
}

// label attaches what the rows are scored against.
func (w *workspace) label(truth metric.Data[float32]) error {
	w.truth = truth
	if w.resident == nil {
		return nil
	}
	return w.resident.Label(truth)
}

// score adds the labelled rows to an accumulator, with t of their margins as predictions.
func (w *workspace) score(ctx context.Context, a *metric.Accumulator[float32], t model.Transform) error {
	if w.resident != nil {
		batch, err := w.resident.Batch(t)
		if err == nil {
			return a.AddBatch(ctx, batch)
		}
		if !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	data := w.truth
	data.Predictions = w.margins
	if t != model.Identity || w.resident != nil {
		w.scores = resized(w.scores, w.span.len()*w.outputs)
		if err := w.read(ctx, w.scores, &recipe{transform: t, width: w.outputs}); err != nil {
			return err
		}
		data.Predictions = w.scores
	}
	return a.AddContext(ctx, data)
}

// trim drops all but the margins, so that a cached workspace is no larger than it was counted.
func (w *workspace) trim() { w.scores, w.truth = nil, metric.Data[float32]{} }

// close frees what the workspace holds in the back end, and lets go of the rows.
func (w *workspace) close() error {
	err := closeIfAny(w.resident)
	for _, prepared := range w.prepared {
		err = errors.Join(err, closeIfAny(prepared))
	}
	*w = workspace{margins: w.margins, scores: w.scores}
	return err
}
