// Package cpu is the back end that computes in this process: in portable Go or with AVX2, AVX-512 or
// NEON, chosen at run time, and on several threads when the input is large. It needs no cgo.
package cpu

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/xgeval/xgeval/internal/simd"
)

// Options configure a Backend. The zero value picks the fastest of everything.
type Options struct {
	// Threads is the most threads that one call may use; 0 means GOMAXPROCS.
	Threads int
	// ISA forces one of the instruction sets that ISAs lists.
	ISA string
}

// Backend computes on the CPU. It holds no resources and is safe for concurrent use.
type Backend struct {
	isa     simd.ISA
	threads int
}

var standard = &Backend{isa: simd.Best()}

// Default returns the back end for the zero Options.
func Default() *Backend { return standard }

// New returns a back end, or an error if this machine lacks the instruction set asked for.
func New(options Options) (*Backend, error) {
	if options.Threads < 0 {
		return nil, fmt.Errorf("cpu: the thread count is %d; use 0 for all cores", options.Threads)
	}
	if options.ISA == "" {
		return &Backend{simd.Best(), options.Threads}, nil
	}
	for _, isa := range simd.Available() {
		if isa.String() == options.ISA {
			return &Backend{isa, options.Threads}, nil
		}
	}
	return nil, fmt.Errorf("cpu: no instruction set %q here; there are %v", options.ISA, ISAs())
}

// ISAs lists the instruction sets that this build can use on this machine, slowest first.
func ISAs() []string {
	var names []string
	for _, isa := range simd.Available() {
		names = append(names, isa.String())
	}
	return names
}

// Name returns "cpu".
func (b *Backend) Name() string { return "cpu" }

// Close does nothing. It lets a caller treat all back ends alike.
func (b *Backend) Close() error { return nil }

// ISA returns the instruction set in use.
func (b *Backend) ISA() string { return b.isa.String() }

// Threads returns the most threads that one call uses.
func (b *Backend) Threads() int {
	if b.threads > 0 {
		return b.threads
	}
	return runtime.GOMAXPROCS(0)
}

// Parallel runs work for each task number below tasks and waits. Calls with the same worker number,
// which is below Threads, never overlap.
func (b *Backend) Parallel(tasks int, work func(worker, task int)) {
	var next atomic.Int64
	drain := func(worker int) {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			work(worker, task)
		}
	}
	var others sync.WaitGroup
	for worker := min(tasks, b.Threads()) - 1; worker > 0; worker-- {
		others.Go(func() { drain(worker) })
	}
	drain(0)
	others.Wait()
}
