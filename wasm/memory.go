//go:build wasip1

package main

import (
	"runtime"
	"runtime/debug"
	"unsafe"

	"github.com/xgeval/xgeval/internal/abi"
)

const (
	mebibyte    = 1 << 20
	windowBytes = 2 * mebibyte
)

// The window is the fixed memory that rows pass through.
var (
	window     [windowBytes / 8]uint64
	windowUsed int // in words
)

// scratch returns room that lasts until the window is cleared. Only what cannot be cut into parts,
// such as a huge query group, spills to the heap.
func scratch[T abi.Element](count int) []T {
	words := (count*int(unsafe.Sizeof(T(0))) + 63) / 64 * 8
	if words >= len(window)-windowUsed {
		return allocate[T](count)
	}
	start := &window[windowUsed]
	windowUsed += words
	return unsafe.Slice((*T)(unsafe.Pointer(start)), count)
}

func clearWindow() { windowUsed = 0 }

func allocate[T any](count int) []T {
	var element T
	reserve(count * int(unsafe.Sizeof(element)))
	return make([]T, count)
}

var (
	budget    = abi.MaxMemory
	unchecked int // bytes reserved since the heap was last measured
)

// start sets the memory budget, unless that is 0.
//
//go:wasmexport start1
func start(limit float64) {
	if limit > 0 {
		budget = int(min(limit, abi.MaxMemory))
	}
	debug.SetMemoryLimit(int64(max(budget, 16*mebibyte)))
}

// reserve refuses work that would take the heap past the budget. Go cannot recover from a failed
// allocation, so whatever may be large is announced here first.
func reserve(bytes int) {
	if unchecked += bytes; unchecked < mebibyte {
		return
	}
	if bytes <= budget && bytes > budget-heapBytes() {
		runtime.GC()
	}
	if used := heapBytes(); bytes > budget-used {
		unchecked = mebibyte
		refuse(abi.CodeMemory, "this needs about %d MiB of memory, but %d MiB of a budget of %d MiB are left; "+
			"use fewer rows, free what is no longer needed, or raise the memory limit",
			(bytes+mebibyte-1)/mebibyte, max(0, budget-used)/mebibyte, budget/mebibyte)
	}
	unchecked = 0
}

func heapBytes() int {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
