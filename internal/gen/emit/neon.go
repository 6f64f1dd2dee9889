package emit

import (
	"fmt"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// neonEncoding is a float instruction that Go's assembler lacks, in its form for float32. Bit 22 selects float64.
type neonEncoding struct {
	name string
	bits uint32
}

var (
	neonGreater      = neonEncoding{"fcmgt", 0x6ea0e400}
	neonGreaterEqual = neonEncoding{"fcmge", 0x6e20e400}
	neonEqual        = neonEncoding{"fcmeq", 0x4e20e400}
	neonWiden        = []neonEncoding{{"fcvtl", 0x0e217800}, {"fcvtl2", 0x4e217800}}
	neonNarrow       = []neonEncoding{{"fcvtn", 0x0e616800}, {"fcvtn2", 0x4e616800}}
	neonNot          = neonEncoding{"mvn", 0x6e205800}
	neonFloat        = map[ir.Op]neonEncoding{
		ir.Add: {"fadd", 0x4e20d400}, ir.Sub: {"fsub", 0x4ea0d400}, ir.Mul: {"fmul", 0x6e20dc00},
		ir.Div: {"fdiv", 0x6e20fc00}, ir.Sqrt: {"fsqrt", 0x6ea1f800},
	}
	neonBitwise = map[ir.Op]string{ir.AndBits: "VAND", ir.And: "VAND", ir.Or: "VORR", ir.XorBits: "VEOR"}
)

// Registers: R0 the call, R1 the output, R2 to R5 the columns, R13 the elements left, R6 the constants, R7 and
// R8 scratch. For rows, R9 is the bytes in one, R10 the current span of the first, R11 the classes left,
// and R12 walks down the rows.
type neon struct{ *assembly }

func printNEON(a *assembly, l *loop) {
	p := neon{a}
	p.Op("MOVD c+0(FP), R0")
	p.Op("MOVD %d(R0), R1", outputField)
	p.Op("MOVD %d(R0), R13", countField)
	p.Op("MOVD $constants<>(SB), R6")
	for i, column := range l.Columns {
		p.Op("MOVD %d(R0), R%d", columnsField+8*i, 2+i)
		if column.Row {
			p.Op("MOVD %d(R0), R9", classesField)
			p.Op("LSL $%d, R9", byWidth(column.Type, 2, 3))
		}
	}
	p.code(l.before)
	p.Line("pass:")
	p.code(l.body)
	for i, column := range l.Columns {
		if column.Row {
			p.Op("MOVD $%d, R7", l.step)
			p.Op("MADD R7, R2, R9, R2")
		} else {
			p.Op("ADD $%d, R%d", l.step*column.Type.Bytes, 2+i)
		}
	}
	if l.Kind != ir.Sum {
		p.Op("ADD $%d, R1", l.step*l.Output().Bytes)
	}
	p.Op("SUBS $%d, R13", l.step)
	p.Op("BGT pass")
	p.code(l.after)
	p.Op("RET")
}

func (p neon) code(instrs []ir.Instr) {
	for _, in := range instrs {
		if !p.memory(in) {
			p.compute(in)
		}
	}
}

func (p neon) memory(in ir.Instr) bool {
	offset, lanes := in.Offset*in.Type.Bytes, byWidth(in.Type, "S4", "D2")
	switch in.Op {
	case ir.Const:
		p.Op("ADD $%d, R6, R7", p.constant(in.Bits))
		p.Op("VLD1R (R7), [V%d.%s]", in.Result, lanes)
	case ir.Setting:
		p.Op("ADD $%d, R0, R7", settingsField+in.Index*in.Type.Bytes)
		p.Op("VLD1R (R7), [V%d.%s]", in.Result, lanes)
	case ir.Load:
		p.Op("FMOVQ %d(R%d), F%d", offset, 2+in.Index, in.Result)
	case ir.LoadSum:
		p.Op("FMOVQ %d(R1), F%d", offset, in.Result)
	case ir.Store, ir.StoreSum:
		p.Op("FMOVQ F%d, %d(R1)", in.Args[0], offset)
	case ir.Loop:
		p.Op("MOVD R2, R10")
		p.Op("MOVD %d(R0), R11", classesField)
		p.Line("%s:", p.enter())
		p.Op("MOVD R10, R12")
	case ir.LoadSpan:
		p.Op("VLD1.P (R12)(R9), [V%d.B16]", in.Result)
	case ir.NextClass:
		p.Op("SUBS $1, R11")
		p.Op("BEQ %send", p.innermost())
	case ir.EndLoop:
		p.Op("ADD $%d, R10", spanBytes)
		p.Op("B %s", p.innermost())
		p.Line("%send:", p.leave())
	default:
		return false
	}
	return true
}

// encode prints an instruction as a word, with one or two arguments.
func (p neon) encode(e neonEncoding, t ir.Type, out ir.Value, args ...ir.Value) {
	word, text := e.bits|byWidth[uint32](t, 0, 1<<22)|uint32(out), fmt.Sprintf("%s v%d", e.name, out)
	for i, arg := range args {
		word |= uint32(arg) << []int{5, 16}[i]
		text += fmt.Sprintf(", v%d", arg)
	}
	p.Op("WORD $%#08x // %s", word, text)
}

func (p neon) compute(in ir.Instr) {
	t, out, args := in.Type, in.Result, in.Args
	lanes, spare := byWidth(t, "S4", "D2"), ir.Value(p.vectorRegisters)
	switch in.Op {
	case ir.Copy:
		p.move(args[0], out)
	case ir.Zip:
		p.Op("VZIP%d V%[2]d.%[5]s, V%[3]d.%[5]s, V%[4]d.%[5]s", 1+in.Index, args[1], args[0], out, lanes)
	case ir.Widen:
		p.encode(neonWiden[in.Index], t, out, args[0])
	case ir.Narrow:
		p.encode(neonNarrow[0], t, spare, args[0])
		p.encode(neonNarrow[1], t, spare, args[1])
		p.move(spare, out)
	case ir.Less:
		p.encode(neonGreater, t, out, args[1], args[0])
	case ir.LessEqual:
		p.encode(neonGreaterEqual, t, out, args[1], args[0])
	case ir.Equal, ir.NotEqual:
		p.encode(neonEqual, t, out, args...)
		if in.Op == ir.NotEqual {
			p.encode(neonNot, ir.F32, out, out)
		}
	case ir.Not:
		p.encode(neonNot, ir.F32, out, args[0])
	case ir.Larger: // fmax and fmin treat NaN and −0 otherwise
		p.encode(neonGreater, t, spare, args[0], args[1])
		p.choose(spare, args[0], args[1], out)
	case ir.Smaller:
		p.encode(neonGreater, t, spare, args[1], args[0])
		p.choose(spare, args[0], args[1], out)
	case ir.Select:
		p.choose(args[0], args[1], args[2], out)
	case ir.AndBits, ir.XorBits, ir.And, ir.Or:
		p.Op("%s V%d.B16, V%d.B16, V%d.B16", neonBitwise[in.Op], args[1], args[0], out)
	case ir.AddBits, ir.SubBits:
		name := map[ir.Op]string{ir.AddBits: "VADD", ir.SubBits: "VSUB"}[in.Op]
		p.Op("%s V%[2]d.%[5]s, V%[3]d.%[5]s, V%[4]d.%[5]s", name, args[1], args[0], out, lanes)
	case ir.ShiftDown, ir.ShiftUp:
		name := map[ir.Op]string{ir.ShiftDown: "VUSHR", ir.ShiftUp: "VSHL"}[in.Op]
		p.Op("%s $%d, V%[3]d.%[5]s, V%[4]d.%[5]s", name, t.FractionBits(), args[0], out, lanes)
	case ir.If:
		p.Op("VMOV V%d.D[0], R7", args[0])
		p.Op("VMOV V%d.D[1], R8", args[0])
		p.Op("ORR R8, R7")
		p.Op("CBZ R7, %s", p.enter())
	case ir.EndIf:
		p.Line("%s:", p.leave())
	default:
		p.encode(neonFloat[in.Op], t, out, args...)
	}
}

func (p neon) move(from, to ir.Value) {
	if from != to {
		p.Op("VMOV V%d.B16, V%d.B16", from, to)
	}
}

// choose prints mask ? a : b. Each of NEON's three forms overwrites a different argument.
func (p neon) choose(mask, a, b, out ir.Value) {
	switch out {
	case a:
		p.Op("VBIF V%d.B16, V%d.B16, V%d.B16", mask, b, out)
	case b:
		p.Op("VBIT V%d.B16, V%d.B16, V%d.B16", mask, a, out)
	default:
		p.move(mask, out)
		p.Op("VBSL V%d.B16, V%d.B16, V%d.B16", b, a, out)
	}
}
