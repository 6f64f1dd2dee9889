package lower

import (
	"math"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// value is what a Go expression stands for.
type value struct {
	typ ir.Type
	id  ir.Value
	// A constant or setting is loaded afresh at each use, so that it never ties up a register.
	load ir.Instr
	// fusable marks a product that Go would be free to fuse into an addition.
	fusable bool
}

// builder collects the instructions of one kernel.
type builder struct {
	body []ir.Instr
	last ir.Value
}

func uniform(load ir.Instr) value { return value{typ: load.Type, load: load} }

func pattern(t ir.Type, bits uint64) value {
	return uniform(ir.Instr{Op: ir.Const, Type: t, Bits: bits})
}

func number(t ir.Type, x float64) value {
	if t == ir.F32 {
		return pattern(t, uint64(math.Float32bits(float32(x))))
	}
	return pattern(t, math.Float64bits(x))
}

func signBit(t ir.Type) uint64 { return 1 << (8*t.Bytes - 1) }

func (v value) isConstant() bool { return v.id == 0 && v.load.Op == ir.Const }

func (b *builder) define(instr ir.Instr) value {
	b.last++
	instr.Result = b.last
	b.body = append(b.body, instr)
	return value{typ: instr.Type, id: b.last}
}

func (b *builder) use(v value) ir.Value {
	if v.id == 0 {
		return b.define(v.load).id
	}
	return v.id
}

func (b *builder) apply(op ir.Op, result ir.Type, args ...value) value {
	instr := ir.Instr{Op: op, Type: result}
	for _, arg := range args {
		instr.Args = append(instr.Args, b.use(arg))
	}
	return b.define(instr)
}

// arithmetic applies an operation whose result has the type of its arguments.
func (b *builder) arithmetic(op ir.Op, args ...value) value { return b.apply(op, args[0].typ, args...) }

// mark appends an instruction that has no result.
func (b *builder) mark(op ir.Op, args ...ir.Value) {
	b.body = append(b.body, ir.Instr{Op: op, Args: args})
}

func (b *builder) negate(v value) value {
	if v.isConstant() {
		return pattern(v.typ, v.load.Bits^signBit(v.typ))
	}
	negated := b.arithmetic(ir.XorBits, v, pattern(v.typ, signBit(v.typ)))
	negated.fusable = v.fusable
	return negated
}

func same(a, b value) bool {
	return a.id == b.id && a.load.Op == b.load.Op && a.load.Bits == b.load.Bits && a.load.Index == b.load.Index
}
