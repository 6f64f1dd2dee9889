package main

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// The layout of the runtime's pcHeader and _func. Go changes the magic number when it changes them.
const (
	headerMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	headerFunctions = 8
	headerUnits     = 40
	headerTables    = 56
	headerIndex     = 64

	funcStackTable = 16
	funcFileTable  = 20
	funcLineTable  = 24
	funcTableCount = 28
	funcUnit       = 32
	funcStartLine  = 36
	funcTables     = 44

	stackMapTable = 1 // the only one of a function's further tables that the garbage collector reads
)

var little = binary.LittleEndian

// dropPositions removes the tables that map code to files and lines. Those that unwind stacks and
// find pointers in them stay.
func dropPositions(memory []byte) error {
	if bytes.Count(memory, []byte(headerMagic)) != 1 {
		return errors.New("cannot find the runtime's function table; its format may have changed")
	}
	header := memory[bytes.Index(memory, []byte(headerMagic)):]
	field := func(at int) int { return int(little.Uint64(header[at:])) }
	tables, index := header[field(headerTables):field(headerIndex)], header[field(headerIndex):]

	kept := keptTables{old: tables, bytes: []byte{0}, moved: map[uint32]uint32{0: 0}}
	for i := range field(headerFunctions) {
		function := index[little.Uint32(index[8*i+4:]):]
		kept.keep(function[funcStackTable:])
		for _, at := range []int{funcFileTable, funcLineTable, funcUnit, funcStartLine} {
			little.PutUint32(function[at:], 0)
		}
		for table := range int(little.Uint32(function[funcTableCount:])) {
			if offset := function[funcTables+4*table:]; table == stackMapTable {
				kept.keep(offset)
			} else {
				little.PutUint32(offset, 0)
			}
		}
	}
	clear(header[field(headerUnits):field(headerIndex)]) // compilation units, file names and tables
	copy(tables, kept.bytes)
	return nil
}

// keptTables gathers tables without the gaps between them. The offset 0 means no table.
type keptTables struct {
	old, bytes []byte
	moved      map[uint32]uint32
}

// keep takes over the table whose offset is stored at the start of field, and updates that.
func (k *keptTables) keep(field []byte) {
	offset := little.Uint32(field)
	if _, known := k.moved[offset]; !known {
		k.moved[offset] = uint32(len(k.bytes))
		k.bytes = append(k.bytes, firstTable(k.old[offset:])...)
	}
	little.PutUint32(field, k.moved[offset])
}

// firstTable returns the pairs of value and address steps up to a value step of 0, other than the first.
func firstTable(tables []byte) []byte {
	c := cursor(tables)
	for c.number(); ; {
		if c.number(); c.number() == 0 {
			return tables[:len(tables)-len(c)]
		}
	}
}
