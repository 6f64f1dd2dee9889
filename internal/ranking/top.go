package ranking

import (
	"cmp"
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/scoresort"
)

const (
	maxBins      = 2048
	maxDepth     = 4 // of bins within bins
	binsPerValue = 2
)

// selector finds the highest of some values. It keeps its memory from one call to the next.
type selector[F Float] struct {
	bins          []uint16
	chosen, order []uint32
	next          [maxBins]uint32

	crowd []F          // the values of one bin
	finer *selector[F] // ranks them
	depth int
}

// top returns the indices of the k highest of at least k values, and perhaps of some more, highest first. Equal values
// stay in their order, and are returned all or none.
//
// Comparison sorts spend their time on mispredicted branches. This deals the values into even bins, which
// takes no branch, and leaves to insertion the few that share one.
func (s *selector[F]) top(values []F, k int) []uint32 {
	n := len(values)
	if cap(s.order) < n {
		s.bins, s.chosen, s.order = make([]uint16, n*5/4), make([]uint32, n*5/4), make([]uint32, n*5/4)
	}
	bins, order := s.bins[:n], s.order[:n]
	if n <= fewRows {
		rankFew(order, values)
		return order
	}
	lowest, highest := finiteRange(values)
	if lowest >= highest || s.depth == maxDepth {
		sortByComparing(order, values)
		return order
	}
	next := s.next[:min(binsPerValue*n, maxBins)]
	clear(next)
	scale := float64(len(next)-1) / (highest - lowest)
	countBins(values, highest, scale, len(next)-1, bins, &s.next)
	used, kept, fullest := startBins(next, k)
	deal(order, s.chosen, bins, used, &s.next)
	order = order[:kept]
	if fullest > fewRows {
		order = s.sortCrowded(order, values, next[:used], k)
	}
	insertionSort(order, values)
	return order
}

func finiteRange[F Float](values []F) (lowest, highest float64) {
	first, last := scoresort.KeyRange(values)
	return max(float64(scoresort.Score[F](last)), -math.MaxFloat32), min(float64(scoresort.Score[F](first)), math.MaxFloat32)
}

// countBins notes and counts the bin of each value. Bin 0 is the highest.
func countBins[F Float](values []F, highest, scale float64, last int, bins []uint16, counts *[maxBins]uint32) {
	bins = bins[:len(values)]
	limit := float64(last)
	for i, value := range values {
		place := (highest - float64(value)) * scale
		if !(place >= 0 && place <= limit) {
			place = limit * float64(scoresort.OneIf(place > 0))
		}
		bins[i] = uint16(int32(place))
		counts[uint32(int32(place))%maxBins]++
	}
}

// startBins turns counts into first positions, for as many bins as it takes to hold k rows.
func startBins(counts []uint32, k int) (used, rows int, fullest uint32) {
	for rows < k {
		count := counts[used]
		counts[used], fullest = uint32(rows), max(fullest, count)
		rows, used = rows+int(count), used+1
	}
	return used, rows, fullest
}

// deal lists the rows of the used bins by bin.
func deal(order, chosen []uint32, bins []uint16, used int, next *[maxBins]uint32) {
	count := 0
	for row, bin := range bins {
		chosen[count] = uint32(row)
		count += scoresort.OneIf(int(bin) < used)
	}
	for _, row := range chosen[:count] {
		position := &next[bins[row]%maxBins]
		order[*position] = row
		*position++
	}
}

// sortCrowded ranks the bins that hold many rows, given where each bin ends. Of the last, it may keep only
// enough for k in all.
func (s *selector[F]) sortCrowded(order []uint32, values []F, ends []uint32, k int) []uint32 {
	if s.finer == nil {
		s.finer = &selector[F]{depth: s.depth + 1}
	}
	start := 0
	for _, end := range ends {
		if bin := order[start:end]; len(bin) > fewRows {
			s.crowd = s.crowd[:0]
			for _, row := range bin {
				s.crowd = append(s.crowd, values[row])
			}
			best, rows := s.finer.top(s.crowd, min(k-start, len(bin))), s.chosen[:len(bin)]
			copy(rows, bin)
			for i, place := range best {
				bin[i] = rows[place]
			}
			if len(best) < len(bin) {
				return order[:start+len(best)]
			}
		}
		start = int(end)
	}
	return order
}

func sortByComparing[F Float](order []uint32, values []F) {
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortFunc(order, func(a, b uint32) int {
		if values[a] == values[b] {
			return cmp.Compare(a, b)
		}
		return cmp.Compare(values[b], values[a])
	})
}

func insertionSort[F Float](order []uint32, values []F) {
	for i := 1; i < len(order); i++ {
		row, j := order[i], i
		value := values[row]
		for ; j > 0 && values[order[j-1]] < value; j-- {
			order[j] = order[j-1]
		}
		order[j] = row
	}
}
