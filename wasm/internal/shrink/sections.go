package main

import (
	"bytes"
	"encoding/binary"
)

const (
	preambleSize  = 8
	customSection = 0
	dataSection   = 11
	opConst       = 0x41
	opEnd         = 0x0b
	// A shorter run of zeros stays within its segment.
	leastGap = 1024
)

// A cursor reads the linker's output, which it trusts.
type cursor []byte

func (c *cursor) take(n int) []byte {
	taken := (*c)[:n]
	*c = (*c)[n:]
	return taken
}

// number reads LEB128 that is unsigned or not negative.
func (c *cursor) number() int {
	value, size := binary.Uvarint(*c)
	c.take(size)
	return int(value)
}

func shrink(module []byte) ([]byte, error) {
	c := cursor(module)
	out := bytes.Clone(c.take(preambleSize))
	for len(c) > 0 {
		id := c.take(1)[0]
		body := c.take(c.number())
		switch id {
		case customSection:
			continue
		case dataSection:
			memory := readData(body)
			if err := dropPositions(memory); err != nil {
				return nil, err
			}
			body = writeData(memory)
		}
		out = append(binary.AppendUvarint(append(out, id), uint64(len(body))), body...)
	}
	return out, nil
}

// readData returns the memory that a data section describes.
func readData(c cursor) (memory []byte) {
	for range c.number() {
		c.take(2) // memory 0, opConst
		address := c.number()
		c.take(1) // opEnd
		data := c.take(c.number())
		memory = append(memory, make([]byte, max(0, address+len(data)-len(memory)))...)
		copy(memory[address:], data)
	}
	return memory
}

func writeData(memory []byte) []byte {
	var segments []byte
	count := uint64(0)
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		data, after, _ := bytes.Cut(rest, make([]byte, leastGap))
		segments = appendAddress(append(segments, 0, opConst), len(memory)-len(rest))
		segments = append(binary.AppendUvarint(append(segments, opEnd), uint64(len(data))), data...)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(binary.AppendUvarint(nil, count), segments...)
}

// appendAddress writes signed LEB128, whose last byte must not have the sign bit.
func appendAddress(b []byte, address int) []byte {
	for ; address >= 0x40; address >>= 7 {
		b = append(b, byte(address)|0x80)
	}
	return append(b, byte(address))
}
