package walk

import (
	"slices"

	"github.com/xgeval/xgeval/model"
)

// categorySets holds, for each node of a descent, the codes that make a row take the other side.
type categorySets struct {
	byNode []categorySet
	bits   []uint32
	tails  [][]int32
}

// The zero categorySet is empty.
type categorySet struct {
	start uint32 // in bits, of the words for the codes below limit
	limit float32
	tail  uint32 // the index of the remaining codes, or 0 if there are none
}

// A set gets no more bits than this, so that a few huge codes cannot make a small file take much memory.
const (
	bitsPerSet  = 4096
	bitsPerCode = 128
)

func newCategorySets(nodes int) *categorySets {
	return &categorySets{make([]categorySet, nodes), make([]uint32, 1), make([][]int32, 1)}
}

func (s *categorySets) put(node int, codes []int32) {
	low, _ := slices.BinarySearch(codes, int32(min(bitsPerSet+bitsPerCode*len(codes), model.MaxCategories)))
	set := &s.byNode[node]
	if low < len(codes) {
		set.tail, s.tails = uint32(len(s.tails)), append(s.tails, codes[low:])
	}
	if low == 0 {
		return
	}
	last := codes[low-1]
	set.start, set.limit = uint32(len(s.bits)), float32(last+1)
	s.bits = append(s.bits, make([]uint32, last/32+1)...)
	for _, code := range codes[:low] {
		s.bits[set.start+uint32(code)/32] |= 1 << (uint32(code) % 32)
	}
}

// inBits returns 1 if the code of a value is among a set's bits. It has no branch.
func (s *categorySets) inBits(set *categorySet, value float32) uint32 {
	covered := bit(value >= 0) & bit(value < set.limit)
	code := uint32(int32(value)) * covered
	return s.bits[set.start+code/32] >> (code % 32) & covered
}

func (s *categorySets) inTail(set *categorySet, value float32) bool {
	_, found := slices.BinarySearch(s.tails[set.tail], int32(value))
	return found && value >= 0 && value < model.MaxCategories
}
