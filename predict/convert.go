package predict

import (
	"slices"
	"sync"

	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/metric"
)

// scratch is the working memory for one block of rows.
type scratch struct {
	values, margins []float32
	blank           []float32   // all NaN between uses, so a sparse row costs its entries and not its width
	scattered       sparseBlock // what blank holds during a use
	spare           sparseBlock
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// direct reports whether a forest can read the caller's values as they are.
func (in *input) direct() bool {
	return in.narrow != nil && in.columnOf == nil && in.missing == nil
}

// values returns some rows as a [Forest] takes them, and what to recycle after their use.
func (in *input) values(rows span) ([]float32, *scratch) {
	var s *scratch
	if !in.direct() {
		s = scratches.Get().(*scratch)
	}
	return in.valuesIn(s, rows), s
}

func (in *input) recycle(s *scratch) {
	if s == nil {
		return
	}
	if in.sparse != nil {
		s.scattered.erase(s.blank, in.features)
		s.scattered = sparseBlock{}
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
		s.scattered = in.sparseBlock(s, rows)
		s.scattered.scatter(s.blank, in.features)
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
	if in.missing != nil {
		blankOut(s.values, values, in.missing)
	}
	return s.values
}

func (in *input) sparseBlock(s *scratch, rows span) sparseBlock {
	return in.sparse.block(rows, in.featureOf, in.missingValue(), &s.spare)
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

// blankOut copies values with NaN for the one that missing repeats.
func blankOut(dst, values, missing []float32) {
	for done := 0; done < len(dst); done += len(missing) {
		simd.Blanked(isa, dst[done:], values[done:min(done+len(missing), len(dst))], missing)
	}
}

// resized returns a slice of n elements, which is s if that has the room.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
