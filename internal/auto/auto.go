// Package auto is the back end that gives a GPU the work on which it saves time, and the CPU the rest. Both
// give the same bits, so the choice can be made call by call.
//
// Metrics that only add up stay on the CPU, which reads host memory faster than the bus carries it. So does
// whatever the GPU has no memory for, and everything if there is no GPU.
package auto

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/curve"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

// GPU is what the CUDA back end offers.
type GPU interface {
	predict.Backend
	Areas32(host []metric.Data[float32], kept []metric.Batch[float32], want curve.Want) ([]curve.Sums, bool, error)
	Areas64(host []metric.Data[float64], kept []metric.Batch[float64], want curve.Want) ([]curve.Sums, bool, error)
	Close() error
}

// Rough costs in nanoseconds. Those of the CPU are for one thread.
const (
	costToOpen    = float64(500 * time.Millisecond)
	costOfCall    = float64(300 * time.Microsecond)
	costOfByte    = 0.05 // to cross the bus
	costOfTree    = 1.5  // for one row, on the CPU
	costOfSorting = 15   // one score, on the CPU
)

// Backend is safe for concurrent use.
type Backend struct {
	*cpu.Backend
	used atomic.Bool

	mutex   sync.Mutex
	open    func() (GPU, error) // nil once tried
	gpu     GPU
	forgone float64 // what the GPU would have saved so far
}

// New returns a back end that calls open at most once, when there is enough work to pay for it.
func New(open func() (GPU, error)) *Backend { return &Backend{Backend: cpu.Default(), open: open} }

// Name returns "cuda" once the GPU has taken work, and "cpu" until then.
func (b *Backend) Name() string {
	if b.used.Load() {
		return "cuda"
	}
	return b.Backend.Name()
}

// Close frees the GPU.
func (b *Backend) Close() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	gpu := b.gpu
	if b.open, b.gpu = nil, nil; gpu == nil {
		return nil
	}
	return gpu.Close()
}

// gpuFor returns the GPU for work that costs so much on one thread of the CPU and moves so many bytes in so
// many calls, or nil if the CPU should do it. Not knowing what work will follow, it opens the GPU when doing
// without has cost as much as opening does, which loses at most that much either way.
func (b *Backend) gpuFor(cost float64, bytes, calls int) GPU {
	saving := cost/float64(b.Threads()) - float64(bytes)*costOfByte - float64(calls)*costOfCall
	if saving <= 0 {
		return nil
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.forgone += saving; b.open != nil && b.forgone >= costToOpen {
		if gpu, err := b.open(); err == nil {
			b.gpu = gpu
		}
		b.open = nil
	}
	return b.gpu
}

// Areas32 lets the GPU sort for auc and its kin. If ok is false, package metric sorts on the host.
func (b *Backend) Areas32(host []metric.Data[float32], kept []metric.Batch[float32], want curve.Want) (sums []curve.Sums, ok bool, err error) {
	return areas(b, GPU.Areas32, 4, host, kept, want)
}

// Areas64 is Areas32 for float64.
func (b *Backend) Areas64(host []metric.Data[float64], kept []metric.Batch[float64], want curve.Want) (sums []curve.Sums, ok bool, err error) {
	return areas(b, GPU.Areas64, 8, host, kept, want)
}

type areaMethod[F metric.Float] func(GPU, []metric.Data[F], []metric.Batch[F], curve.Want) ([]curve.Sums, bool, error)

func areas[F metric.Float](b *Backend, method areaMethod[F], size int, host []metric.Data[F], kept []metric.Batch[F], want curve.Want) ([]curve.Sums, bool, error) {
	var scores, moved, columns int
	for i := range host {
		d := &host[i]
		scores, moved = scores+len(d.Predictions), moved+len(d.Predictions)+len(d.Labels)+len(d.Weights)
		columns = len(d.Predictions) * max(d.Targets, 1) / max(len(d.Labels), 1)
	}
	for _, batch := range kept {
		shape := batch.Shape()
		scores, columns = scores+shape.Rows*shape.PerRow, shape.PerRow
	}
	gpu := b.gpuFor(float64(scores)*costOfSorting, moved*size, columns)
	if gpu == nil {
		return nil, false, nil
	}
	sums, ok, err := method(gpu, host, kept, want)
	if !ok || err != nil {
		return nil, false, nil //nolint:nilerr // the host can still do it
	}
	b.used.Store(true)
	return sums, true, nil
}
