package scoresort

// These loops are where the time goes.

func keyRange[F Float](rows []Row[F]) (least, most uint64) {
	least = 1<<64 - 1
	for i := range rows {
		key := rows[i].Key()
		least, most = min(least, key), max(most, key)
	}
	return least, most
}

// sortedRows returns how many rows at the start are in order.
func sortedRows[F Float](rows []Row[F]) int {
	var last uint64
	for i := range rows {
		key := rows[i].Key()
		if key < last {
			return i
		}
		last = key
	}
	return len(rows)
}

func countDigits[F Float](rows []Row[F], low, high digit, lows, highs *counts) {
	for i := range rows {
		key := rows[i].Key()
		lows[low.of(key)]++
		highs[high.of(key)]++
	}
}

func moveByDigit[F Float](dst, src []Row[F], d digit, next *counts) {
	for i := range src {
		position := &next[d.of(src[i].Key())]
		at := *position
		*position = at + 1
		dst[at] = src[i]
	}
}

func countCells[F Float](scores []F, c cells, counts *[maxCells]int) {
	for _, score := range scores {
		counts[c.of(float32(score))]++
	}
}

func moveToBuckets[F Float](dst []Row[F], scores, weights []F, c cells, buckets *[maxCells]uint16, next *[maxCells]int) {
	weights = weights[:len(scores)]
	for i, score := range scores {
		position := &next[buckets[c.of(float32(score))]]
		at := *position
		*position = at + 1
		dst[at].Set(Key(score), weights[i])
	}
}
