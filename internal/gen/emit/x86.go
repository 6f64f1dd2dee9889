package emit

import (
	"fmt"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// Registers: AX the call, DI the output, R8 to R11 the columns, CX the elements left. For rows, which have two
// columns, DX is the bytes in one, SI the current span of the first, BX the classes left, R11 walks down
// the rows and R10 ahead of them. Otherwise SI points to the stack slots.
var x86Columns = []string{"R8", "R9", "R10", "R11"}

// x86Float holds the instructions that end in PS or PD.
var x86Float = map[ir.Op]string{
	ir.Add: "VADD", ir.Sub: "VSUB", ir.Mul: "VMUL", ir.Div: "VDIV", ir.Larger: "VMAX", ir.Smaller: "VMIN",
	ir.AndBits: "VAND", ir.XorBits: "VXOR", ir.And: "VAND", ir.Or: "VOR",
}

// x86Integer holds those that end in D or Q.
var x86Integer = map[ir.Op]string{ir.AddBits: "VPADD", ir.SubBits: "VPSUB", ir.ShiftDown: "VPSRL", ir.ShiftUp: "VPSLL"}

var x86Predicate = map[ir.Op]int{ir.Equal: 0x00, ir.Less: 0x11, ir.LessEqual: 0x12, ir.NotEqual: 0x04}

type x86 struct {
	*assembly
	loop *loop
	evex bool // AVX-512, where masks have registers of their own
}

func printX86(a *assembly, l *loop) {
	p := x86{a, l, a.maskRegisters > 0}
	p.Op("MOVQ c+0(FP), AX")
	p.Op("MOVQ %d(AX), DI", outputField)
	p.Op("MOVQ %d(AX), CX", countField)
	for i, column := range l.Columns {
		p.Op("MOVQ %d(AX), %s", columnsField+8*i, x86Columns[i])
		if column.Row {
			p.Op("IMUL3Q $%d, %d(AX), DX", column.Type.Bytes, classesField)
			p.Op("IMUL3Q $%d, DX, R12", l.step)
			p.Op("IMUL3Q $3, DX, R13")
			p.Op("LEAQ %d(R8)(R12*1), R10", prefetchDistance)
		}
	}
	if l.slots > 0 {
		p.Op("LEAQ %d(SP), SI", p.vectorBytes-1)
		p.Op("ANDQ $-%d, SI", p.vectorBytes)
	}
	p.code(l.before)
	p.Op("PCALIGN $32")
	p.Line("pass:")
	p.code(l.body)
	for i, column := range l.Columns {
		if cached := l.Name == weightedSum && i == 0; !column.Row && !cached {
			p.prefetch(x86Columns[i], prefetchDistance, l.step*column.Type.Bytes)
		}
	}
	for i, column := range l.Columns {
		if column.Row {
			p.Op("ADDQ R12, R8")
		} else {
			p.Op("ADDQ $%d, %s", l.step*column.Type.Bytes, x86Columns[i])
		}
	}
	if l.Kind != ir.Sum {
		p.Op("ADDQ $%d, DI", l.step*l.Output().Bytes)
	}
	p.Op("SUBQ $%d, CX", l.step)
	p.Op("JGT pass")
	p.code(l.after)
	p.Op("VZEROUPPER")
	p.Op("RET")
}

// prefetchDistance is a block of float32. Kernels take turns on a block, which misleads the hardware's prefetcher.
const prefetchDistance = 4096

func (p x86) prefetch(base string, from, bytes int) {
	for line := 0; line < bytes; line += 64 {
		p.Op("PREFETCHT0 %d(%s)", from+line, base)
	}
}

func (p x86) vector(r ir.Value) string { return p.register(p.vectorBytes, r) }

func (p x86) register(bytes int, r ir.Value) string {
	return fmt.Sprintf("%s%d", map[int]string{16: "X", 32: "Y", 64: "Z"}[bytes], r)
}

func (p x86) mask(r ir.Value) string {
	if p.evex {
		return fmt.Sprintf("K%d", r+1)
	}
	return p.vector(r)
}

func (p x86) code(instrs []ir.Instr) {
	for _, in := range instrs {
		if !p.memory(in) && !p.rows(in) && !p.logic(in) {
			p.arithmetic(in)
		}
	}
}

func (p x86) memory(in ir.Instr) bool {
	out, offset := p.vector(in.Result), in.Offset*in.Type.Bytes
	broadcast := byWidth(in.Type, "VBROADCASTSS", "VBROADCASTSD")
	switch in.Op {
	case ir.Const:
		p.Op("%s constants<>+%d(SB), %s", broadcast, p.constant(in.Bits), out)
	case ir.Setting:
		p.Op("%s %d(AX), %s", broadcast, settingsField+in.Index*in.Type.Bytes, out)
	case ir.Load:
		p.Op("VMOVUPS %d(%s), %s", offset, x86Columns[in.Index], out)
	case ir.LoadSum:
		p.Op("VMOVUPS %d(DI), %s", offset, out)
	case ir.Store, ir.StoreSum:
		p.Op("VMOVUPS %s, %d(DI)", p.vector(in.Args[0]), offset)
	case ir.Spill, ir.Reload:
		move, name, slot := "VMOVAPS", p.vector, fmt.Sprintf("%d(SI)", in.Index*p.vectorBytes)
		if in.Type.Mask && p.evex {
			move, name = "KMOVW", p.mask
		}
		if in.Op == ir.Spill {
			p.Op("%s %s, %s", move, name(in.Args[0]), slot)
		} else {
			p.Op("%s %s, %s", move, slot, name(in.Result))
		}
	default:
		return false
	}
	return true
}

// rows prints the loop over classes.
func (p x86) rows(in ir.Instr) bool {
	switch in.Op {
	case ir.Loop:
		p.Op("MOVQ R8, SI")
		p.Op("MOVQ %d(AX), BX", classesField)
		p.Line("%s:", p.enter())
		p.Op("MOVQ SI, R11")
	case ir.LoadSpan:
		address := "(R11)" + []string{"", "(DX*1)", "(DX*2)", "(R13*1)"}[in.Offset%4]
		if in.Index == 0 {
			p.Op("VMOVUPS %s, %s", address, p.register(spanBytes, in.Result))
		} else {
			insert := map[bool]string{false: "VINSERTF128", true: "VINSERTF32X4"}[p.evex]
			p.Op("%s $%d, %s, %s, %s", insert, in.Index, address, p.vector(in.Args[0]), p.vector(in.Result))
		}
		if in.Offset%4 == 3 {
			p.Op("LEAQ (R11)(DX*4), R11")
		}
	case ir.Zip:
		p.Op("VUNPCK%c%s %s, %s, %s", "LH"[in.Index], byWidth(in.Type, "PS", "PD"), p.vector(in.Args[1]), p.vector(in.Args[0]), p.vector(in.Result))
	case ir.NextClass:
		p.prefetch("R10", 0, p.loop.step*p.loop.Width.Bytes)
		p.Op("ADDQ $%d, R10", p.loop.step*p.loop.Width.Bytes)
		p.Op("DECQ BX")
		p.Op("JEQ %send", p.innermost())
	case ir.EndLoop:
		p.Op("ADDQ $%d, SI", spanBytes)
		p.Op("JMP %s", p.innermost())
		p.Line("%send:", p.leave())
	default:
		return false
	}
	return true
}

// logic prints what involves masks.
func (p x86) logic(in ir.Instr) bool {
	float, size := byWidth(in.Type, "PS", "PD"), byWidth(in.Type, "W", "B")
	switch predicate, compares := x86Predicate[in.Op]; {
	case compares:
		p.Op("VCMP%s $%#x, %s, %s, %s", float, predicate, p.vector(in.Args[1]), p.vector(in.Args[0]), p.mask(in.Result))
	case in.Op == ir.Select && p.evex:
		p.Op("VBLENDM%s %s, %s, %s, %s", float, p.vector(in.Args[1]), p.vector(in.Args[2]), p.mask(in.Args[0]), p.vector(in.Result))
	case in.Op == ir.Select:
		p.Op("VBLENDV%s %s, %s, %s, %s", float, p.mask(in.Args[0]), p.vector(in.Args[1]), p.vector(in.Args[2]), p.vector(in.Result))
	case (in.Op == ir.And || in.Op == ir.Or) && p.evex:
		p.Op("K%s%s %s, %s, %s", x86Float[in.Op][1:], size, p.mask(in.Args[1]), p.mask(in.Args[0]), p.mask(in.Result))
	case in.Op == ir.Not && p.evex:
		p.Op("KNOT%s %s, %s", size, p.mask(in.Args[0]), p.mask(in.Result))
	case in.Op == ir.Not:
		spare := p.vector(ir.Value(p.vectorRegisters))
		p.Op("VPCMPEQD %[1]s, %[1]s, %[1]s", spare)
		p.Op("VXORPS %s, %s, %s", spare, p.mask(in.Args[0]), p.mask(in.Result))
	case in.Op == ir.If:
		test := "VTEST" + float
		if p.evex {
			test = "KORTEST" + size
		}
		p.Op("%s %[2]s, %[2]s", test, p.mask(in.Args[0]))
		p.Op("JEQ %s", p.enter())
	case in.Op == ir.EndIf:
		p.Line("%s:", p.leave())
	default:
		return false
	}
	return true
}

func (p x86) arithmetic(in ir.Instr) {
	float, integer := byWidth(in.Type, "PS", "PD"), byWidth(in.Type, "D", "Q")
	out, a := p.vector(in.Result), p.vector(in.Args[0])
	switch in.Op {
	case ir.Copy:
		p.Op("VMOVAPS %s, %s", a, out)
	case ir.Sqrt:
		p.Op("VSQRT%s %s, %s", float, a, out)
	case ir.ShiftDown, ir.ShiftUp:
		p.Op("%s%s $%d, %s, %s", x86Integer[in.Op], integer, in.Type.FractionBits(), a, out)
	case ir.AddBits, ir.SubBits:
		p.Op("%s%s %s, %s, %s", x86Integer[in.Op], integer, p.vector(in.Args[1]), a, out)
	case ir.Widen:
		half := p.register(p.vectorBytes/2, in.Args[0])
		if in.Index == 1 {
			half = p.register(p.vectorBytes/2, in.Result)
			p.Op("%s $1, %s, %s", map[bool]string{false: "VEXTRACTF128", true: "VEXTRACTF32X8"}[p.evex], a, half)
		}
		p.Op("VCVTPS2PD %s, %s", half, out)
	case ir.Narrow:
		convert, insert := "VCVTPD2PSY", "VINSERTF128"
		if p.evex {
			convert, insert = "VCVTPD2PS", "VINSERTF32X8"
		}
		upper := p.register(p.vectorBytes/2, ir.Value(p.vectorRegisters))
		p.Op("%s %s, %s", convert, p.vector(in.Args[1]), upper)
		p.Op("%s %s, %s", convert, a, p.register(p.vectorBytes/2, in.Result))
		p.Op("%s $1, %s, %s, %[3]s", insert, upper, out)
	default:
		p.Op("%s%s %s, %s, %s", x86Float[in.Op], float, p.vector(in.Args[1]), a, out)
	}
}
