//go:build cuda

package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"

	"gorgonia.org/cu"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

var (
	// ErrMemory means that the work does not fit in device memory. The back end stays usable.
	ErrMemory = errors.New("cuda: out of device memory")
	// ErrClosed means that the back end or the batch was used after its Close.
	ErrClosed = errors.New("cuda: used after Close")
)

// oldestCapability is the compute capability, times ten, that the PTX is written for.
const oldestCapability = 70

// retainedShare is the part of the card's memory, at most, that is held for later calls when unused.
const retainedShare = 8

func init() {
	predict.Register("gpu_predictor", func() (predict.Backend, error) {
		b, err := Open(Options{})
		if err != nil {
			return nil, err
		}
		return b, nil
	})
}

// Options configure a Backend. The zero value takes the first GPU and as much memory as it needs.
type Options struct {
	// Device is the number of the GPU among those that CUDA_VISIBLE_DEVICES shows.
	Device int
	// MemoryLimit is the most device memory, in bytes, to use at a time; 0 means no limit.
	MemoryLimit int
}

// Backend computes on one GPU. It is safe for concurrent use; calls take turns on the device.
//
// It works in the device's primary context and on its default stream, so it shares memory with the
// CUDA runtime in the same process, and waits for work that was put on that stream before.
type Backend struct {
	device      cu.Device
	context     cu.CUContext
	sharedLimit int
	memoryLimit int

	mutex  sync.Mutex
	closed bool
	heap
	ferries [copyThreads][2]ferry
	modules map[*string]cu.Module
	loaded  map[kernel]cu.Function

	downloaded int // bytes so far, by which tests see what leaves the device
}

// Open returns a back end. Without a usable GPU the error matches [metric.ErrUnavailable].
func Open(options Options) (*Backend, error) {
	if options.MemoryLimit < 0 {
		return nil, fmt.Errorf("cuda: the memory limit is %d bytes; use 0 for none", options.MemoryLimit)
	}
	b := &Backend{
		memoryLimit: cmp.Or(options.MemoryLimit, math.MaxInt),
		heap:        newHeap(),
		modules:     map[*string]cu.Module{},
		loaded:      map[kernel]cu.Function{},
	}
	if err := b.open(options.Device); err != nil {
		return nil, fmt.Errorf("cuda: %w: %w", metric.ErrUnavailable, err)
	}
	return b, nil
}

func (b *Backend) open(ordinal int) error {
	if err := startDriver(); err != nil {
		return fmt.Errorf("the driver finds no usable GPU (%w); check nvidia-smi and CUDA_VISIBLE_DEVICES", err)
	}
	if count, err := cu.NumDevices(); err != nil || ordinal < 0 || ordinal >= count {
		return cmp.Or(err, fmt.Errorf("there is no GPU %d among the %d that are visible", ordinal, count))
	}
	b.device = cu.Device(ordinal)
	facts, err := b.device.Attributes(cu.ComputeCapabilityMajor, cu.ComputeCapabilityMinor, sharedLimitAttribute)
	if err != nil {
		return err
	}
	if facts[0]*10+facts[1] < oldestCapability {
		return fmt.Errorf("GPU %d has compute capability %d.%d, and %.1f is needed",
			ordinal, facts[0], facts[1], oldestCapability/10.0)
	}
	b.sharedLimit = facts[2]
	total, err := b.device.TotalMem()
	if err != nil {
		return err
	}
	if b.context, err = b.device.RetainPrimaryCtx(); err != nil {
		return err
	}
	err = b.enter(func() (err error) {
		b.pool, err = newPool(b.device, min(int(total)/retainedShare, b.memoryLimit))
		return err
	})
	if err != nil {
		return errors.Join(err, b.device.ReleasePrimaryCtx())
	}
	return nil
}

// Name returns "cuda".
func (b *Backend) Name() string { return "cuda" }

// Threads returns the number of threads that work on the host may use, such as converting rows.
func (b *Backend) Threads() int { return cpu.Default().Threads() }

// Parallel implements [predict.Scheduler], for that work.
func (b *Backend) Parallel(tasks int, work func(worker, task int)) {
	cpu.Default().Parallel(tasks, work)
}

// Close frees all that the back end holds, its batches and compiled models included. It waits for a call
// in progress, and does nothing the second time.
func (b *Backend) Close() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed {
		return nil
	}
	b.closed = true
	return errors.Join(b.enter(b.freeAll), b.device.ReleasePrimaryCtx())
}

func (b *Backend) freeAll() error {
	var errs []error
	for address := range b.allocations {
		errs = append(errs, b.pool.free(address))
	}
	errs = append(errs, cu.NoStream.Synchronize(), b.pool.destroy())
	for _, module := range b.modules {
		errs = append(errs, module.Unload())
	}
	for i := range b.ferries {
		errs = append(errs, b.ferries[i][0].close(), b.ferries[i][1].close())
	}
	return errors.Join(errs...)
}

// enter runs work in the device's context. A context belongs to a thread, which gets its own back.
func (b *Backend) enter(work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.PushCurrentCtx(b.context); err != nil {
		return err
	}
	err := work()
	_, popErr := cu.PopCurrentCtx()
	return cmp.Or(err, popErr)
}
