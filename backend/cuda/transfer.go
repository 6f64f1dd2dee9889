//go:build cuda

package cuda

import (
	"cmp"
	"errors"
	"sync/atomic"
	"unsafe"

	"gorgonia.org/cu"
)

// The driver copies Go memory through a pinned buffer on one thread, at a fraction of what the bus carries.
// Several threads fill the bus, each with two ferries: it loads one while the other is under way.
const (
	copyThreads = 12
	pieceBytes  = 1 << 20
)

// A ferry is a pinned buffer with a stream of its own, which waits for the default stream and is waited for by it.
type ferry struct {
	buffer []byte
	stream cu.Stream
}

func (f *ferry) open() (err error) {
	if f.buffer != nil {
		return nil
	}
	if f.stream, err = cu.MakeStream(cu.DefaultStream); err != nil {
		return err
	}
	if f.buffer, err = allocatePinned(pieceBytes); err != nil {
		return errors.Join(err, f.stream.Destroy())
	}
	return nil
}

func (f *ferry) close() error {
	if f.buffer == nil {
		return nil
	}
	return errors.Join(f.stream.Destroy(), cu.MemFreeHost(unsafe.Pointer(&f.buffer[0])))
}

// A span pairs host memory with as much device memory.
type span struct {
	host   []byte
	device cu.DevicePtr
}

func pair[T any](host []T, device array[T]) span {
	start := unsafe.Pointer(unsafe.SliceData(host))
	return span{unsafe.Slice((*byte)(start), len(host)*sizeOf[T]()), device.address}
}

// upload returns a copy of values on the device.
func upload[T any](j *job, values []T) array[T] {
	a := allocate[T](j, len(values))
	j.transfer(toDevice, pair(values, a))
	return a
}

// download waits for the kernels launched so far, and fills dst from the start of a.
func download[T any](j *job, dst []T, a array[T]) { j.receive(pair(dst, a)) }

func (j *job) receive(spans ...span) {
	for _, s := range spans {
		j.downloaded += len(s.host)
	}
	j.transfer(toHost, spans...)
}

// A direction copies a span, by way of a ferry. One that is alone goes on the default stream, where it need not
// wait for another stream.
type direction func(s span, f *ferry, alone bool) error

func toDevice(s span, f *ferry, alone bool) error {
	if alone {
		return cu.MemcpyHtoD(s.device, unsafe.Pointer(&s.host[0]), int64(len(s.host)))
	}
	if err := f.stream.Synchronize(); err != nil {
		return err
	}
	return cu.MemcpyHtoDAsync(s.device, unsafe.Pointer(&f.buffer[0]), int64(copy(f.buffer, s.host)), f.stream)
}

func toHost(s span, f *ferry, alone bool) error {
	stream := f.stream
	if alone {
		stream = cu.NoStream
	}
	err := cmp.Or(cu.MemcpyDtoHAsync(unsafe.Pointer(&f.buffer[0]), s.device, int64(len(s.host)), stream), stream.Synchronize())
	copy(s.host, f.buffer)
	return err
}

func (j *job) transfer(move direction, spans ...span) {
	var pieces []span
	for _, s := range spans {
		if j.err != nil || len(s.host) == 0 {
			continue
		}
		if len(s.host) < pieceBytes {
			f := &j.ferries[0][0]
			if j.check("pinning", f.open()); j.err == nil {
				j.check("copying", move(s, f, true))
			}
			continue
		}
		for at := 0; at < len(s.host); at += pieceBytes {
			pieces = append(pieces, span{s.host[at:min(at+pieceBytes, len(s.host))], s.device + cu.DevicePtr(at)})
		}
	}
	if j.err == nil && pieces != nil {
		j.check("copying", j.movePieces(move, pieces))
	}
}

func (b *Backend) movePieces(move direction, pieces []span) error {
	var next atomic.Int64
	drain := func(ferries *[2]ferry) error {
		err := cmp.Or(ferries[0].open(), ferries[1].open())
		for i, turn := next.Add(1)-1, 0; err == nil && i < int64(len(pieces)); i, turn = next.Add(1)-1, 1-turn {
			err = move(pieces[i], &ferries[turn], false)
		}
		return err
	}
	errs := make([]error, min(copyThreads, len(pieces), b.Threads()))
	b.Parallel(len(errs), func(_, i int) { errs[i] = b.enter(func() error { return drain(&b.ferries[i]) }) })
	return cmp.Or(errs...)
}

// clone returns a copy of an array.
func clone[T any](j *job, a array[T]) array[T] {
	copied := allocate[T](j, a.length)
	if j.err == nil && a.length > 0 {
		j.check("copying", cu.MemcpyDtoD(copied.address, a.address, int64(a.bytes())))
	}
	return copied
}

// fill sets every byte of an array.
func fill[T any](j *job, a array[T], value byte) {
	if j.err == nil && a.length > 0 {
		j.check("filling", cu.MemsetD8(a.address, value, int64(a.bytes())))
	}
}

// downloadOne is download for an array of one element.
func downloadOne[T any](j *job, a array[T]) T {
	var element [1]T
	download(j, element[:], a)
	return element[0]
}
