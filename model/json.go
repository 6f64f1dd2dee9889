package model

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// jsonSyntax reads JSON, with the liberties that XGBoost takes: NaN, Infinity, and a bare backslash before u.
type jsonSyntax struct {
	*source
	scratch []byte
}

// Classes of bytes.
const (
	space     = 1 << iota
	word      // part of a number or of a name such as true or NaN
	separator // comma and colon
)

var classes = [256]uint8{' ': space, '\t': space, '\r': space, '\n': space, ',': separator, ':': separator}

func init() {
	for _, b := range []byte("0123456789+-.eE" + "true" + "false" + "null" + "NaN" + "Infinity") {
		classes[b] = word
	}
}

// span returns the number of leading bytes that are of one of the given classes.
func span(text []byte, class uint8) int {
	for i, b := range text {
		if classes[b]&class == 0 {
			return i
		}
	}
	return len(text)
}

// pass consumes bytes of the given classes.
func (j *jsonSyntax) pass(class uint8) {
	for len(j.look(1)) > 0 {
		if j.advance(span(j.unread, class)); len(j.unread) > 0 {
			return
		}
	}
}

// token consumes the next byte after white space if it is b.
func (j *jsonSyntax) token(b byte) bool {
	j.pass(space)
	return j.accept(b)
}

func (j *jsonSyntax) peek() shape {
	j.pass(space)
	return shapeOf(j.peekByte())
}

func (j *jsonSyntax) each(container shape, visit func()) {
	opening, closing := brackets(container)
	if !j.token(opening) {
		j.unexpected(container.String())
	}
	for done := j.token(closing); !done && j.err == nil; {
		visit()
		if done = !j.token(','); done && !j.accept(closing) {
			j.unexpected("a comma or " + string(closing))
		}
	}
}

func (j *jsonSyntax) key(dst []byte) []byte {
	if !j.token('"') {
		j.unexpected("a key in double quotes")
	}
	if dst = j.text(dst); !j.token(':') {
		j.unexpected("a colon")
	}
	return dst
}

func (j *jsonSyntax) scalar(dst []byte) []byte {
	if j.token('"') {
		return j.text(dst)
	}
	window := j.look(longestNumber + 1)
	n := span(window, word)
	if n == 0 || n > longestNumber {
		j.unexpected(scalarShape.String())
	} else if n == len(window) {
		j.cutOff()
	}
	j.advance(n)
	return append(dst, window[:n]...)
}

// text appends a string whose opening quote has been consumed.
func (j *jsonSyntax) text(dst []byte) []byte {
	for limit := len(dst) + MaxText; j.need(1) != nil; {
		n := 0
		for n < len(j.unread) && j.unread[n] != '"' && j.unread[n] != '\\' {
			n++
		}
		dst = append(dst, j.unread[:n]...)
		switch j.advance(n); {
		case len(dst) > limit:
			j.fail(errLongText())
		case j.accept('"'):
			return dst
		case j.accept('\\'):
			dst = j.escape(dst)
		}
	}
	return dst
}

// escape appends what follows a backslash.
func (j *jsonSyntax) escape(dst []byte) []byte {
	if at := strings.IndexByte(`"\/bfnrt`, j.peekByte()); at >= 0 {
		j.advance(1)
		return append(dst, "\"\\/\b\f\n\r\t"[at])
	}
	window := j.look(len(`uD83D\uDE00`))
	first, ok := codeUnit(window, "u")
	if !ok {
		return append(dst, '\\') // XGBoost writes C:\users as it is
	}
	j.advance(len("uD83D"))
	second, _ := codeUnit(j.unread, `\u`)
	if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
		j.advance(len(`\uDE00`))
		first = pair
	}
	return utf8.AppendRune(dst, first)
}

// codeUnit reads the four hexadecimal digits that follow prefix.
func codeUnit(text []byte, prefix string) (rune, bool) {
	digits, ok := bytes.CutPrefix(text, []byte(prefix))
	if !ok || len(digits) < 4 {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(digits[:4]), 16, 16)
	return rune(unit), err == nil
}

// skip checks brackets and quotes but not each number: half of a model file is statistics that no
// prediction depends on.
func (j *jsonSyntax) skip(levels int) {
	container := j.peek()
	if container == scalarShape {
		j.scratch = j.scalar(j.scratch[:0])
		return
	}
	if levels == 0 {
		j.fail(errTooNested())
	}
	_, closing := brackets(container)
	for j.advance(1); j.err == nil; j.skip(levels - 1) {
		if j.pass(space | word | separator); j.accept(closing) {
			return
		}
	}
}

func (j *jsonSyntax) end() {
	if j.pass(space); len(j.unread) > 0 {
		j.unexpected("nothing after the model")
	}
}

func shapeOf(first byte) shape {
	switch first {
	case '{':
		return objectShape
	case '[':
		return arrayShape
	}
	return scalarShape
}

func brackets(container shape) (opening, closing byte) {
	if container == objectShape {
		return '{', '}'
	}
	return '[', ']'
}
