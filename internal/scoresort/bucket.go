package scoresort

import "math/bits"

const (
	insertionRows = 12      // up to here, insertion beats counting
	cacheRows     = 1 << 17 // beyond this, a bucket is split in place instead of through scratch space
	maxDigitBits  = 11
	digitMask     = 1<<maxDigitBits - 1 // tells the compiler that a digit is a valid index
	spareBits     = 4                   // sorting by this many bits more than the rows need leaves few collisions
)

// counts holds a count or a position for each value of a digit.
type counts [1 << maxDigitBits]uint32

// digit picks bits out of a key's distance from base.
type digit struct {
	base  uint64
	shift uint
	mask  uint64
}

func (d digit) of(key uint64) uint64 {
	return (key - d.base) >> (d.shift & 63) & d.mask
}

// bucketSorter is one thread's scratch space.
type bucketSorter[F Float] struct {
	spare     []Row[F]
	low, high counts
}

func (s *bucketSorter[F]) sort(rows []Row[F]) {
	if sortedRows(rows) == len(rows) {
		return
	}
	if n := len(rows); n > blockRows && rows[n/4].Key() == rows[n/2].Key() && rows[n/2].Key() == rows[n/4*3].Key() {
		higher, lower := setTiesAside(rows, rows[n/2].Key())
		s.sortUntied(rows[:higher])
		s.sortUntied(rows[lower:])
		return
	}
	s.sortUntied(rows)
}

// setTiesAside moves the rows with a lesser key to the start, up to higher, and those with a greater one to
// the end, from lower. It is quick if most rows have the key, as when a model gives many the same score.
func setTiesAside[F Float](rows []Row[F], key uint64) (higher, lower int) {
	lower = len(rows)
	for i := 0; i < lower; i++ {
		if rows[i].Key() < key {
			rows[i], rows[higher] = rows[higher], rows[i]
			higher++
		} else if rows[i].Key() > key {
			lower--
			rows[i], rows[lower] = rows[lower], rows[i]
			i--
		}
	}
	return higher, lower
}

func (s *bucketSorter[F]) sortUntied(rows []Row[F]) {
	least, most := rowRange(rows)
	width := uint(bits.Len64(most - least))
	switch {
	case len(rows) <= insertionRows:
		insertionSort(rows)
	case width == 0:
	case len(rows) > cacheRows:
		s.split(rows, least, width)
	default:
		size := uint(bits.Len(uint(len(rows))))
		used := min(width, size+spareBits)
		if width <= 2*min(size-3, maxDigitBits) {
			used = width
		}
		s.sortByBits(rows, least, width-used, used)
		if used < width {
			s.repair(rows, least, width-used)
		}
	}
}

// sortByBits sorts by so many bits above the skipped ones: the lower half of them first, then the upper.
func (s *bucketSorter[F]) sortByBits(rows []Row[F], base uint64, skipped, used uint) {
	if len(s.spare) < len(rows) {
		s.spare = make([]Row[F], min(cacheRows, len(rows)*5/4))
	}
	spare, half := s.spare[:len(rows)], used/2
	low, high := digit{base, skipped, 1<<half - 1}, digit{base, skipped + half, 1<<(used-half) - 1}
	clear(s.low[:low.mask+1])
	clear(s.high[:high.mask+1])
	countDigits(rows, low, high, &s.low, &s.high)
	startPositions(s.low[:low.mask+1])
	startPositions(s.high[:high.mask+1])
	moveByDigit(spare, rows, low, &s.low)
	moveByDigit(rows, spare, high, &s.high)
}

// repair sorts the stretches of rows whose keys differ only in the skipped bits.
func (s *bucketSorter[F]) repair(rows []Row[F], base uint64, skipped uint) {
	prefix := func(i int) uint64 { return (rows[i].Key() - base) >> (skipped & 63) }
	for end := 0; ; {
		start := end + sortedRows(rows[end:])
		if start == len(rows) {
			return
		}
		shared := prefix(start)
		for end = start + 1; end < len(rows) && prefix(end) == shared; {
			end++
		}
		for start > 0 && prefix(start-1) == shared {
			start--
		}
		s.sort(rows[start:end])
	}
}

// split orders rows by their top digit by swapping, which is slower than moving but takes no memory, and
// then sorts the pieces.
func (s *bucketSorter[F]) split(rows []Row[F], base uint64, width uint) {
	const pieces = 256
	top := digit{base, width - min(width, 8), pieces - 1}
	var next, ends [pieces]int
	for i := range rows {
		ends[uint8(top.of(rows[i].Key()))]++
	}
	for piece := 1; piece < pieces; piece++ {
		next[piece] = ends[piece-1]
		ends[piece] += ends[piece-1]
	}
	// Each swap settles one row. Sweeping on, instead of following the displaced row, keeps the swaps
	// independent of each other.
	for left := len(rows); left > 0; {
		for piece, end := range &ends {
			left -= end - next[piece]
			for i := next[piece]; i < end; i++ {
				home := &next[uint8(top.of(rows[i].Key()))]
				rows[i], rows[*home] = rows[*home], rows[i]
				*home++
			}
		}
	}
	start := 0
	for _, end := range &ends {
		s.sort(rows[start:end])
		start = end
	}
}

func startPositions(counts []uint32) {
	var position uint32
	for i, count := range counts {
		counts[i] = position
		position += count
	}
}

func insertionSort[F Float](rows []Row[F]) {
	for i := 1; i < len(rows); i++ {
		row, j := rows[i], i
		for key := row.Key(); j > 0 && rows[j-1].Key() > key; j-- {
			rows[j] = rows[j-1]
		}
		rows[j] = row
	}
}
