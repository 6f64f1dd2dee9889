package predict

import (
	"math"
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
	// block returns some rows under the model's features and without the missing value. It may use spare's memory.
	block(rows span, featureOf []int, missing float32, spare *sparseBlock) sparseBlock
	entries() int
	clone() sparseRows
	bytes() int64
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
		indices, _ := c.row(row)
		if firstMisplaced(indices, columns) < 0 {
			continue
		}
		sorted = append(sorted[:0], indices...)
		slices.Sort(sorted)
		switch i := firstMisplaced(sorted, columns); {
		case i > 0 && sorted[i] == sorted[i-1]:
			return 0, badInput("row %d: column %d appears twice; merge duplicate entries first", row, sorted[i])
		case i >= 0:
			return 0, badInput("row %d: column %d is not among the %d columns, which count from 0", row, sorted[i], columns)
		}
	}
	return rows, nil
}

func (c *csr[F, O, I]) row(i int) ([]I, []F) {
	from, to := c.offsets[i], c.offsets[i+1]
	return c.indices[from:to], c.values[from:to]
}

// firstMisplaced returns the place of the first index that is out of range or not above the one before, or −1.
func firstMisplaced[I Index](indices []I, columns int) int {
	var least uint64
	for i, index := range indices {
		if uint64(index) < least || uint64(index) >= uint64(columns) {
			return i
		}
		least = uint64(index) + 1
	}
	return -1
}

func (c *csr[F, O, I]) block(rows span, featureOf []int, missing float32, spare *sparseBlock) sparseBlock {
	first, end := c.offsets[rows.from], c.offsets[rows.to]
	spare.offsets = resized(spare.offsets, rows.len()+1)
	if plain, ok := any(c).(*csr[float32, O, int32]); ok && featureOf == nil && math.IsNaN(float64(missing)) {
		for i := range spare.offsets {
			spare.offsets[i] = int32(c.offsets[rows.from+i] - first)
		}
		return sparseBlock{spare.offsets, plain.indices[first:end], plain.values[first:end]}
	}
	spare.features, spare.values = resized(spare.features, int(end-first)), resized(spare.values, int(end-first))
	features, kept, count := spare.features, spare.values, 0
	for row := range rows.len() {
		indices, values := c.row(rows.from + row)
		for j, v := range values[:len(indices)] {
			feature := int(indices[j])
			if featureOf != nil {
				feature = featureOf[feature]
			}
			if feature >= 0 && float32(v) != missing {
				features[count], kept[count] = int32(feature), float32(v)
				count++
			}
		}
		spare.offsets[row+1] = int32(count)
	}
	return sparseBlock{spare.offsets, features[:count], kept[:count]}
}

func (c *csr[F, O, I]) entries() int { return len(c.values) }

func (c *csr[F, O, I]) clone() sparseRows {
	return &csr[F, O, I]{slices.Clone(c.offsets), slices.Clone(c.indices), slices.Clone(c.values)}
}

func (c *csr[F, O, I]) bytes() int64 {
	return bytesOf(c.offsets) + bytesOf(c.indices) + bytesOf(c.values)
}

func bytesOf[T any](s []T) int64 { return int64(len(s)) * int64(unsafe.Sizeof(s[0])) }

// A sparseBlock is some rows as a [SparseForest] takes them.
type sparseBlock struct {
	offsets, features []int32
	values            []float32
}

// scatter writes the entries into dense rows.
func (b *sparseBlock) scatter(dst []float32, width int) {
	for row, end := range b.offsets[1:] {
		dense, values := dst[row*width:], b.values[b.offsets[row]:end]
		for j, feature := range b.features[b.offsets[row]:end] {
			dense[feature] = values[j]
		}
	}
}

// erase makes the rows that scatter wrote into all NaN again.
func (b *sparseBlock) erase(dst []float32, width int) {
	const fillSpeedup = 32 // of writing every value in order, over finding an entry's place
	if size := (len(b.offsets) - 1) * width; len(b.values) > size/fillSpeedup {
		repeatInto(dst[:size], []float32{nan()})
		return
	}
	for row, end := range b.offsets[1:] {
		for _, feature := range b.features[b.offsets[row]:end] {
			dst[row*width+int(feature)] = nan()
		}
	}
}
