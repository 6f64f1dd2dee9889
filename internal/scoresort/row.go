// Package scoresort orders rows by descending score. It is a radix sort that first cuts a large input
// into buckets that fit the cache, and it needs little memory beyond the sorted rows. The order among
// equal scores is unspecified.
package scoresort

import (
	"math"
	"unsafe"
)

// Float is the width of the input.
type Float interface{ float32 | float64 }

// Row is the formula.SortKey of a score, and a weight. It is an array so that a copy is a single move.
type Row[F Float] [2]F

// Key returns the bits of formula.SortKey, without a branch. Those of NaN lie beyond those of the infinities.
func Key[F Float](score F) uint64 {
	if unsafe.Sizeof(score) == 4 {
		return uint64(flip32(math.Float32bits(float32(score) + 0)))
	}
	return flip64(math.Float64bits(float64(score) + 0))
}

// Score returns the score that has the key.
func Score[F Float](key uint64) F {
	if unsafe.Sizeof(F(0)) == 4 {
		return F(math.Float32frombits(flip32(uint32(key))))
	}
	return F(math.Float64frombits(flip64(key)))
}

func flip32(b uint32) uint32 { return b ^ (b>>31-1)>>1 }
func flip64(b uint64) uint64 { return b ^ (b>>63-1)>>1 }

// Key returns the key of the row's score.
func (r *Row[F]) Key() uint64 {
	if unsafe.Sizeof(r[0]) == 4 {
		return uint64(*(*uint32)(unsafe.Pointer(r)))
	}
	return *(*uint64)(unsafe.Pointer(r))
}

// Weight returns the row's weight.
func (r *Row[F]) Weight() F { return r[1] }

// Sign returns the sign bit of the weight.
func (r *Row[F]) Sign() int { return int(bitsOf(r[1]) >> (8*unsafe.Sizeof(r[1]) - 1)) }

// RunEnd returns the index after the last of the sorted rows that tie with row i.
func RunEnd[F Float](rows []Row[F], i int) int {
	key := rows[i].Key()
	for i++; i < len(rows) && rows[i].Key() == key; {
		i++
	}
	return i
}

// OneIf turns a condition into a number without a branch.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// bitsOf returns the bits of a number.
func bitsOf[F Float](x F) uint64 {
	if unsafe.Sizeof(x) == 4 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(float64(x))
}
