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
	earlier  []float32 // the margins at each stop of the last advance but the final one
	truth    metric.Data[float32]
}

// open points the workspace at some rows. Its buffers from earlier rows are used again.
func (w *workspace) open(in *input, rows span) error {
	*w = workspace{input: in, span: rows, margins: w.margins[:0], earlier: w.earlier[:0]}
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

// advance makes the margins include exactly the trees from first up to the final stop, walking only the
// new ones if it can. Sums run in tree order, so the bits are those of starting afresh.
//
// The host also keeps the margins at earlier stops, which it passes while each block of rows is
// prepared and in the processor's cache. A device takes one stop at a time.
func (w *workspace) advance(ctx context.Context, first int, stops ...int) error {
	restart := !w.started || first != w.included.from || stops[0] < w.included.to
	added := span{w.included.to, stops[0]}
	if restart {
		added.from = first
	}
	w.earlier = resized(w.earlier, (len(stops)-1)*w.span.len()*w.outputs)
	err := ctx.Err()
	if err != nil || !restart && added.len() == 0 && len(stops) == 1 {
		return err
	}
	if w.resident != nil {
		err = w.addOnDevice(restart, added)
	} else {
		err = w.addOnHost(ctx, restart, added, stops[1:])
	}
	w.included, w.started = span{first, stops[len(stops)-1]}, err == nil
	return err
}

// marginsAt returns the host's margins at one of the stops of the last advance, counted from 0.
func (w *workspace) marginsAt(stop int) []float32 {
	if start := stop * len(w.margins); start < len(w.earlier) {
		return w.earlier[start:][:len(w.margins)]
	}
	return w.margins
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

func (w *workspace) addOnHost(ctx context.Context, restart bool, trees span, further []int) error {
	w.margins = resized(w.margins, w.span.len()*w.outputs)
	size := w.blockRows()
	if len(further) > 0 {
		size = w.denseRows()
	}
	return w.eachBlock(ctx, w.span, size, func(block span) error {
		margins := of(w.margins, w.local(block), w.outputs)
		if restart {
			w.start(margins, block)
		}
		if len(further) == 0 {
			return w.add(margins, block, trees)
		}
		return w.addInSteps(margins, block, trees, further)
	})
}

// addInSteps adds trees to the margins of a block, and then those up to each further stop.
func (w *workspace) addInSteps(margins []float32, block, trees span, further []int) error {
	values, s := w.values(block)
	defer w.recycle(s)
	rows, err := prepare(w.forest, values)
	if err != nil {
		return err
	}
	for stop := 0; ; stop++ {
		if trees.len() > 0 {
			err = rows.Add(margins, trees.from, trees.to)
		}
		if err != nil || stop == len(further) {
			return errors.Join(err, rows.Close())
		}
		copy(of(w.marginsAt(stop), w.local(block), w.outputs), margins)
		trees = span{trees.to, further[stop]}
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

// read stores an output of the margins at a stop in dst.
func (w *workspace) read(ctx context.Context, dst []float32, r *recipe, stop int) error {
	if w.resident != nil {
		w.margins = resized(w.margins, w.span.len()*w.outputs)
		if err := w.resident.Read(w.margins); err != nil {
			return err
		}
	}
	return w.eachBlock(ctx, w.span, max(taskValues/w.outputs, 1), func(block span) error {
		out, margins := of(dst, w.local(block), r.width), of(w.marginsAt(stop), w.local(block), w.outputs)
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

// score adds the labelled rows to an accumulator, with t of their margins at a stop as predictions.
// Different stops may be scored at the same time.
func (w *workspace) score(ctx context.Context, a *metric.Accumulator[float32], t model.Transform, stop int) error {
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
	data.Predictions = w.marginsAt(stop)
	if t != model.Identity || w.resident != nil {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		s.margins = resized(s.margins, w.span.len()*w.outputs)
		if err := w.read(ctx, s.margins, &recipe{transform: t, width: w.outputs}, stop); err != nil {
			return err
		}
		data.Predictions = s.margins
	}
	return a.AddContext(ctx, data)
}

// trim drops all but the margins, so that a cached workspace is no larger than it was counted.
func (w *workspace) trim() { w.earlier, w.truth = nil, metric.Data[float32]{} }

// close frees what the workspace holds in the back end, and lets go of the rows.
func (w *workspace) close() error {
	err := closeIfAny(w.resident)
	*w = workspace{margins: w.margins, earlier: w.earlier}
	return err
}
