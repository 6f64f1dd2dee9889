package trees

import (
	"fmt"
	"strings"

	"github.com/xgeval/xgeval/internal/gen/source"
)

// wasm prints for a stack machine whose registers are local variables.
type wasm struct{ *source.File }

func newWasm(out *source.File) machine { return wasm{out} }

// code prints one line, on which a scalar, a vector or the address of a vector pushes its value.
func (m wasm) code(items ...any) {
	texts := make([]string, len(items))
	for i, item := range items {
		switch item := item.(type) {
		case scalar:
			texts[i] = fmt.Sprintf("Get R%d", item)
		case vector:
			texts[i] = fmt.Sprintf("Get V%d", item)
		case address:
			texts[i] = read("V128Load", item)
		case string:
			texts[i] = item
		}
	}
	m.Op("%s", strings.Join(texts, "; "))
}

func read(instruction string, from address) string {
	return fmt.Sprintf("Get R%d; I32WrapI64; %s $%d", from.base, instruction, from.offset)
}

func i32(value int) string      { return fmt.Sprintf("I32Const $%d", value) }
func i64(value int) string      { return fmt.Sprintf("I64Const $%d", value) }
func setScalar(s scalar) string { return fmt.Sprintf("Set R%d", s) }
func setVector(v vector) string { return fmt.Sprintf("Set V%d", v) }

func (m wasm) vectorBytes() int { return 16 }

func (m wasm) argument(dst scalar, name string, offset int) {
	m.Op("MOVD %s+%d(FP), R%d", name, offset, dst)
}

func (m wasm) while(a, b scalar, body func()) {
	m.code(a, b, "I64LtU", "If", "Loop")
	body()
	m.code(a, b, "I64LtU", "BrIf $0", "End", "End")
}

func (m wasm) ret()                                 { m.code("RET") }
func (m wasm) constant(dst scalar, value int)       { m.code(i64(value), setScalar(dst)) }
func (m wasm) add(dst, a, b scalar)                 { m.code(a, b, "I64Add", setScalar(dst)) }
func (m wasm) addConstant(dst, a scalar, value int) { m.code(a, i64(value), "I64Add", setScalar(dst)) }
func (m wasm) multiply(dst, a scalar, factor int)   { m.code(a, i64(factor), "I64Mul", setScalar(dst)) }
func (m wasm) loadUint32(dst scalar, from address)  { m.code(read("I64Load32U", from), setScalar(dst)) }
func (m wasm) load(dst vector, from address)        { m.code(from, setVector(dst)) }

func (m wasm) storeUint32(to address, value scalar) {
	m.code(to.base, "I32WrapI64", value, fmt.Sprintf("I64Store32 $%d", to.offset))
}

func (m wasm) orUint32(to address, bits scalar) {
	m.code(to.base, "I32WrapI64", read("I64Load32U", to), bits, "I64Or", fmt.Sprintf("I64Store32 $%d", to.offset))
}

// store gives the offset as the second operand, the only one that Go's assembler reads for this instruction.
func (m wasm) store(to address, v vector) {
	m.code(to.base, "I32WrapI64", v, fmt.Sprintf("V128Store $0, $%d", to.offset))
}

func (m wasm) fill(dst vector, everyLane uint32) {
	m.code(i32(int(everyLane)), "I32x4Splat", setVector(dst))
}

var wasmOperations = [...]string{
	and: "V128And", or: "V128Or", xor: "V128Xor", addFloats: "F32x4Add", atLeast: "F32x4Ge", average: "I16x8AvgrU",
	leastBytes: "I8x16MinU", shuffle: "I8x16Swizzle",
}

func (m wasm) apply(op operation, dst, a vector, b operand) {
	m.code(a, b, wasmOperations[op], setVector(dst))
}

func (m wasm) shift(dst, a vector, bits int) {
	if bits < 0 {
		m.code(a, i32(-bits), "I64x2ShrU", setVector(dst))
	} else {
		m.code(a, i32(bits), "I64x2Shl", setVector(dst))
	}
}

func (m wasm) broadcast(dst vector, from address) {
	m.code(read("F32Load", from), "F32x4Splat", setVector(dst))
}

func (m wasm) broadcastBytes(dst vector, from address) { m.load(dst, from) }

func (m wasm) rank(dst scalar, value vector, keys []operand) {
	for i := 0; i < len(keys); i += 2 {
		m.code(keys[i], value, "F32x4Le", keys[i+1], value, "F32x4Le", "I16x8NarrowI32x4S")
	}
	m.code("I8x16NarrowI16x8S", "I8x16Bitmask", "I32Popcnt", i32(6), "I32Shl", "I64ExtendI32U", setScalar(dst))
}

func (m wasm) gather(dst vector, table scalar, indices address) {
	for lane := range 4 {
		index := read("I32Load8U", indices.base.at(indices.offset+4*lane))
		m.code(index, i32(2), "I32Shl", table, "I32WrapI64", "I32Add", "F32Load $0", intoLane(lane))
	}
	m.code(setVector(dst))
}

// intoLane takes a float into the vector below it on the stack. Lane 0 starts that vector.
func intoLane(lane int) string {
	if lane == 0 {
		return "F32x4Splat"
	}
	return fmt.Sprintf("F32x4ReplaceLane $0, $%d", lane)
}

// loadColumns goes float by float, because Go's assembler cannot spell a shuffle.
func (m wasm) loadColumns(row, stride scalar) {
	for lane := range 4 {
		for v := range vector(4) {
			if lane > 0 {
				m.code(v)
			}
			m.code(read("F32Load", row.at(4*int(v))), intoLane(lane), setVector(v))
		}
		m.add(row, row, stride)
	}
}
