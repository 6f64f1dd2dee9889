//go:build cuda

package cuda

import (
	"errors"
	"fmt"

	"gorgonia.org/cu"
)

// A job is one turn on the device. After its first error every step does nothing, so steps need no checks
// between them. The memory that it allocates is freed when it ends, unless it is kept.
type job struct {
	*Backend
	err   error
	owned []cu.DevicePtr
}

// run waits for the device, and does work on it.
func (b *Backend) run(work func(j *job)) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed {
		return ErrClosed
	}
	return b.enter(func() error {
		j := &job{Backend: b}
		j.scope(func() { work(j) })
		return j.err
	})
}

func (j *job) fail(err error) {
	if j.err == nil {
		j.err = err
	}
}

// check records the result of a call to the driver.
func (j *job) check(action string, err error) {
	if err != nil {
		j.fail(fmt.Errorf("cuda: %s: %w", action, err))
	}
}

// windowBytes is how much of a host slice is on the device at a time. Copying takes far longer than the
// kernels do, so little would be gained by running the two side by side.
const windowBytes = 256 << 20

// windows covers rows with calls of work, each in a scope of its own. A call that runs out of memory must
// have changed nothing on the host, since it is tried again with fewer rows.
func (j *job) windows(rows, bytesPerRow int, work func(from, to int)) {
	step := max(1, min(windowBytes, (j.memoryLimit-j.inUse)/2)/bytesPerRow)
	for from := 0; from < rows && j.err == nil; {
		to := min(from+step, rows)
		j.scope(func() { work(from, to) })
		if errors.Is(j.err, ErrMemory) && to-from > 1 {
			j.err, step = nil, ceilDiv(to-from, 4)
		} else {
			from = to
		}
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
