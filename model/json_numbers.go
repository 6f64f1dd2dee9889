package model

import "math"

// longestNumber is enough for every digit of any float32 in full.
const longestNumber = 256

// Most of a file is plain numbers between commas. Each visit below takes a run of those straight
// from the window, and leaves the one that ends the run to the general reader.

func (j *jsonSyntax) int32s(dst []int32) []int32 {
	j.each(arrayShape, func() {
		dst, j.unread = plainInt32s(dst, j.unread)
		j.scratch = j.scalar(j.scratch[:0])
		dst = append(dst, j.toInt32(j.scratch))
	})
	return dst
}

func (j *jsonSyntax) float32s(dst []float32) []float32 {
	j.each(arrayShape, func() {
		dst, j.unread = plainFloat32s(dst, j.unread)
		j.scratch = j.scalar(j.scratch[:0])
		dst = append(dst, j.toFloat32(j.scratch))
	})
	return dst
}

// plainInt32s appends the leading numbers of text that have up to nine digits and a comma after them.
func plainInt32s(dst []int32, text []byte) (_ []int32, rest []byte) {
	for done := 0; ; {
		start, negative := sign(text, done)
		value, end := digits(text, start, 0)
		if end == start || end > start+9 || byteAt(text, end) != ',' {
			return dst, text[done:]
		}
		if negative {
			value = -value
		}
		dst, done = append(dst, int32(value)), end+1
	}
}

// plainFloat32s appends the leading numbers of text that convert exactly and have a comma after them.
func plainFloat32s(dst []float32, text []byte) (_ []float32, rest []byte) {
	for done := 0; ; {
		start, negative := sign(text, done)
		mantissa, end := digits(text, start, 0)
		count, exponent := end-start, 0
		if byteAt(text, end) == '.' {
			start = end + 1
			mantissa, end = digits(text, start, mantissa)
			count, exponent = count+end-start, start-end
		}
		if byteAt(text, end)|0x20 == 'e' {
			var power int
			power, end = exponentAt(text, end)
			exponent += power
		}
		value, exact := scale(mantissa, exponent)
		if !exact || count == 0 || count > 19 || byteAt(text, end) != ',' {
			return dst, text[done:]
		}
		if negative {
			value = -value
		}
		dst, done = append(dst, value), end+1
	}
}

// exponentAt reads the one or two digits after the E at text[at]. It consumes nothing if they are not there.
func exponentAt(text []byte, at int) (power, end int) {
	start, direction := at+1, 1
	if byteAt(text, start) == '-' {
		start, direction = start+1, -1
	}
	size, end := digits(text, start, 0)
	if end == start || end > start+2 {
		return 0, at
	}
	return direction * int(size), end
}

var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// scale returns the float32 nearest to mantissa × 10^exponent, if one float64 operation settles it.
// Both operands are exact, so the float64 result is correctly rounded. Rounding that again can go
// wrong only if it lies exactly halfway between two float32 values.
func scale(mantissa uint64, exponent int) (value float32, exact bool) {
	const dropped, halfway = 1<<29 - 1, 1 << 28
	x := float64(int64(mantissa))
	switch {
	case mantissa >= 1<<53 || exponent <= -len(powersOfTen) || exponent >= len(powersOfTen):
		return 0, false
	case exponent < 0:
		x /= powersOfTen[-exponent]
	default:
		x *= powersOfTen[exponent]
	}
	return float32(x), math.Float64bits(x)&dropped != halfway
}

// sign passes white space and a minus sign.
func sign(text []byte, at int) (next int, negative bool) {
	for classes[byteAt(text, at)] == space {
		at++
	}
	if byteAt(text, at) == '-' {
		return at + 1, true
	}
	return at, false
}

// digits appends the decimal digits at text[at:] to value.
func digits(text []byte, at int, value uint64) (_ uint64, end int) {
	for ; uint(at) < uint(len(text)) && text[at]-'0' <= 9; at++ {
		value = value*10 + uint64(text[at]-'0')
	}
	return value, at
}

func byteAt(text []byte, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}
