package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"regexp"
	"slices"
)

const (
	preambleSize    = 8
	customSection   = 0
	typeSection     = 1
	functionSection = 3
	codeSection     = 10
	dataSection     = 11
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

// number reads LEB128. A negative one is only skipped.
func (c *cursor) number() int {
	value := 0
	for shift, more := 0, true; more; shift += 7 {
		b := c.take(1)[0]
		value, more = value|int(b&0x7f)<<shift, b >= 0x80
	}
	return value
}

// sized reads bytes that follow their count.
func (c *cursor) sized() cursor { return c.take(c.number()) }

func appendNumber(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendSized(b, content []byte) []byte { return append(appendNumber(b, len(content)), content...) }

// appendConstant writes i32.const. The last byte of its signed LEB128 must not have the sign bit.
func appendConstant(b []byte, n int) []byte {
	for b = append(b, opI32Const); n >= 0x40; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n))
}

func rewrite(module []byte) ([]byte, error) {
	var order []byte
	sections, names := map[byte]cursor{}, map[int]string{}
	for c := cursor(module[preambleSize:]); len(c) > 0; {
		if id, body := c.take(1)[0], c.sized(); id != customSection {
			order, sections[id] = append(order, id), body
		} else if string(body.sized()) == "name" {
			readNames(body, names)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the module has no function names; link it without -s")
	}
	memory := readData(sections[dataSection])
	if err := dropSymbols(memory); err != nil {
		return nil, err
	}
	sections[dataSection] = writeData(memory)

	m := &movers{first: slices.Max(slices.Collect(maps.Keys(names))) + 1}
	sections[codeSection] = rewriteCode(sections[codeSection], names, m)
	// add appends an entry to a section, and returns its index.
	add := func(id byte, entry []byte) int {
		c := sections[id]
		count := c.number()
		sections[id] = slices.Concat(appendNumber(nil, count+1), c, entry)
		return count
	}
	signature := appendNumber(nil, add(typeSection, moverType))
	for _, move := range m.moves {
		add(functionSection, signature)
		add(codeSection, appendSized(nil, move.body()))
	}

	out := bytes.Clone(module[:preambleSize])
	for _, id := range order {
		out = appendSized(append(out, id), sections[id])
	}
	return out, nil
}

// readNames finds the names of the functions that have code, by index.
func readNames(c cursor, names map[int]string) {
	c.take(1)
	list := c.sized()
	for range list.number() {
		index := list.number()
		names[index] = string(list.sized())
	}
}

// unused matches what the linker cannot tell is dead: the execution tracer and profilers, which nothing
// starts, the printing that follows a fatal error's message, and calendar time. They become traps.
var unused = regexp.MustCompile(`^(runtime\.(` +
	`(__)?trace(Locker|Writer|EventWriter|Map|StackTable|StringTable|TypeTable|RegionAlloc|Buf|BufQueue)_?\..*|` +
	`trace(Advance.*|ReadCPU|Stack|Frequency|BufFlush.*)|dump(Stacks|Types)Rec|__profBuf_\..*|fpunwindExpand|makeTraceFrames?|` +
	`traceback([12]?|1\.func.*|2\.func.*|others.*|Hexdump.*)|print(Args.*|Ancestor.*|createdby.*)|goroutineheader|schedtrace.*|` +
	`(__)?hexdump.*|gcDumpObject|dumpScanStats|checkFinalizersAndCleanups.*|__Frames_\.Next|boundsError\.Error` +
	`)|time\.(Time\.(\w*(Format|String|Binary)\w*)|nextStdChunk|tz\w+|append\w+|quote|__Location_\.lookup\w*))$`)

func rewriteCode(c cursor, names map[int]string, m *movers) []byte {
	out := appendNumber(nil, c.number())
	for _, index := range slices.Sorted(maps.Keys(names)) {
		body := c.sized()
		if unused.MatchString(names[index]) {
			body = []byte{0, opUnreachable, opEnd}
		} else if f := parseFunction(body, names, m); f != nil {
			body = f.emit()
		} else {
			body = hoistConstants(body)
		}
		out = appendSized(out, body)
	}
	return out
}

// readData returns the memory that a data section describes.
func readData(c cursor) (memory []byte) {
	for range c.number() {
		c.take(2) // memory 0, opI32Const
		address := c.number()
		c.take(1) // opEnd
		data := c.sized()
		memory = append(memory, make([]byte, max(0, address+len(data)-len(memory)))...)
		copy(memory[address:], data)
	}
	return memory
}

// writeData joins the linker's tens of thousands of segments, whose headers compress far worse than
// the zeros between them.
func writeData(memory []byte) []byte {
	var segments []byte
	count := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		data, after, _ := bytes.Cut(rest, make([]byte, leastGap))
		segments = appendSized(append(appendConstant(append(segments, 0), len(memory)-len(rest)), opEnd), data)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(appendNumber(nil, count), segments...)
}
