package model

import (
	"encoding/binary"
	"slices"
)

// The types that XGBoost gives its arrays are copied straight from the window. Any other layout
// goes through the general reader.

func (u *ubjSyntax) int32s(dst []int32) []int32 {
	switch h := u.open(arrayShape); h.element {
	case 'l':
		u.chunks(h.count, 4, func(part []byte) { dst = appendInt32s(dst, part) })
	case 'U':
		u.chunks(h.count, 1, func(part []byte) { dst = appendUint8s(dst, part) })
	default:
		u.iterate(arrayShape, h, func() { dst = append(dst, u.int32()) })
	}
	return dst
}

func (u *ubjSyntax) int32() int32 {
	marker := u.marker()
	if isInteger(marker) && marker != 'L' {
		u.enter()
		return int32(integer(marker, u.body(marker)))
	}
	u.scratch = u.scalar(u.scratch[:0])
	return u.toInt32(u.scratch)
}

func (u *ubjSyntax) float32s(dst []float32) []float32 {
	if h := u.open(arrayShape); h.element == 'd' {
		u.chunks(h.count, 4, func(part []byte) { dst = appendFloat32s(dst, part) })
	} else {
		u.iterate(arrayShape, h, func() { dst = append(dst, u.float32()) })
	}
	return dst
}

func (u *ubjSyntax) float32() float32 {
	if u.marker() == 'D' {
		u.enter()
		return float32(float64From(u.body('D')))
	}
	u.scratch = u.scalar(u.scratch[:0])
	return u.toFloat32(u.scratch)
}

// extend lengthens dst by n and also returns the new part.
func extend[T any](dst []T, n int) (whole, added []T) {
	whole = slices.Grow(dst, n)[:len(dst)+n]
	return whole, whole[len(dst):]
}

func appendInt32s(dst []int32, words []byte) []int32 {
	dst, added := extend(dst, len(words)/4)
	for i := range added {
		added[i] = int32(binary.BigEndian.Uint32(words[4*i : 4*i+4 : len(words)]))
	}
	return dst
}

func appendFloat32s(dst []float32, words []byte) []float32 {
	dst, added := extend(dst, len(words)/4)
	for i := range added {
		added[i] = float32From(words[4*i : 4*i+4 : len(words)])
	}
	return dst
}

func appendUint8s(dst []int32, values []byte) []int32 {
	dst, added := extend(dst, len(values))
	for i, value := range values {
		added[i] = int32(value)
	}
	return dst
}
