package model

import (
	"errors"
	"math"
	"strconv"
)

// shape is the sort of value that comes next.
type shape uint8

const (
	scalarShape shape = iota // text, a number, a truth value or null
	objectShape
	arrayShape
)

func (s shape) String() string { return [...]string{"a number or text", "an object", "an array"}[s] }

// syntax is all that differs between JSON and UBJSON. Each method but peek consumes one value, or
// one key, and fails its source if something else is there.
type syntax interface {
	peek() shape
	// each calls visit for every element of an array or member of an object. Visit consumes the
	// member's key, if it has one, and then the value.
	each(container shape, visit func())
	// key and scalar append text to dst. Scalar spells other values as JSON does.
	key(dst []byte) []byte
	scalar(dst []byte) []byte
	// int32s and float32s append an array to dst. They do what each and scalar could, only faster.
	int32s(dst []int32) []int32
	float32s(dst []float32) []float32
	// skip consumes any value, which may hold containers up to the given number of levels deep.
	skip(levels int)
	// end checks that nothing but padding follows.
	end()
}

// nullBits is the NaN that stands for null, which some JSON writers put for NaN and infinity alike.
const nullBits = 0x7fc0_0001

// toFloat32 converts the spelling of a scalar that should be a number.
func (s *source) toFloat32(text []byte) float32 {
	if string(text) == "null" {
		return math.Float32frombits(nullBits)
	}
	x, err := strconv.ParseFloat(string(text), 32)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		s.misspelt("a number", text)
	}
	return float32(x)
}

// toInt32 converts the spelling of a scalar that should be a whole number or a truth value.
func (s *source) toInt32(text []byte) int32 {
	switch string(text) {
	case "false":
		return 0
	case "true":
		return 1
	}
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x != math.Trunc(x) || x < math.MinInt32 || x > math.MaxInt32 {
		s.misspelt("a whole number in the range of 32 bits", text)
		return 0
	}
	return int32(x)
}

func (s *source) misspelt(want string, text []byte) {
	s.fail(damaged("the file is damaged before byte %d: expected %s, found %.40q", s.offset(), want, text))
}
