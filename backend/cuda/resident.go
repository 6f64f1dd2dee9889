//go:build cuda

package cuda

import (
	"errors"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// transforms names the kernel for each transform, and says whether it takes a row's margins together.
var transforms = map[model.Transform]struct {
	kernel string
	byRow  bool
}{
	model.Identity:   {"identity", false},
	model.Sigmoid:    {"sigmoid", false},
	model.Exp:        {"exponential", false},
	model.Step:       {"step", false},
	model.Softmax:    {"softmax", true},
	model.Sort:       {"ascending", true},
	model.Cumulative: {"cumulative", true},
}

// resident is a [predict.Resident]. Its labels and predictions are replaced rather than overwritten,
// because an accumulator may still hold the old ones.
type resident struct {
	*lease
	forest          *forest
	values, margins array[float32]

	truth                   rows[float32]
	truthLease, scoresLease *lease
}

func (f *forest) Upload(values []float32) (predict.Resident, error) {
	r := &resident{forest: f}
	err := f.run(func(j *job) {
		r.margins = allocate[float32](j, len(values)/f.features*f.outputs)
		r.values = upload(j, values)
		r.lease = j.keep()
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *resident) Start(margins []float32) error {
	return r.run(func(j *job) {
		if len(margins) == r.margins.length {
			j.transfer(toDevice, pair(margins, r.margins))
			return
		}
		j.launch(kernel{&marginsPTX, "repeatRow"}, threadEach(r.margins.length),
			upload(j, margins), number(len(margins)), number(r.margins.length), r.margins)
	})
}

func (r *resident) Add(from, to int) error {
	return r.forest.run(func(j *job) { r.forest.add(j, r.margins, r.values, from, to) })
}

func (r *resident) Read(dst []float32) error {
	return r.run(func(j *job) { download(j, dst[:r.margins.length], r.margins) })
}

func (r *resident) Label(truth metric.Data[float32]) error {
	return r.run(func(j *job) {
		j.drop(r.truthLease)
		r.truth = uploadRows(j, truth)
		r.truthLease = j.keep()
	})
}

func (r *resident) Batch(t model.Transform) (metric.Batch[float32], error) {
	transform, ok := transforms[t]
	if !ok {
		return nil, errors.ErrUnsupported
	}
	width := 1
	if transform.byRow {
		width = r.forest.outputs
	}
	batch := &Batch[float32]{rows: r.truth}
	batch.shape.PerRow = r.forest.outputs
	err := r.run(func(j *job) {
		j.drop(r.scoresLease)
		batch.predictions = allocate[float32](j, r.margins.length)
		count := r.margins.length / width
		j.launch(kernel{&marginsPTX, transform.kernel}, threadEach(count), r.margins, batch.predictions, number(count), number(width))
		batch.lease = j.keep()
		r.scoresLease = batch.lease
	})
	if err != nil {
		return nil, err
	}
	return batch, nil
}

func (r *resident) Close() error { return r.close(r.truthLease, r.scoresLease) }
