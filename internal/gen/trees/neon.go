package trees

import "github.com/xgeval/xgeval/internal/gen/source"

// neon keeps R12 and V16 to V20 for itself.
type neon struct {
	*source.File
	loops int
}

func newNEON(out *source.File) machine { return &neon{File: out} }

func (m *neon) vectorBytes() int { return 16 }

func (m *neon) argument(dst scalar, name string, offset int) {
	m.Op("MOVD %s+%d(FP), R%d", name, offset, dst)
}

func (m *neon) while(a, b scalar, body func()) {
	m.loops++
	loop := m.loops
	m.Op("CMP R%d, R%d", b, a)
	m.Op("BHS done%d", loop)
	m.Line("loop%d:", loop)
	body()
	m.Op("CMP R%d, R%d", b, a)
	m.Op("BLO loop%d", loop)
	m.Line("done%d:", loop)
}

func (m *neon) ret()                                 { m.Op("RET") }
func (m *neon) constant(dst scalar, value int)       { m.Op("MOVD $%d, R%d", value, dst) }
func (m *neon) add(dst, a, b scalar)                 { m.Op("ADD R%d, R%d, R%d", b, a, dst) }
func (m *neon) addConstant(dst, a scalar, value int) { m.Op("ADD $%d, R%d, R%d", value, a, dst) }
func (m *neon) loadUint32(dst scalar, from address) {
	m.Op("MOVWU %d(R%d), R%d", from.offset, from.base, dst)
}
func (m *neon) load(dst vector, from address) {
	m.Op("FMOVQ %d(R%d), F%d", from.offset, from.base, dst)
}
func (m *neon) store(to address, v vector) { m.Op("FMOVQ F%d, %d(R%d)", v, to.offset, to.base) }

func (m *neon) fill(dst vector, everyLane uint32) {
	if everyLane == 0 {
		m.Op("VMOVI $0, V%d.B16", dst)
		return
	}
	m.constant(12, int(everyLane))
	m.Op("VDUP R12, V%d.S4", dst)
}

func (m *neon) broadcast(dst vector, from address) {
	m.addConstant(12, from.base, from.offset)
	m.Op("VLD1R (R12), [V%d.S4]", dst)
}

func (m *neon) broadcastBytes(dst vector, from address) { m.load(dst, from) }

func (m *neon) multiply(dst, a scalar, factor int) {
	m.constant(12, factor)
	m.Op("MUL R12, R%d, R%d", a, dst)
}

func (m *neon) storeUint32(to address, value scalar) {
	m.Op("MOVW R%d, %d(R%d)", value, to.offset, to.base)
}

func (m *neon) orUint32(to address, bits scalar) {
	m.Op("MOVWU %d(R%d), R12", to.offset, to.base)
	m.Op("ORR R%d, R12", bits)
	m.Op("MOVW R12, %d(R%d)", to.offset, to.base)
}

// register returns the register that holds an operand, loading it if need be.
func (m *neon) register(o operand) vector {
	if from, ok := o.(address); ok {
		m.load(20, from)
		return 20
	}
	return o.(vector)
}

// neonOperations are given by their encoding, since Go's assembler has no name for half of them.
var neonOperations = [...]struct {
	name, lanes string
	opcode      int
}{
	and:        {"and", "16b", 0x4e201c00},
	or:         {"orr", "16b", 0x4ea01c00},
	xor:        {"eor", "16b", 0x6e201c00},
	addFloats:  {"fadd", "4s", 0x4e20d400},
	atLeast:    {"fcmge", "4s", 0x6e20e400},
	average:    {"urhadd", "8h", 0x6e601400},
	leastBytes: {"umin", "16b", 0x6e206c00},
	shuffle:    {"tbl", "16b", 0x4e000000},
}

func (m *neon) apply(op operation, dst, a vector, operand operand) {
	o, b := neonOperations[op], m.register(operand)
	m.Op("WORD $%#08x // %s v%[4]d.%[3]s, v%[5]d.%[3]s, v%[6]d.%[3]s", o.opcode|int(b<<16|a<<5|dst), o.name, o.lanes, dst, a, b)
}

func (m *neon) shift(dst, a vector, bits int) {
	if bits < 0 {
		m.Op("VUSHR $%d, V%d.D2, V%d.D2", -bits, a, dst)
	} else {
		m.Op("VSHL $%d, V%d.D2, V%d.D2", bits, a, dst)
	}
}

func (m *neon) loadColumns(row, stride scalar) {
	for v := range vector(4) {
		m.load(v, row.at(0))
		m.add(row, row, stride)
	}
	transposeLanes(func(dst, a, b vector, half int) { m.Op("VZIP%d V%d.S4, V%d.S4, V%d.S4", 1+half, b, a, dst) })
}

// rank adds up comparisons, each of which is −1 where it holds.
func (m *neon) rank(dst scalar, value vector, keys []operand) {
	for i, key := range keys {
		m.apply(atLeast, vector(16+i), value, key)
	}
	m.Op("VADD V17.S4, V16.S4, V16.S4")
	m.Op("VADD V19.S4, V18.S4, V18.S4")
	m.Op("VADD V18.S4, V16.S4, V16.S4")
	m.Op("VADDV V16.S4, V16")
	m.Op("FMOVS F16, R%d", dst)
	m.Op("NEGW R%d<<6, R%[1]d", dst)
}

func (m *neon) gather(dst vector, table scalar, indices address) {
	for lane := range 4 {
		m.Op("MOVBU %d(R%d), R12", indices.offset+4*lane, indices.base)
		if lane == 0 {
			m.Op("FMOVS (R%d)(R12<<2), F%d", table, dst)
			continue
		}
		m.Op("ADD R12<<2, R%d, R12", table)
		m.Op("VLD1 (R12), V%d.S[%d]", dst, lane)
	}
}
