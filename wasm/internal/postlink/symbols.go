package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"strings"
)

// The layout of the runtime's pcHeader, moduledata and _func.
const (
	headerMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	headerFunctions = 8
	headerNames     = 32
	headerUnits     = 40
	headerTables    = 56
	headerIndex     = 64

	moduleBuckets = 19 * 8
	moduleExtras  = 43 * 8

	funcName       = 4
	funcStackTable = 16
	funcFileTable  = 20
	funcLineTable  = 24
	funcTableCount = 28
	funcUnit       = 32
	funcStartLine  = 36
	funcExtraCount = 43
	funcTables     = 44

	stackMapTable = 1 // the only one of a function's further tables that the garbage collector reads
	noExtra       = 1<<32 - 1
)

// neededExtras are the kinds of funcdata that find pointers in frames, and deferred calls.
var neededExtras = []int{0, 1, 2, 4}

// neededNames are all that the runtime asks of a function's name: whether it starts with one of these.
var neededNames = []string{"reflect.makeFuncStub", "reflect.methodValueCall", "runtime."}

var little = binary.LittleEndian

// dropSymbols removes the names, files, lines and inlining of functions. What unwinds stacks and finds
// pointers in them stays.
func dropSymbols(memory []byte) error {
	word := func(at int) int { return int(little.Uint64(memory[at:])) }
	header := bytes.Index(memory, []byte(headerMagic))
	part := func(field int) int { return header + word(header+field) }
	module := bytes.Index(memory, little.AppendUint64(little.AppendUint64(nil, uint64(header)), uint64(part(headerNames))))
	if header < 0 || module < 0 || word(module+moduleExtras) < part(headerIndex) || word(module+moduleExtras) > word(module+moduleBuckets) {
		return errors.New("cannot find the runtime's function table; its format may have changed")
	}
	s := symbols{
		names: memory[part(headerNames):part(headerUnits)], tables: memory[part(headerTables):part(headerIndex)],
		keptTables: []byte{0}, moved: map[uint32]uint32{0: 0}, extraNeeded: map[int]bool{},
	}
	index := memory[part(headerIndex):]
	for i := range word(header + headerFunctions) {
		s.trim(index[little.Uint32(index[8*i+4:]):])
	}
	clear(memory[part(headerNames):part(headerIndex)])
	copy(s.names[1:], strings.Join(neededNames, "\x00"))
	copy(s.tables, s.keptTables)

	extras, starts := memory[word(module+moduleExtras):word(module+moduleBuckets)], slices.Sorted(maps.Keys(s.extraNeeded))
	for i, end := range append(starts[1:], len(extras)) {
		if !s.extraNeeded[starts[i]] {
			clear(extras[starts[i]:end])
		}
	}
	return nil
}

type symbols struct {
	names, tables []byte
	keptTables    []byte            // without the gaps between them; the offset 0 means no table
	moved         map[uint32]uint32 // where each is now
	extraNeeded   map[int]bool      // by offset
}

func (s *symbols) trim(function []byte) {
	s.shortenName(function[funcName:])
	s.keepTable(function[funcStackTable:])
	for _, at := range []int{funcFileTable, funcLineTable, funcUnit, funcStartLine} {
		little.PutUint32(function[at:], 0)
	}
	tables := int(little.Uint32(function[funcTableCount:]))
	for table := range tables {
		if field := function[funcTables+4*table:]; table == stackMapTable {
			s.keepTable(field)
		} else {
			little.PutUint32(field, 0)
		}
	}
	for kind := range int(function[funcExtraCount]) {
		field, needed := function[funcTables+4*(tables+kind):], slices.Contains(neededExtras, kind)
		if offset := int(little.Uint32(field)); offset != noExtra {
			s.extraNeeded[offset] = s.extraNeeded[offset] || needed
		}
		if !needed {
			little.PutUint32(field, noExtra)
		}
	}
}

// shortenName points a field to where one of neededNames will be, or to the empty name before them.
func (s *symbols) shortenName(field []byte) {
	name, offset := s.names[little.Uint32(field):], 1
	little.PutUint32(field, 0)
	for _, needed := range neededNames {
		if bytes.HasPrefix(name, []byte(needed)) {
			little.PutUint32(field, uint32(offset))
		}
		offset += len(needed) + 1
	}
}

// keepTable takes over the table whose offset is stored at the start of field, and updates that.
func (s *symbols) keepTable(field []byte) {
	offset := little.Uint32(field)
	if _, known := s.moved[offset]; !known {
		s.moved[offset] = uint32(len(s.keptTables))
		s.keptTables = append(s.keptTables, firstTable(s.tables[offset:])...)
	}
	little.PutUint32(field, s.moved[offset])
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
