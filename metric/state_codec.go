package metric

import (
	"encoding/binary"
	"math"

	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/internal/simd"
)

// The fewest bytes that an exact total and a running sum take.
const (
	storedTotalBytes = 3
	storedSumBytes   = 8*simd.Lanes + storedTotalBytes
)

// stateWriter appends the values of a saved accumulator: integers as varints, floats little-endian.
type stateWriter struct{ bytes []byte }

func (w *stateWriter) count(n int64)   { w.bytes = binary.AppendUvarint(w.bytes, uint64(n)) }
func (w *stateWriter) integer(n int64) { w.bytes = binary.AppendVarint(w.bytes, n) }
func (w *stateWriter) flag(set bool)   { w.count(int64(bit(set))) }

func (w *stateWriter) float(x float64) {
	w.bytes = binary.LittleEndian.AppendUint64(w.bytes, math.Float64bits(x))
}

func (w *stateWriter) text(s string) {
	w.count(int64(len(s)))
	w.bytes = append(w.bytes, s...)
}

// total writes the sign, the range of digits that are not 0, and those digits.
func (w *stateWriter) total(s *exact.Sum) {
	negative, digits := s.Digits()
	from, to := 0, len(digits)
	for to > 0 && digits[to-1] == 0 {
		to--
	}
	for from < to && digits[from] == 0 {
		from++
	}
	w.count(int64(bit(negative) + 2*bit(s.Spoiled())))
	w.count(int64(from))
	w.count(int64(to))
	for _, digit := range digits[from:to] {
		w.count(digit)
	}
}

func (w *stateWriter) sum(s *Sum) {
	for _, lane := range s.Lanes {
		w.float(lane)
	}
	w.total(&s.Total)
}

// stateReader reads what a stateWriter wrote. After anything unexpected it is failed and returns zeros.
type stateReader struct {
	bytes  []byte
	failed bool
}

func (r *stateReader) fail() { r.bytes, r.failed = nil, true }

// holds reports whether enough is left for count items of a size, and fails if not. Call it before allocating.
func (r *stateReader) holds(count, size int) bool {
	if count < 0 || count > len(r.bytes)/size {
		r.fail()
	}
	return !r.failed
}

// take returns the next bytes, or nil if there are too few.
func (r *stateReader) take(length int) (taken []byte) {
	if r.holds(length, 1) {
		taken, r.bytes = r.bytes[:length], r.bytes[length:]
	}
	return taken
}

func (r *stateReader) count(limit int64) int64 {
	n, length := binary.Uvarint(r.bytes)
	if length <= 0 || n > uint64(limit) {
		r.fail()
		return 0
	}
	r.take(length)
	return int64(n)
}

func (r *stateReader) integer() int64 {
	n, length := binary.Varint(r.bytes)
	if length <= 0 {
		r.fail()
		return 0
	}
	r.take(length)
	return n
}

func (r *stateReader) flag() bool   { return r.count(1) == 1 }
func (r *stateReader) text() string { return string(r.take(int(r.count(int64(len(r.bytes)))))) }

// float reads a finite number.
func (r *stateReader) float() float64 {
	if raw := r.take(8); raw != nil {
		if x := math.Float64frombits(binary.LittleEndian.Uint64(raw)); finite(x) == "" {
			return x
		}
	}
	r.fail()
	return 0
}

func (r *stateReader) total(s *exact.Sum) {
	marks, from, to := r.count(3), r.count(exact.Limbs), r.count(exact.Limbs-1)
	var limbs [exact.Limbs]int64
	for i := from; i < to; i++ {
		limbs[i] = r.count(math.MaxUint32) * (1 - 2*(marks&1))
	}
	if from < to {
		s.AddLimbs(&limbs)
	}
	if marks&2 != 0 {
		s.Add(math.NaN())
	}
}

func (r *stateReader) sum(s *Sum) {
	for i := range s.Lanes {
		s.Lanes[i] = r.float()
	}
	r.total(&s.Total)
}
