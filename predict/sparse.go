package predict

import (
	"slices"
	"unsafe"

	"github.com/xgeval/xgeval/metric"
)

// An Index is a type that sparse matrices number their entries and columns with.
type Index interface {
	int | int32 | int64 | uint32 | uint64
}

// CSR returns a table in compressed sparse row form: row i has values[j] in column indices[j], for
// j from offsets[i] up to offsets[i+1]. An absent entry is missing, not zero.
func CSR[F metric.Float, O, I Index](offsets []O, indices []I, values []F, columns int) Features {
	return Features{sparse: &csr[F, O, I]{offsets, indices, values}, columns: columns}
}

// sparseRows hides the element types of a csr.
type sparseRows interface {
	check(columns int) (rows int, err error)
	// scatter writes the entries of some rows into dense ones; erase writes NaN over them again.
	scatter(dst []float32, rows span, l layout)
	erase(dst []float32, rows span, l layout)
	clone() sparseRows
	bytes() int64
}

// A layout says where the entries of a sparse row go in a dense one.
type layout struct {
	width     int
	featureOf []int
	missing   float32
}

func (l layout) featureIn(column int) int {
	if l.featureOf == nil {
		return column
	}
	return l.featureOf[column]
}

type csr[F metric.Float, O, I Index] struct {
	offsets []O
	indices []I
	values  []F
}

func (c *csr[F, O, I]) check(columns int) (int, error) {
	rows := len(c.offsets) - 1
	switch {
	case len(c.indices) != len(c.values):
		return 0, badInput("%d column indices do not fit %d values", len(c.indices), len(c.values))
	case rows < 0 || c.offsets[0] != 0 || uint64(c.offsets[rows]) != uint64(len(c.values)):
		return 0, badInput("the row offsets must begin with 0 and end with the number of values, %d", len(c.values))
	case !slices.IsSorted(c.offsets):
		return 0, badInput("the row offsets must not decrease")
	}
	var sorted []I
	for row := range rows {
		indices := c.indices[c.offsets[row]:c.offsets[row+1]]
		if !slices.IsSorted(indices) {
			sorted = append(sorted[:0], indices...)
			slices.Sort(sorted)
			indices = sorted
		}
		for i, column := range indices {
			if uint64(column) >= uint64(columns) {
				return 0, badInput("row %d: column %d is not among the %d columns, which count from 0", row, column, columns)
			}
			if i > 0 && column == indices[i-1] {
				return 0, badInput("row %d: column %d appears twice; merge duplicate entries first", row, column)
			}
		}
	}
	return rows, nil
}

func (c *csr[F, O, I]) scatter(dst []float32, rows span, l layout) {
	for row := rows.from; row < rows.to; row, dst = row+1, dst[l.width:] {
		for j := c.offsets[row]; j < c.offsets[row+1]; j++ {
			if feature, v := l.featureIn(int(c.indices[j])), float32(c.values[j]); feature >= 0 && v != l.missing {
				dst[feature] = v
			}
		}
	}
}

func (c *csr[F, O, I]) erase(dst []float32, rows span, l layout) {
	for row := rows.from; row < rows.to; row, dst = row+1, dst[l.width:] {
		for _, column := range c.indices[c.offsets[row]:c.offsets[row+1]] {
			if feature := l.featureIn(int(column)); feature >= 0 {
				dst[feature] = nan()
			}
		}
	}
}

func (c *csr[F, O, I]) clone() sparseRows {
	return &csr[F, O, I]{slices.Clone(c.offsets), slices.Clone(c.indices), slices.Clone(c.values)}
}

func (c *csr[F, O, I]) bytes() int64 {
	return bytesOf(c.offsets) + bytesOf(c.indices) + bytesOf(c.values)
}

func bytesOf[T any](s []T) int64 { return int64(len(s)) * int64(unsafe.Sizeof(s[0])) }
