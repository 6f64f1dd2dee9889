//go:build cuda

package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"
	"weak"

	"gorgonia.org/cu"
)

// An array is a slice in device memory.
type array[T any] struct {
	address cu.DevicePtr
	length  int
}

func sizeOf[T any]() int {
	var element T
	return int(unsafe.Sizeof(element))
}

func (a array[T]) bytes() int { return a.length * sizeOf[T]() }

func (a array[T]) slice(from, to int) array[T] {
	return array[T]{a.address + cu.DevicePtr(from*sizeOf[T]()), to - from}
}

// A heap keeps account of a back end's device memory.
type heap struct {
	pool        pool
	allocations map[cu.DevicePtr]*allocation
	leases      map[weak.Pointer[lease]][]cu.DevicePtr
	inUse       int
	collectAt   int
}

type allocation struct{ size, owners int }

// garbageAllowance is how far memory in use may grow, beyond doubling, before abandoned leases are sought.
const garbageAllowance = 1 << 30

func newHeap() heap {
	return heap{
		allocations: map[cu.DevicePtr]*allocation{},
		leases:      map[weak.Pointer[lease]][]cu.DevicePtr{},
		collectAt:   garbageAllowance,
	}
}

// allocate returns an array with any content. An empty one is the null pointer.
func allocate[T any](j *job, length int) array[T] {
	a := array[T]{length: length}
	if j.err != nil || length == 0 {
		return a
	}
	address, err := j.reserve(a.bytes())
	if errors.Is(err, cu.OutOfMemory) {
		j.collect()
		address, err = j.reserve(a.bytes())
	}
	if errors.Is(err, cu.OutOfMemory) {
		j.fail(fmt.Errorf("%w: no room for %.1f MB beside the %.1f MB in use; take fewer rows at a time, or the CPU",
			ErrMemory, float64(a.bytes())/1e6, float64(j.inUse)/1e6))
	}
	if j.check("allocating", err); err == nil {
		j.allocations[address] = &allocation{size: a.bytes()}
		j.inUse += a.bytes()
		j.share(address)
	}
	return array[T]{address, length}
}

func (j *job) reserve(size int) (cu.DevicePtr, error) {
	if size > j.memoryLimit-j.inUse {
		return 0, cu.OutOfMemory
	}
	return j.pool.allocate(size)
}

// share makes the job one of the owners of some memory, which is freed with the last of them.
func (j *job) share(addresses ...cu.DevicePtr) {
	for _, address := range addresses {
		j.allocations[address].owners++
	}
	j.owned = append(j.owned, addresses...)
}

func (j *job) disown(addresses []cu.DevicePtr) {
	for _, address := range addresses {
		a := j.allocations[address]
		if a.owners--; a.owners == 0 {
			j.inUse -= a.size
			delete(j.allocations, address)
			j.check("freeing", j.pool.free(address))
		}
	}
}

// scope runs work, and then gives up the memory that it took.
func (j *job) scope(work func()) {
	before := len(j.owned)
	work()
	j.disown(j.owned[before:])
	j.owned = j.owned[:before]
}

// A lease owns device memory until it is closed or unreachable. An accumulator has no Close, so the rows
// that it holds for auc can only go the second way.
type lease struct {
	backend *Backend
	key     weak.Pointer[lease]
	cleanup runtime.Cleanup
}

// keep moves the memory that the job owns to a lease. It returns nil if the job has failed.
func (j *job) keep() *lease {
	if j.err != nil {
		return nil
	}
	// The collector does not see device memory, so it has to be told when that piles up.
	if j.inUse > j.collectAt {
		j.collect()
	}
	b := j.Backend
	l := &lease{backend: b}
	l.key = weak.Make(l)
	l.cleanup = runtime.AddCleanup(l, func(key weak.Pointer[lease]) {
		go func() { _ = b.run(func(j *job) { j.end(key) }) }() // nobody is left to tell of an error
	}, l.key)
	j.leases[l.key], j.owned = j.owned, nil
	return l
}

// collect ends the leases that are unreachable, without waiting for their cleanups.
func (j *job) collect() {
	runtime.GC()
	for key := range j.leases {
		if key.Value() == nil {
			j.end(key)
		}
	}
	j.collectAt = 2*j.inUse + garbageAllowance
}

func (j *job) end(key weak.Pointer[lease]) {
	j.disown(j.leases[key])
	delete(j.leases, key)
}

// drop ends leases, which may be nil.
func (j *job) drop(leases ...*lease) {
	for _, l := range leases {
		if l != nil {
			l.cleanup.Stop()
			j.end(l.key)
		}
	}
}

// using does work on the memory of some leases, unless one of them is closed.
func (b *Backend) using(leases []*lease, work func(j *job)) error {
	defer runtime.KeepAlive(leases)
	return b.run(func(j *job) {
		for _, l := range leases {
			if _, open := j.leases[l.key]; !open {
				j.fail(ErrClosed)
				return
			}
		}
		work(j)
	})
}

func (l *lease) run(work func(j *job)) error { return l.backend.using([]*lease{l}, work) }

// close frees the memory now, and that of any others. It does nothing if the lease or its back end is
// closed already.
func (l *lease) close(others ...*lease) error {
	if err := l.run(func(j *job) { j.drop(append(others, l)...) }); !errors.Is(err, ErrClosed) {
		return err
	}
	return nil
}
