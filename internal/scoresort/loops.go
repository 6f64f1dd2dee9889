package scoresort

import "math"

// These loops are where the time goes. Inlined, the short ones would lose their registers to the caller.

func rowRange[F Float](rows []Row[F]) (uint64, uint64) {
	least, most := uint64(1<<64-1), uint64(0)
	for i := range rows {
		key := rows[i].Key()
		least, most = min(least, key), max(most, key)
	}
	return least, most
}

// sortedRows returns how many rows at the start are in order.
func sortedRows[F Float](rows []Row[F]) int {
	last := uint64(0)
	for i := range rows {
		key := rows[i].Key()
		if key < last {
			return i
		}
		last = key
	}
	return len(rows)
}

//go:noinline
func countDigits[F Float](rows []Row[F], low, high digit, lows, highs *counts) {
	lowMask, highMask := low.mask&digitMask, high.mask&digitMask
	for i := range rows {
		distance := rows[i].Key() - low.base
		lows[distance>>(low.shift&63)&lowMask]++
		highs[distance>>(high.shift&63)&highMask]++
	}
}

//go:noinline
func moveByDigit[F Float](dst, src []Row[F], d digit, next *counts) {
	mask := d.mask & digitMask
	for i := range src {
		position := &next[(src[i].Key()-d.base)>>(d.shift&63)&mask]
		at := *position
		*position = at + 1
		dst[at] = src[i]
	}
}

//go:noinline
func countCells[F Float](cells []F, shift uint, counts *[maxCells]int) {
	for _, cell := range cells {
		counts[uint16(bitsOf(cell))>>(shift&15)]++
	}
}

func moveToBuckets[F Float](dst []Row[F], cells, keys *[blockRows]F, weights []F, shift uint, buckets *[maxCells]uint16, next *[maxCells]int) {
	for i, weight := range weights {
		position := &next[buckets[uint16(bitsOf(cells[i&(blockRows-1)]))>>(shift&15)]]
		at := *position
		*position = at + 1
		dst[at][0], dst[at][1] = keys[i&(blockRows-1)], weight
	}
}

// Largest returns the largest of the bit patterns of the values. For values of one sign, these are ordered
// like the sizes; negative values lie above all others, and NaN above infinity.
func Largest[F Float](values []F) uint64 {
	most := uint64(0)
	for _, value := range values {
		most = max(most, math.Float64bits(float64(value)))
	}
	return most
}

// KeyRange returns the keys of the highest and of the lowest of some scores.
func KeyRange[F Float](scores []F) (uint64, uint64) {
	first, last := uint64(1<<64-1), uint64(0)
	for _, score := range scores {
		key := Key(score)
		first, last = min(first, key), max(last, key)
	}
	return first, last
}
