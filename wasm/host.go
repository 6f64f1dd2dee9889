//go:build wasip1

package main

import (
	"io"
	"strings"
	"unsafe"

	"github.com/xgeval/xgeval/internal/abi"
)

// Counts cross as float64, which JavaScript takes as it is and which outgrows 32 bits.

//go:wasmimport xgeval length
func hostLength(input abi.Input) float64

//go:wasmimport xgeval read
func hostRead(input abi.Input, t abi.Type, from, count, at float64)

//go:wasmimport xgeval allocate
func hostAllocate(output int32, t abi.Type, length float64) bool

//go:wasmimport xgeval write
func hostWrite(output int32, t abi.Type, to, count, at float64)

//go:wasmimport xgeval fail
func hostFail(at, size float64)

func length(input abi.Input) int { return int(hostLength(input)) }

// position returns where values start in memory, in elements. Nothing moves during an import.
func position[T abi.Element](values []T) float64 {
	return float64(int(uintptr(unsafe.Pointer(unsafe.SliceData(values))) / unsafe.Sizeof(values[0])))
}

// read fills dst from an input, starting at an element.
func read[T abi.Element](dst []T, input abi.Input, from int) []T {
	if len(dst) > 0 {
		hostRead(input, abi.TypeOf[T](), float64(from), float64(len(dst)), position(dst))
	}
	return dst
}

// pull returns part of an input, in the window.
func pull[T abi.Element](input abi.Input, from, count int) []T {
	if count == 0 {
		return nil
	}
	return read(scratch[T](count), input, from)
}

// pullAll returns a whole input, in memory of its own.
func pullAll[T abi.Element](input abi.Input) []T { return read(allocate[T](length(input)), input, 0) }

// begin has the host make room for an output.
func begin[T abi.Element](output int32, length int) {
	if !hostAllocate(output, abi.TypeOf[T](), float64(length)) {
		refuse(abi.CodeMemory, "the host has no room for the result")
	}
}

func write[T abi.Element](output int32, to int, values []T) {
	hostWrite(output, abi.TypeOf[T](), float64(to), float64(len(values)), position(values))
}

// push sends a whole output.
func push[T abi.Element](output int32, values []T) {
	begin[T](output, len(values))
	write(output, 0, values)
}

// texts is the strings of an input that have not been taken yet.
type texts string

func pullTexts(input abi.Input) texts {
	all := pullAll[byte](input)
	return texts(unsafe.String(unsafe.SliceData(all), len(all)))
}

func (t *texts) next() string {
	first, rest, _ := strings.Cut(string(*t), "\x00")
	*t = texts(rest)
	return first
}

// eachSetting visits the keys and values of the call's settings in order.
func eachSetting(visit func(key, value string)) {
	if length(abi.Settings) == 0 {
		return
	}
	for rest := pullTexts(abi.Settings); rest != ""; {
		visit(rest.next(), rest.next())
	}
}

// byteReader streams abi.Bytes.
type byteReader struct{ at int }

func (r *byteReader) Read(dst []byte) (int, error) {
	left := length(abi.Bytes) - r.at
	if left == 0 {
		return 0, io.EOF
	}
	n := len(read(dst[:min(len(dst), left)], abi.Bytes, r.at))
	r.at += n
	return n, nil
}
