package main

const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32Eqz       = 0x45
	opI64Eqz       = 0x50
	opWrap         = 0xa7 // i32.wrap_i64
	opExtend       = 0xad // i64.extend_i32_u
	opMisc         = 0xfc
	opVector       = 0xfd

	noResult = 0x40 // the type of a block
)

// An instruction is one of WebAssembly's, or a jump between a function's nodes.
type instruction struct {
	op      byte
	operand int    // the first immediate
	encoded []byte // nil for a jump, whose op is opBr or opBrIf
	target  *node  // of a jump
}

func plain(encoded ...byte) instruction { return instruction{op: encoded[0], encoded: encoded} }

func (in instruction) opens() bool { return in.op >= opBlock && in.op <= opIf }

// ends reports whether the next instruction is never reached from this one.
func (in instruction) ends() bool {
	return in.op == opBr || in.op == opReturn || in.op == opUnreachable
}

func (c *cursor) instruction() instruction {
	start := *c
	in := instruction{op: c.take(1)[0]}
	switch op := in.op; {
	case in.opens(), op == opBr, op == opBrIf, op == opCall, op >= opLocalGet && op <= opGlobalSet, op >= opMemorySize && op <= opI64Const:
		in.operand = c.number()
	case op == opCallIndirect, op >= opFirstLoad && op <= opLastStore:
		c.skipNumbers(2)
	case op == opBrTable:
		c.skipNumbers(c.number() + 1)
	case op == opF32Const:
		c.take(4)
	case op == opF64Const:
		c.take(8)
	case op == opMisc:
		c.take(map[byte]int{memoryCopy[1]: 2, memoryFill[1]: 1}[c.take(1)[0]])
	case op == opVector:
		c.skipVectorImmediates(c.number())
	}
	in.encoded = start[:len(start)-len(*c)]
	return in
}

func (c *cursor) skipNumbers(count int) {
	for range count {
		c.number()
	}
}

func (c *cursor) skipVectorImmediates(op int) {
	switch {
	case op <= 11 || op == 92 || op == 93: // loads and stores
		c.skipNumbers(2)
	case op <= 13: // a constant or a shuffle
		c.take(16)
	case op >= 21 && op <= 34: // one lane
		c.take(1)
	case op >= 84 && op <= 91: // loads and stores of one lane
		c.skipNumbers(3)
	}
}

// extend appends an instruction. On the way it undoes the compiler's habits of taking conditions
// through 64 bits, and of wrapping a conditional jump in a block.
func extend(code []instruction, in instruction) []instruction {
	code = append(code, in)
	n := len(code)
	switch {
	case in.op == opNop:
		return code[:n-1]
	case endsWith(code, opExtend, opWrap):
		return code[:n-2]
	case endsWith(code, opExtend, opI64Eqz):
		return append(code[:n-2], plain(opI32Eqz))
	case endsWith(code, opI32Eqz, opI32Eqz, opIf):
		return append(code[:n-3], in)
	case endsWith(code, opIf, opBr, opEnd) && code[n-2].target != nil:
		return append(code[:n-3], instruction{op: opBrIf, target: code[n-2].target})
	}
	return code
}

// endsWith reports whether the last instructions have these operations.
func endsWith(code []instruction, ops ...byte) bool {
	if len(code) < len(ops) {
		return false
	}
	for i, in := range code[len(code)-len(ops):] {
		if in.op != ops[i] {
			return false
		}
	}
	return true
}
