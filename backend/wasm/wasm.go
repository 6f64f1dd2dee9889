// Package wasm is the back end that computes inside WebAssembly. It embeds the very module that the
// npm package ships and runs it with wazero, so it needs no cgo and gives the same bits as the others.
//
// It is slower than package cpu. Use it to check from Go what a browser or an edge worker will
// answer, or to hold metrics that sort and large models to a memory budget.
package wasm

import (
	"errors"
	"fmt"
	"sync"

	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

// MaxMemory is the default and greatest [Options.MemoryLimit].
const MaxMemory int64 = abi.MaxMemory

// ErrMemory is work that does not fit the guest's budget. The back end can still be used.
var ErrMemory = errors.New("wasm: out of memory")

var errClosed = fmt.Errorf("wasm: %w: it is closed", metric.ErrUnavailable)

// Options configure a Backend. The zero value suits most uses.
type Options struct {
	// MemoryLimit is the guest's budget in bytes; 0 means MaxMemory. Additive metrics and
	// prediction need the same little for any number of rows.
	MemoryLimit int64
	// CacheDir keeps the module's machine code between runs, which saves seconds at each start.
	// By default it is xgeval/wazero in [os.UserCacheDir], if that can be written.
	CacheDir string
}

// A Backend is one instance of the guest. It is safe for concurrent use, but computes on one thread:
// calls take turns. Open several to use several cores; they share their machine code.
type Backend struct {
	program *program
	limit   int64

	mutex  sync.Mutex
	guest  *guest // nil before the first call, and after a crash
	closed bool
}

func init() {
	predict.Register("wasm_predictor", func() (predict.Backend, error) { return Open(Options{}) })
}

// Open returns a back end. The first call in a process compiles the module or reads it from the cache.
func Open(options Options) (*Backend, error) {
	if options.MemoryLimit < 0 || options.MemoryLimit > MaxMemory {
		return nil, fmt.Errorf("wasm: %w: the memory limit is %d; choose up to %d bytes, or 0 for that",
			metric.ErrConfig, options.MemoryLimit, MaxMemory)
	}
	p, err := programFor(options.CacheDir)
	if err != nil {
		return nil, fmt.Errorf("wasm: %w: %w", metric.ErrUnavailable, err)
	}
	return &Backend{program: p, limit: options.MemoryLimit}, nil
}

// Name returns "wasm".
func (b *Backend) Name() string { return "wasm" }

// MemoryBytes returns the size of the guest's memory, which is reused but never shrinks.
func (b *Backend) MemoryBytes() int64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.guest == nil {
		return 0
	}
	return int64(b.guest.module.Memory().Size())
}

// Close frees the guest once the call in progress has returned. Later calls give an error.
func (b *Backend) Close() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.closed = true
	return b.dropGuest()
}

func (b *Backend) dropGuest() error {
	g := b.guest
	if b.guest = nil; g == nil {
		return nil
	}
	return g.module.Close(g.ctx)
}

// use gives work the guest to itself. A guest that has crashed is replaced for the next caller.
func (b *Backend) use(work func(*guest) error) (err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed {
		return errClosed
	}
	if b.guest == nil {
		if b.guest, err = b.program.start(b.limit); err != nil {
			return err
		}
	}
	if err = work(b.guest); b.guest.crashed {
		return errors.Join(err, b.dropGuest())
	}
	return err
}
