package ranking

import (
	"math/bits"
	"runtime"

	"github.com/xgeval/xgeval/internal/scoresort"
)

// fewRows is the most values for which comparing every pair is quickest. It is a multiple of 4.
const fewRows = 20

// rankFew sets order to the indices of the values, highest first. Equal values stay in their order.
func rankFew[F Float](order []uint32, values []F) {
	var keys [fewRows]uint64
	for i, value := range values {
		keys[i] = scoresort.Key(value)
	}
	placeByCounting(order, &keys)
}

// placeByCounting finds the place of each key by counting the lesser ones, for four keys at a time.
func placeByCounting(order []uint32, keys *[fewRows]uint64) {
	var places, tied [fewRows]uint8
	for i := 0; i < len(order); i += 4 {
		places[i], places[i+1], places[i+2], places[i+3] = countLesser(keys[:len(order)], keys[i], keys[i+1], keys[i+2], keys[i+3])
	}
	for row, place := range places[:len(order)] {
		order[place+tied[place]] = uint32(row)
		tied[place]++
	}
}

func countLesser(keys []uint64, a, b, c, d uint64) (uint8, uint8, uint8, uint8) {
	var belowA, belowB, belowC, belowD uint64
	for _, key := range keys {
		belowA, belowB = countIfLess(belowA, key, a), countIfLess(belowB, key, b)
		belowC, belowD = countIfLess(belowC, key, c), countIfLess(belowD, key, d)
	}
	return uint8(belowA), uint8(belowB), uint8(belowC), uint8(belowD)
}

func countIfLess(count, a, b uint64) uint64 {
	if runtime.GOARCH == "wasm" { // which has no carry flag
		return count + uint64(scoresort.OneIf(a < b))
	}
	_, borrow := bits.Sub64(a, b, 0)
	count, _ = bits.Add64(count, 0, borrow)
	return count
}
