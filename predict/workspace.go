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

	resident Resident  // nil on the host
	margins  []float32 // on the host; with a device, only filled by read
	scores   []float32 // transformed margins
	truth    metric.Data[float32]

	// Margins that were worked out ahead, for a learning curve.
	ahead        []int     // the tree at which each set ends
	later, store []float32 // the sets that are left, at the end of store
}

// open points the workspace at some rows. Its buffers from earlier rows are used again.
func (w *workspace) open(in *input, rows span) error {
	*w = workspace{input: in, span: rows, margins: w.margins[:0], scores: w.scores, store: w.store}
	device, ok := in.forest.(Device)
	// A very sparse table would swell beyond reason on the way to the device.
	if !ok || rows.len() == 0 || in.sparse != nil && int64(rows.len()*in.features) > max(chunkValues, 8*in.bytes()) {
		return nil
	}
	resident, err := device.Upload(in.valuesIn(new(scratch), rows)) // too large for the pool
	if err == nil {
		w.resident = resident
	} else if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// advance makes the margins include exactly these trees, walking only the new ones if it can.
// Sums run in tree order, so the bits are those of starting afresh.
//
// The next calls are expected to end at the trees in ahead. The host works those margins out now,
// while each block of rows is prepared and in the processor's cache.
func (w *workspace) advance(ctx context.Context, trees span, ahead []int) error {
	restart := !w.started || trees.from != w.included.from || trees.to < w.included.to
	added := trees
	if !restart {
		added.from = w.included.to
	}
	err := ctx.Err()
	switch {
	case err != nil:
		return err
	case !restart && len(w.ahead) > 0 && w.ahead[0] == trees.to:
		w.ahead, w.later = w.ahead[1:], w.later[copy(w.margins, w.later):]
	case !restart && added.len() == 0:
	case w.resident != nil:
		err = w.addOnDevice(restart, added)
	default:
		err = w.addOnHost(ctx, restart, added, ahead)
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

func (w *workspace) addOnHost(ctx context.Context, restart bool, trees span, ahead []int) error {
	w.margins = resized(w.margins, w.span.len()*w.outputs)
	w.store = resized(w.store, len(ahead)*len(w.margins))
	w.ahead, w.later = ahead, w.store
	size := w.blockRows()
	if len(ahead) > 0 {
		size = w.denseRows()
	}
	return w.eachBlock(ctx, w.span, size, func(block span) error {
		margins := of(w.margins, w.local(block), w.outputs)
		if restart {
			w.start(margins, block)
		}
		if len(ahead) == 0 {
			return w.add(margins, block, trees)
		}
		return w.addAhead(margins, block, trees)
	})
}

// addAhead adds trees to the margins of a block, and fills its part of each later set.
func (w *workspace) addAhead(margins []float32, block, trees span) error {
	values, s := w.values(block)
	defer w.recycle(s)
	rows, err := prepare(w.forest, values)
	if err != nil {
		return err
	}
	for set := 0; ; set++ {
		if trees.len() > 0 {
			err = rows.Add(margins, trees.from, trees.to)
		}
		if err != nil || set == len(w.ahead) {
			return errors.Join(err, rows.Close())
		}
		next := of(w.later[set*len(w.margins):], w.local(block), w.outputs)
		copy(next, margins)
		margins, trees = next, span{trees.to, w.ahead[set]}
	}
}

func prepare(forest Forest, values []float32) (Prepared, error) {
	if preparer, ok := forest.(Preparer); ok {
		return preparer.Prepare(values)
	}
	return unprepared{forest, values}, nil
}

// unprepared is the Prepared of a forest that has nothing to prepare.
type unprepared struct {
	forest Forest
	values []float32
}

func (u unprepared) Add(margins []float32, from, to int) error {
	return u.forest.Add(margins, u.values, from, to)
}

func (unprepared) Close() error { return nil }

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
	const taskValues = 1 << 16 // enough to be worth waking a thread for
	return w.eachBlock(ctx, w.span, max(taskValues/w.outputs, 1), func(block span) error {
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
func (w *workspace) trim() {
	w.scores, w.truth, w.ahead, w.later, w.store = nil, metric.Data[float32]{}, nil, nil, nil
}

// close frees what the workspace holds in the back end, and lets go of the rows.
func (w *workspace) close() error {
	err := closeIfAny(w.resident)
	*w = workspace{margins: w.margins, scores: w.scores, store: w.store}
	return err
}
