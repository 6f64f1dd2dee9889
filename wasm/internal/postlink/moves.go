package main

import (
	"bytes"
	"slices"
)

// Go copies and clears structs with memory.copy and memory.fill, for which engines call out to C. Up to
// a few hundred bytes, a function of vector moves with the same three parameters is several times quicker.
const (
	vectorBytes = 16
	longestMove = 17 * vectorBytes
)

var (
	memoryCopy = []byte{opMisc, 10, 0, 0}
	memoryFill = []byte{opMisc, 11, 0}
	moverType  = []byte{0x60, 3, 0x7f, 0x7f, 0x7f, 0} // of three i32, with no result
)

// movers are those functions. They follow the module's own.
type movers struct {
	first int
	moves []move
}

type move struct {
	bytes  int
	copies bool
}

// replace returns a call to a mover if the instruction after some code is a short move, and else that
// instruction. The two sides of a move of constant size are the same or apart.
func (m *movers) replace(code []instruction, in instruction) instruction {
	copies := bytes.Equal(in.encoded, memoryCopy)
	clears := bytes.Equal(in.encoded, memoryFill) && endsWith(code, opI32Const, opI32Const) && code[len(code)-2].operand == 0
	if !copies && !clears || !endsWith(code, opI32Const) {
		return in
	}
	wanted := move{code[len(code)-1].operand, copies}
	if wanted.bytes < vectorBytes || wanted.bytes > longestMove {
		return in
	}
	if !slices.Contains(m.moves, wanted) {
		m.moves = append(m.moves, wanted)
	}
	return plain(appendNumber([]byte{opCall}, m.first+slices.Index(m.moves, wanted))...)
}

func (m move) body() []byte {
	const load, store, splat = 0, 11, 17
	body := []byte{0} // no locals
	for at := 0; at < m.bytes; at += vectorBytes {
		offset := min(at, m.bytes-vectorBytes)
		if body = append(body, opLocalGet, 0, opLocalGet, 1, opVector); m.copies {
			body = appendNumber(append(body, load, 0), offset)
		} else {
			body = append(body, splat)
		}
		body = appendNumber(append(body, opVector, store, 0), offset)
	}
	return append(body, opEnd)
}
