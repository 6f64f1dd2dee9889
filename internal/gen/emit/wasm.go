package emit

import (
	"fmt"
	"slices"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// wasmFloat holds the instructions that begin with F32x4 or F64x2.
var wasmFloat = map[ir.Op]string{
	ir.Add: "Add", ir.Sub: "Sub", ir.Mul: "Mul", ir.Div: "Div", ir.Sqrt: "Sqrt", ir.Larger: "Pmax", ir.Smaller: "Pmin",
	ir.Less: "Lt", ir.LessEqual: "Le", ir.Equal: "Eq", ir.NotEqual: "Ne",
}

// wasmInteger holds those that begin with I32x4 or I64x2.
var wasmInteger = map[ir.Op]string{ir.AddBits: "Add", ir.SubBits: "Sub", ir.ShiftDown: "ShrU", ir.ShiftUp: "Shl"}

var wasmBitwise = map[ir.Op]string{
	ir.AndBits: "V128And", ir.And: "V128And", ir.Or: "V128Or", ir.XorBits: "V128Xor", ir.Not: "V128Not",
	ir.Select: "V128Bitselect", ir.Copy: "Nop",
}

// Locals: R0 the call, R1 the output, R2 to R5 the columns, R10 the elements left. For rows, R6 is the bytes in
// one, R7 the current class of the first, R8 the classes left, and R9 walks down the rows.
type wasm struct {
	*assembly
	zero *[16]bool // which vector locals hold 0
}

func printWasm(a *assembly, l *loop) {
	p := wasm{a, new([16]bool)}
	p.Op("MOVD c+0(FP), R0")
	p.loop(l, 0)
	if l.Kind == ir.Sum {
		p.loop(l, p.sumsAtOnce())
	}
	p.Op("RET")
}

// loop goes through the columns from an element on.
func (p wasm) loop(l *loop, first int) {
	p.Op("MOVD %d(R0), R10", countField)
	p.point(1, outputField, first*l.Output().Bytes)
	for i, column := range l.Columns {
		p.point(2+i, columnsField+8*i, first*column.Type.Bytes)
		if column.Row {
			p.Op("I64Load %d(R0); I64Const $%d; I64Mul; Set R6", classesField, column.Type.Bytes)
		}
	}
	p.code(l.before)
	p.Op("Loop")
	p.code(l.body)
	for i, column := range l.Columns {
		if column.Row {
			p.Op("Get R2; Get R6; I64Const $%d; I64Mul; I64Add; Set R2", l.step)
		} else {
			p.advance(2+i, l.step*column.Type.Bytes)
		}
	}
	if l.Kind != ir.Sum {
		p.advance(1, l.step*l.Output().Bytes)
	}
	p.repeat(10, l.step)
	p.code(l.after)
}

func (p wasm) point(local, field, offset int) {
	if p.Op("MOVD %d(R0), R%d", field, local); offset > 0 {
		p.advance(local, offset)
	}
}

func (p wasm) advance(local, by int) {
	p.Op("Get R%[1]d; I64Const $%[2]d; I64Add; Set R%[1]d", local, by)
}

// repeat ends a Loop, which runs again while a counter stays positive.
func (p wasm) repeat(counter, step int) {
	p.advance(counter, -step)
	p.Op("Get R%d; I64Const $0; I64GtS; BrIf $0; End", counter)
}

func (p wasm) code(instrs []ir.Instr) {
	for _, in := range instrs {
		if !p.effect(in) {
			p.Op("%s; Set V%d", p.expression(in), in.Result)
			p.zero[in.Result] = in.Op == ir.Const && in.Bits == 0
		}
	}
}

// effect prints the instructions that do more than leave a result on the stack.
func (p wasm) effect(in ir.Instr) bool {
	switch in.Op {
	case ir.Store, ir.StoreSum:
		// The assembler takes the offset of a vector store, and a lane, from a second operand alone.
		p.Op("Get R1; I32WrapI64; Get V%d; V128Store $0, $%d", in.Args[0], in.Offset*in.Type.Bytes)
	case ir.Spill:
		p.Op("Get SP; Get V%d; V128Store $0, $%d", in.Args[0], in.Index*p.vectorBytes)
	case ir.If:
		p.Op("Get V%d; V128AnyTrue; If", in.Args[0])
	case ir.EndIf:
		p.Op("End")
	case ir.Loop:
		p.Op("MOVD R2, R7; MOVD %d(R0), R8; Loop; MOVD R7, R9", classesField)
	case ir.EndLoop:
		p.repeat(8, 1)
	case ir.LoadRow:
		if in.Offset == 0 {
			p.advance(7, in.Type.Bytes)
		}
		float := byWidth(in.Type, "F32x4", "F64x2")
		for lane := range p.vectorBytes / in.Type.Bytes {
			insert := fmt.Sprintf("%sReplaceLane $0, $%d", float, lane)
			if lane == 0 {
				insert = float + "Splat"
			}
			p.Op("%sLoad 0(R9); %s; Get R9; Get R6; I64Add; Set R9", float[:3], insert)
		}
		p.Op("Set V%d", in.Result)
		p.zero[in.Result] = false
	default:
		return false
	}
	return true
}

func (p wasm) expression(in ir.Instr) string {
	float, integer := byWidth(in.Type, "F32x4", "F64x2"), byWidth(in.Type, "I32x4", "I64x2")
	switch in.Op {
	case ir.Const:
		return fmt.Sprintf("V128Const $%[1]d, $%[1]d", int64(byWidth(in.Type, in.Bits<<32|in.Bits, in.Bits)))
	case ir.Setting:
		return fmt.Sprintf("%sLoad %d(R0); %sSplat", float[:3], settingsField+in.Index*in.Type.Bytes, float)
	case ir.Load:
		return fmt.Sprintf("Get R%d; I32WrapI64; V128Load $%d", 2+in.Index, in.Offset*in.Type.Bytes)
	case ir.LoadSum:
		return fmt.Sprintf("Get R1; I32WrapI64; V128Load $%d", in.Offset*in.Type.Bytes)
	case ir.Reload:
		return fmt.Sprintf("Get SP; V128Load $%d", in.Index*p.vectorBytes)
	case ir.Select: // takes three instructions on x86
		if p.zero[in.Args[1]] {
			return fmt.Sprintf("Get V%d; Get V%d; V128Andnot", in.Args[2], in.Args[0])
		} else if p.zero[in.Args[2]] {
			return fmt.Sprintf("Get V%d; Get V%d; V128And", in.Args[1], in.Args[0])
		}
	case ir.Widen:
		upperHalf := []string{"", "V128Const $0x0f0e0d0c0b0a0908, $0x0f0e0d0c0b0a0908; I8x16Swizzle; "}[in.Index]
		return fmt.Sprintf("Get V%d; %sF64x2PromoteLowF32x4", in.Args[0], upperHalf)
	case ir.Narrow:
		const demote = "F32x4DemoteF64x2Zero"
		return fmt.Sprintf("Get V%d; %[3]s; Get V%[2]d; %[3]s; F64x2ExtractLane $0, $0; F64x2ReplaceLane $0, $1", in.Args[0], in.Args[1], demote)
	}

	args := slices.Clone(in.Args)
	switch in.Op {
	case ir.Larger, ir.Smaller: // pmax(b, a) is b < a ? a : b
		slices.Reverse(args)
	case ir.Select:
		args = append(args[1:], args[0])
	}
	text := ""
	for _, arg := range args {
		text += fmt.Sprintf("Get V%d; ", arg)
	}
	if in.Op == ir.ShiftDown || in.Op == ir.ShiftUp {
		text += fmt.Sprintf("I32Const $%d; ", in.Type.FractionBits())
	}
	if name, ok := wasmFloat[in.Op]; ok {
		return text + float + name
	}
	if name, ok := wasmInteger[in.Op]; ok {
		return text + integer + name
	}
	return text + wasmBitwise[in.Op]
}
