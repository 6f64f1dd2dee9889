package xgbeam

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/xgeval/xgeval/metric"
)

// codec writes or reads an element between workers. Beam's own coder spends a reflective call and eight bytes on
// every number, which would be most of the cost of a job.
type codec struct {
	bytes   []byte
	reading bool
	err     error
}

// coded is an element type. Its one method lists its fields for both directions, and must not change them in writing.
type coded interface{ code(*codec) }

func registerCoders(types ...coded) {
	for _, pointer := range types {
		beam.RegisterCoder(reflect.TypeOf(pointer).Elem(), encode, decode)
	}
}

func encode(t reflect.Type, element beam.T) ([]byte, error) {
	var c codec
	pointer := reflect.New(t)
	pointer.Elem().Set(reflect.ValueOf(element))
	pointer.Interface().(coded).code(&c)
	return c.bytes, c.err
}

func decode(t reflect.Type, bytes []byte) (beam.T, error) {
	c, pointer := codec{bytes: bytes, reading: true}, reflect.New(t)
	pointer.Interface().(coded).code(&c)
	return pointer.Elem().Interface(), c.err
}

var errCutOff = errors.New("xgbeam: an element is cut off or damaged")

// raw returns the next n bytes, to be read or filled.
func (c *codec) raw(n int) []byte {
	if !c.reading {
		c.bytes = append(c.bytes, make([]byte, n)...)
		return c.bytes[len(c.bytes)-n:]
	}
	if n > len(c.bytes) {
		c.bytes, c.err = nil, errCutOff
		return make([]byte, n)
	}
	next := c.bytes[:n]
	c.bytes = c.bytes[n:]
	return next
}

func codeInt[I int | int64](c *codec, v *I) {
	if !c.reading {
		c.bytes = binary.AppendVarint(c.bytes, int64(*v))
		return
	}
	value, n := binary.Varint(c.bytes)
	if n <= 0 {
		c.bytes, c.err, n = nil, errCutOff, 0
	}
	*v, c.bytes = I(value), c.bytes[n:]
}

// step codes a number as its distance from the last.
func (c *codec) step(v, last *int64) {
	distance := *v - *last
	codeInt(c, &distance)
	if *last += distance; c.reading {
		*v = *last
	}
}

// length codes the length of a slice whose items take at least a byte each, and makes room for them in reading.
func length[T any](c *codec, items *[]T) {
	n := len(*items)
	if codeInt(c, &n); !c.reading || n == 0 {
		return
	}
	if n < 0 || n > len(c.bytes) {
		c.bytes, c.err = nil, errCutOff
		return
	}
	*items = make([]T, n)
}

func codeEach[T any](c *codec, items *[]T, code func(*T)) {
	length(c, items)
	for i := range *items {
		code(&(*items)[i])
	}
}

func (c *codec) blob(v *[]byte) {
	if length(c, v); c.reading {
		copy(*v, c.raw(len(*v)))
	} else {
		c.bytes = append(c.bytes, *v...)
	}
}

func (c *codec) text(v *string) {
	bytes := []byte(*v)
	if c.blob(&bytes); c.reading {
		*v = string(bytes)
	}
}

func (c *codec) flag(v *bool) {
	if b := c.raw(1); c.reading {
		*v = b[0] != 0
	} else if *v {
		b[0] = 1
	}
}

// sizeOf returns the fewest bytes that hold a number exactly: 1, 4 or 8.
func sizeOf(v float64) int {
	switch {
	case v >= 0 && v < 256 && math.Float64bits(v) == math.Float64bits(float64(uint8(v))):
		return 1
	case float64(float32(v)) == v || math.IsNaN(v):
		return 4
	}
	return 8
}

func (c *codec) float(v *float64) {
	if raw := c.raw(8); c.reading {
		*v = math.Float64frombits(binary.LittleEndian.Uint64(raw))
	} else {
		binary.LittleEndian.PutUint64(raw, math.Float64bits(*v))
	}
}

// codeFloats codes all values in the size that the widest needs.
func codeFloats[F metric.Float](c *codec, values *[]F) {
	if length(c, values); len(*values) == 0 {
		return
	}
	size := 1
	for i := 0; !c.reading && size < 8 && i < len(*values); i++ {
		size = max(size, sizeOf(float64((*values)[i])))
	}
	if codeInt(c, &size); size != 1 && size != 4 {
		size = 8
	}
	raw, reading, order := c.raw(size*len(*values)), c.reading, binary.LittleEndian
	for i, v := range *values {
		switch at := raw[i*size:]; {
		case reading && size == 1:
			(*values)[i] = F(at[0])
		case reading && size == 4:
			(*values)[i] = F(math.Float32frombits(order.Uint32(at)))
		case reading:
			(*values)[i] = F(math.Float64frombits(order.Uint64(at)))
		case size == 1:
			at[0] = uint8(v)
		case size == 4:
			order.PutUint32(at, math.Float32bits(float32(v)))
		default:
			order.PutUint64(at, math.Float64bits(float64(v)))
		}
	}
}
