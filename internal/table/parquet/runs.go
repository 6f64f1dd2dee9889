package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/bitpack"
)

// runs decodes the mix of repeated and bit-packed numbers that holds levels and dictionary indices.
// It decodes only what is asked for, since a few bytes can stand for billions of numbers.
type runs struct {
	data  []byte // with spare capacity for bitpack
	width uint   // bits in a number

	repeats int // left of the current run of value
	value   int32
	groups  int      // of eight packed numbers, left of the current run
	group   [8]int32 // one that was only partly asked for
	held    int      // numbers left at the end of group
}

var errRuns = damaged("a page has too few values")

// skip passes over the next n numbers if they are one run of the given value.
func (r *runs) skip(n int, value int32) bool {
	if r.repeats+r.groups+r.held == 0 && r.nextRun() != nil || r.repeats < n || r.value != value {
		return false
	}
	r.repeats -= n
	return true
}

func (r *runs) read(dst []int32) error {
	for len(dst) > 0 {
		n := 0
		switch {
		case r.held > 0:
			n = copy(dst, r.group[8-r.held:])
			r.held -= n
		case r.repeats > 0:
			n = min(r.repeats, len(dst))
			for i := range dst[:n] {
				dst[i] = r.value
			}
			r.repeats -= n
		case r.groups > 0 && len(dst) < 8:
			r.unpack(r.group[:])
			r.held = 8
		case r.groups > 0:
			n = 8 * min(r.groups, len(dst)/8)
			r.unpack(dst[:n])
		default:
			if err := r.nextRun(); err != nil {
				return err
			}
		}
		dst = dst[n:]
	}
	return nil
}

func (r *runs) unpack(dst []int32) {
	if r.width == 0 {
		clear(dst)
	} else {
		bitpack.Unpack(dst, r.data[:cap(r.data)], r.width)
	}
	r.groups -= len(dst) / 8
	r.data = r.data[min(len(dst)/8*int(r.width), len(r.data)):]
}

func (r *runs) nextRun() error {
	header, n := binary.Uvarint(r.data)
	if n <= 0 || header >= 1<<32 || r.width > 32 {
		return errRuns
	}
	count, rest := int(header>>1), r.data[n:]
	if header&1 == 1 {
		if r.width > 0 {
			// Some writers do not pad the last group, or claim more groups than they write.
			count = min(count, (len(rest)+int(r.width)-1)/int(r.width))
		}
		r.groups, r.data = count, rest
		return nil
	}
	var value [4]byte
	size := int(r.width+7) / 8
	if copy(value[:size], rest) < size {
		return errRuns
	}
	r.repeats, r.value, r.data = count, int32(binary.LittleEndian.Uint32(value[:])), rest[size:]
	return nil
}

// cutRuns splits off runs that follow their length in four bytes.
func cutRuns(data []byte, width uint) (r runs, rest []byte, err error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return runs{}, nil, errRuns
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return runs{data: data[4:end], width: width}, data[end:], nil
}
