//go:build cuda

package cuda

import (
	"cmp"
	"context"
	"fmt"

	"gorgonia.org/cu"

	"github.com/xgeval/xgeval/metric"
)

// A Batch is rows in device memory, to be scored any number of times with [Batch.Score] or
// [metric.Accumulator.AddBatch]. It is safe for concurrent use.
type Batch[F metric.Float] struct {
	*lease
	rows[F]
	borrowed bool // the memory is the caller's, and may change between calls
}

// Upload copies data to the device. If it does not fit, the error matches [ErrMemory].
func Upload[F metric.Float](b *Backend, data metric.Data[F]) (*Batch[F], error) {
	if _, err := data.Shape(); err != nil {
		return nil, err
	}
	batch := new(Batch[F])
	err := b.run(func(j *job) {
		batch.rows = uploadRows(j, data)
		batch.lease = j.keep()
	})
	if err != nil {
		return nil, err
	}
	return batch, nil
}

// Pointers describes rows that are in device memory already, laid out as in [metric.Data].
type Pointers struct {
	// These are device addresses, as from cudaMalloc or a tensor's data pointer, or 0 for an absent field.
	Predictions, Labels, Weights, LabelLower, LabelUpper uintptr
	// Rows is the number of rows.
	Rows int
	// Targets is the number of labels in a row; 0 means 1.
	Targets int
	// PerRow is the number of predictions in a row, such as one for each class; 0 means Targets.
	PerRow int
}

// Wrap returns a batch over the caller's device memory, without copying. Each call on the batch reads what
// the memory holds at that time, so it must not be written or freed during one. Work on a stream that does
// not synchronize with the default stream must have finished first.
func Wrap[F metric.Float](b *Backend, p Pointers) (*Batch[F], error) {
	shape, err := p.shape()
	if err != nil {
		return nil, err
	}
	batch := &Batch[F]{rows: rows[F]{shape: shape}, borrowed: true}
	err = b.run(func(j *job) {
		batch.predictions = borrow[F](j, "predictions", p.Predictions, shape.Rows, shape.PerRow)
		batch.labels = borrow[F](j, "labels", p.Labels, shape.Rows, shape.Targets)
		batch.weights = borrow[F](j, "weights", p.Weights, shape.Rows, 1)
		batch.lower = borrow[F](j, "lower bounds", p.LabelLower, shape.Rows, 1)
		batch.upper = borrow[F](j, "upper bounds", p.LabelUpper, shape.Rows, 1)
		batch.lease = j.keep()
	})
	if err != nil {
		return nil, err
	}
	return batch, nil
}

func (p Pointers) shape() (metric.Shape, error) {
	targets := cmp.Or(p.Targets, 1)
	s := metric.Shape{
		Rows: p.Rows, Targets: targets, PerRow: cmp.Or(p.PerRow, targets),
		Labels: p.Labels != 0, Weights: p.Weights != 0, Bounds: p.LabelLower != 0,
	}
	switch {
	case min(s.Rows, s.Targets, s.PerRow) < 0:
		return s, badInput("the counts of rows, targets and predictions are %d, %d and %d", p.Rows, p.Targets, p.PerRow)
	case s.Bounds != (p.LabelUpper != 0) || s.Bounds && s.Targets > 1:
		return s, badInput("bounds need both addresses, and describe one target")
	case s.Rows > 0 && (p.Predictions == 0 || !s.Labels && !s.Bounds):
		return s, badInput("rows need the address of their predictions, and of their labels or bounds")
	}
	return s, nil
}

// borrow checks an address before a kernel sees it: a bad access would ruin the context for the whole process.
func borrow[F metric.Float](j *job, name string, address uintptr, rows, width int) array[F] {
	if address == 0 || rows == 0 {
		return array[F]{}
	}
	size, owner, err := extent(cu.DevicePtr(address))
	switch {
	case err != nil || owner != j.device:
		j.fail(badInput("the %s at %#x are not in the memory of GPU %d", name, address, int(j.device)))
	case int(address)%sizeOf[F]() != 0:
		j.fail(badInput("the %s at %#x are not aligned to %d bytes", name, address, sizeOf[F]()))
	case size/sizeOf[F]()/width < rows:
		j.fail(badInput("the %s at %#x have %d bytes, too few for %d rows of %d %T", name, address, size, rows, width, F(0)))
	}
	return array[F]{cu.DevicePtr(address), rows * width}
}

func badInput(format string, args ...any) error {
	return fmt.Errorf("cuda: %w: %s", metric.ErrInput, fmt.Sprintf(format, args...))
}

// Score returns the value of each metric, from one pass over the rows and at most one sort.
func (b *Batch[F]) Score(ctx context.Context, metrics ...*metric.Metric) ([]float64, error) {
	a := metric.NewAccumulator[F](b.backend, metrics...)
	if err := a.AddBatch(ctx, lentBatch[F]{b}); err != nil {
		return nil, err
	}
	return a.ResultsContext(ctx)
}

// Shape implements [metric.Batch].
func (b *Batch[F]) Shape() metric.Shape { return b.shape }

// Reduce implements [metric.Batch].
func (b *Batch[F]) Reduce(r *metric.Reduction) error {
	return b.run(func(j *job) { b.reduce(j, r, r.Position) })
}

// Fetch copies rows from to to−1 to the host.
func (b *Batch[F]) Fetch(from, to int) (data metric.Data[F], err error) {
	if from < 0 || from > to || to > b.shape.Rows {
		return data, badInput("there are no rows %d to %d among %d", from, to, b.shape.Rows)
	}
	err = b.run(func(j *job) { data = b.fetch(j, from, to) })
	return data, err
}

// Close frees the rows, except for memory that was given to [Wrap]. An accumulator that they were added to
// does not need the batch any more.
func (b *Batch[F]) Close() error { return b.close() }
