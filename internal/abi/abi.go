// Package abi names what the WebAssembly guest and its hosts say to each other.
//
// A host calls an export with a few numbers. Arrays stay with the host: the guest pulls the parts
// that it needs and pushes its results, through these imports of the module "xgeval":
//
//	length(input) float64                  the elements in an input; 0 if there is none
//	read(input, type, from, count, at)     copy elements to the guest, converted to type
//	allocate(output, type, length) bool    make room for a result
//	write(output, type, to, count, at)     copy elements of a result from the guest
//	fail(at, size)                         the call failed: "code\nrow\nmessage"
//
// Here at counts elements of the type from the start of guest memory. So a host knows nothing of
// rows or shapes, and guest memory need not grow with the data.
//
// wasm/npm/src/abi.js repeats the numbers below.
package abi

import "unsafe"

// Start is the export that prepares an instance. Its number changes with the protocol.
const Start = "start1"

// MaxMemory is the default and greatest memory budget. It is half of what a guest can address,
// which leaves room for garbage and for the gaps between large arrays.
const MaxMemory = 1 << 31

// Input names an array that the host holds during a call.
type Input int32

// The inputs.
const (
	Predictions Input = iota
	Labels
	Weights
	Groups
	Queries
	LabelLower
	LabelUpper
	Features
	BaseMargin
	RowStarts
	Indices
	Thresholds
	Bytes    // a model file, a saved state or the like
	Texts    // UTF-8 strings, each followed by a zero byte
	Settings // strings like those: keys and values in turn

	InputCount
)

// Flags describe a batch.
type Flags int32

// The flags. Without one for them, query ids are float64.
const (
	Wide        Flags = 1 << iota // score in float64
	BigQueries                    // query ids are int64
	TextQueries                   // query ids are in Texts
)

// Type is the element type of an array in guest memory.
type Type int32

// The element types.
const (
	Uint8 Type = iota
	Int32
	Int64
	Float32
	Float64
)

// Size returns the bytes in an element.
func (t Type) Size() int { return [...]int{1, 4, 8, 4, 8}[t] }

// Element is a Go type that has a Type.
type Element interface {
	uint8 | int32 | int64 | float32 | float64
}

// TypeOf returns the Type of T. The compiler reduces it to a constant, as it would not a type switch.
func TypeOf[T Element]() Type {
	size, whole := unsafe.Sizeof(T(0)), T(1)/2 == 0
	switch {
	case size == 1:
		return Uint8
	case size == 4 && whole:
		return Int32
	case whole:
		return Int64
	case size == 4:
		return Float32
	}
	return Float64
}

// AsBytes returns the memory of values, whose type must hold no pointers.
func AsBytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// The codes of failures.
const (
	CodeInput     = "input"
	CodeConfig    = "config"
	CodeUndefined = "undefined"
	CodeModel     = "model"
	CodeMemory    = "memory"
	CodeInternal  = "internal"
)
