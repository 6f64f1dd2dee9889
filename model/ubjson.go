package model

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// ubjSyntax reads UBJSON (draft 12): the subset that XGBoost writes, and what other writers make of it.
type ubjSyntax struct {
	*source
	implied  byte  // the marker of the next value, if its container states one for all
	bodiless int64 // elements so far that took up no bytes
	scratch  []byte
}

// widths holds the size of a value after its marker, for those of a fixed size above zero.
var widths = [256]uint8{'i': 1, 'U': 1, 'C': 1, 'I': 2, 'l': 4, 'L': 8, 'd': 4, 'D': 8}

// header is the start of a container.
type header struct {
	element byte  // 0 if each value has its own marker
	count   int64 // -1 if a bracket ends the container
}

// marker returns the marker of the next value without consuming it.
func (u *ubjSyntax) marker() byte {
	if u.implied != 0 {
		return u.implied
	}
	for u.accept('N') { // a no-op
		continue
	}
	return u.peekByte()
}

// enter consumes the marker of the next value.
func (u *ubjSyntax) enter() {
	if u.implied == 0 {
		u.advance(1)
	}
	u.implied = 0
}

func (u *ubjSyntax) peek() shape { return shapeOf(u.marker()) }

func (u *ubjSyntax) open(container shape) header {
	if u.peek() != container {
		u.unexpected(container.String())
	}
	u.enter()
	h := header{count: -1}
	if u.accept('$') {
		h.element = u.peekByte()
		if u.advance(1); u.peekByte() != '#' {
			u.unexpected("a count")
		}
	}
	if u.accept('#') {
		h.count = u.length()
	}
	if h.element == 'T' || h.element == 'F' || h.element == 'Z' {
		// Running out of bytes would never expose a false count of these.
		if u.bodiless += min(h.count, MaxFileSize); u.bodiless > u.offset() {
			u.fail(damaged("the file is damaged before byte %d: it claims %d values that take no room", u.offset(), h.count))
		}
	}
	return h
}

func (u *ubjSyntax) each(container shape, visit func()) {
	u.iterate(container, u.open(container), visit)
}

func (u *ubjSyntax) iterate(container shape, h header, visit func()) {
	_, closing := brackets(container)
	for i := int64(0); i != h.count && u.err == nil; i++ {
		if h.count < 0 && u.marker() == closing {
			u.enter()
			return
		}
		u.implied = h.element
		visit()
	}
}

// body consumes the bytes of a value of fixed size.
func (u *ubjSyntax) body(marker byte) []byte {
	n := int(widths[marker])
	window := u.need(n)
	if window == nil {
		return make([]byte, n)
	}
	u.advance(n)
	return window[:n]
}

func isInteger(marker byte) bool {
	return marker == 'L' || marker == 'l' || marker == 'I' || marker == 'U' || marker == 'i'
}

func integer(marker byte, body []byte) int64 {
	switch marker {
	case 'i':
		return int64(int8(body[0]))
	case 'U':
		return int64(body[0])
	case 'I':
		return int64(int16(binary.BigEndian.Uint16(body)))
	case 'l':
		return int64(int32(binary.BigEndian.Uint32(body)))
	}
	return int64(binary.BigEndian.Uint64(body))
}

func (u *ubjSyntax) length() int64 {
	marker := u.peekByte()
	if !isInteger(marker) {
		u.unexpected("a length")
		return 0
	}
	u.advance(1)
	n := integer(marker, u.body(marker))
	if n < 0 {
		u.misspelt("a length", strconv.AppendInt(nil, n, 10))
	}
	return n
}

func (u *ubjSyntax) key(dst []byte) []byte {
	n := u.length()
	if n > MaxText {
		u.fail(errLongText())
	}
	u.chunks(n, 1, func(part []byte) { dst = append(dst, part...) })
	return dst
}

func (u *ubjSyntax) scalar(dst []byte) []byte {
	marker := u.marker()
	if widths[marker] == 0 && !slices.Contains([]byte("SHTFZ"), marker) {
		u.unexpected(scalarShape.String())
		return dst
	}
	switch u.enter(); marker {
	case 'S', 'H':
		return u.key(dst)
	case 'C':
		return append(dst, u.body(marker)...)
	case 'T', 'F':
		return strconv.AppendBool(dst, marker == 'T')
	case 'Z':
		return append(dst, "null"...)
	case 'd':
		return strconv.AppendFloat(dst, float64(float32From(u.body(marker))), 'g', -1, 32)
	case 'D':
		return strconv.AppendFloat(dst, float64From(u.body(marker)), 'g', -1, 64)
	}
	return strconv.AppendInt(dst, integer(marker, u.body(marker)), 10)
}

func float32From(body []byte) float32 { return math.Float32frombits(binary.BigEndian.Uint32(body)) }
func float64From(body []byte) float64 { return math.Float64frombits(binary.BigEndian.Uint64(body)) }

func (u *ubjSyntax) skip(levels int) {
	container := u.peek()
	if container == scalarShape {
		u.scratch = u.scalar(u.scratch[:0])
		return
	}
	if levels == 0 {
		u.fail(errTooNested())
	}
	h := u.open(container)
	if container == arrayShape && widths[h.element] > 0 {
		u.chunks(h.count, int(widths[h.element]), func([]byte) {})
		return
	}
	u.iterate(container, h, func() {
		if container == objectShape {
			u.scratch = u.key(u.scratch[:0])
		}
		u.skip(levels - 1)
	})
}

// end allows the line break that a script may print after the bytes.
func (u *ubjSyntax) end() { (&jsonSyntax{source: u.source}).end() }
