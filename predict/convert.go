package predict

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/xgeval/xgeval/metric"
)

// scratch is the working memory for one block of rows.
type scratch struct {
	values, margins []float32
	blank           []float32 // all NaN between uses, so a sparse row costs its entries and not its width
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// direct reports whether a forest can read the caller's values as they are.
func (in *input) direct() bool {
	return in.narrow != nil && in.columnOf == nil && math.IsNaN(float64(in.missing))
}

// values returns some rows as a [Forest] takes them, and what to recycle after their use.
func (in *input) values(rows span) ([]float32, *scratch) {
	var s *scratch
	if !in.direct() {
		s = scratches.Get().(*scratch)
	}
	return in.valuesIn(s, rows), s
}

func (in *input) recycle(s *scratch, rows span) {
	if s == nil {
		return
	}
	if in.sparse != nil {
		in.sparse.erase(s.blank, rows, in.features, in.featureOf)
	}
	scratches.Put(s)
}

// valuesIn is values with memory to convert into, which direct rows leave alone.
func (in *input) valuesIn(s *scratch, rows span) []float32 {
	size := rows.len() * in.features
	switch {
	case in.direct():
		return of(in.narrow, rows, in.columns)
	case in.sparse != nil:
		if len(s.blank) < size {
			s.blank = slices.Repeat([]float32{nan()}, size)
		}
		in.sparse.scatter(s.blank, rows, in.features, in.featureOf, in.missing)
		return s.blank[:size]
	}
	s.values = resized(s.values, size)
	values := s.values
	switch {
	case in.wide != nil && in.columnOf == nil:
		narrow(values, of(in.wide, rows, in.columns))
	case in.wide != nil:
		gather(values, of(in.wide, rows, in.columns), in.columns, in.columnOf)
	case in.columnOf != nil:
		gather(values, of(in.narrow, rows, in.columns), in.columns, in.columnOf)
	default:
		values = of(in.narrow, rows, in.columns)
	}
	if !math.IsNaN(float64(in.missing)) {
		blankOut(s.values, values, in.missing)
	}
	return s.values
}

func narrow(dst []float32, src []float64) {
	for ; len(dst) >= 4 && len(src) >= 4; dst, src = dst[4:], src[4:] {
		dst[0], dst[1], dst[2], dst[3] = float32(src[0]), float32(src[1]), float32(src[2]), float32(src[3])
	}
	for i, v := range src {
		dst[i] = float32(v)
	}
}

// gather picks some columns out of rows of that many.
func gather[F metric.Float](dst []float32, src []F, columns int, picked []int) {
	for ; len(dst) > 0; dst, src = dst[len(picked):], src[columns:] {
		row := dst[:len(picked)]
		for i, column := range picked {
			row[i] = float32(src[column])
		}
	}
}

// blankOut copies values with NaN for one of them, without a branch: where 0 is missing, it is also common.
func blankOut(dst, values []float32, missing float32) {
	const quietNaN = 0x7fc00000
	want, compared := math.Float32bits(missing), ^uint32(0)
	if missing == 0 {
		want, compared = 0, compared>>1 // −0 too
	}
	out := bitsOf(dst)
	for i, bits := range bitsOf(values)[:len(out)] {
		if bits&compared == want {
			bits = quietNaN
		}
		out[i] = bits
	}
}

// bitsOf views numbers as integers, between which the compiler chooses without branching.
func bitsOf(values []float32) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// resized returns a slice of n elements, which is s if that has the room.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
