package trees

import (
	"fmt"
	"math/bits"

	"github.com/xgeval/xgeval/internal/gen/source"
)

// avx2 also prints what AVX-512 has in common with it.
type avx2 struct {
	*source.File
	bytes      int
	prefix     string // of vector registers
	part       string // how instructions name 128 bits of a vector
	operations []string
	loops      int
}

func newAVX2(out *source.File) machine {
	return &avx2{
		File: out, bytes: 32, prefix: "Y", part: "F128",
		operations: []string{"VPAND", "VPOR", "VPXOR", "VADDPS", compareAtLeast, "VPAVGW", "VPMINUB", "VPSHUFB"},
	}
}

const compareAtLeast = "VCMPPS $0x1d,"

var x86Scalars = []string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}

// text names a scalar, a vector or an address.
func (m *avx2) text(o any) string {
	switch o := o.(type) {
	case scalar:
		return x86Scalars[o]
	case vector:
		return fmt.Sprint(m.prefix, int(o))
	case address:
		return fmt.Sprintf("%d(%s)", o.offset, x86Scalars[o.base])
	}
	return fmt.Sprint(o)
}

// op prints an instruction, with %s for each operand.
func (m *avx2) op(format string, operands ...any) {
	for i, o := range operands {
		operands[i] = m.text(o)
	}
	m.Op(format, operands...)
}

func (m *avx2) vectorBytes() int { return m.bytes }

func (m *avx2) argument(dst scalar, name string, offset int) {
	m.op("MOVQ %s+%s(FP), %s", name, offset, dst)
}

func (m *avx2) while(a, b scalar, body func()) {
	m.loops++
	loop := m.loops
	m.op("CMPQ %s, %s", a, b)
	m.Op("JAE done%d", loop)
	m.Line("loop%d:", loop)
	body()
	m.op("CMPQ %s, %s", a, b)
	m.Op("JB loop%d", loop)
	m.Line("done%d:", loop)
}

func (m *avx2) ret() {
	m.Op("VZEROUPPER")
	m.Op("RET")
}

func (m *avx2) constant(dst scalar, value int)       { m.op("MOVQ $%s, %s", value, dst) }
func (m *avx2) add(dst, a, b scalar)                 { m.op("LEAQ (%s)(%s*1), %s", a, b, dst) }
func (m *avx2) addConstant(dst, a scalar, value int) { m.op("LEAQ %s, %s", a.at(value), dst) }
func (m *avx2) multiply(dst, a scalar, factor int)   { m.op("IMUL3Q $%s, %s, %s", factor, a, dst) }
func (m *avx2) loadUint32(dst scalar, from address)  { m.op("MOVL %s, %s", from, dst) }
func (m *avx2) storeUint32(to address, value scalar) { m.op("MOVL %s, %s", value, to) }
func (m *avx2) orUint32(to address, bits scalar)     { m.op("ORL %s, %s", bits, to) }
func (m *avx2) load(dst vector, from address)        { m.op("VMOVUPS %s, %s", from, dst) }
func (m *avx2) store(to address, v vector)           { m.op("VMOVUPS %s, %s", v, to) }
func (m *avx2) broadcast(dst vector, from address)   { m.op("VBROADCASTSS %s, %s", from, dst) }

func (m *avx2) broadcastBytes(dst vector, from address) {
	m.op("VBROADCAST%s %s, %s", m.part, from, dst)
}

func (m *avx2) fill(dst vector, everyLane uint32) {
	if everyLane == 0 {
		m.apply(xor, dst, dst, dst)
		return
	}
	m.Op("MOVL $%#x, R15", everyLane)
	m.Op("VMOVD R15, X14")
	m.op("VPBROADCASTD X14, %s", dst)
}

func (m *avx2) apply(op operation, dst, a vector, b operand) {
	m.op("%s %s, %s, %s", m.operations[op], b, a, dst)
}

func (m *avx2) shift(dst, a vector, bits int) {
	if bits < 0 {
		m.op("VPSRLQ $%s, %s, %s", -bits, a, dst)
	} else {
		m.op("VPSLLQ $%s, %s, %s", bits, a, dst)
	}
}

// loadColumns gives each 128-bit part of the vectors four rows, and transposes all parts at once.
func (m *avx2) loadColumns(row, stride scalar) {
	for i := range m.bytes / 4 {
		if v := vector(i % 4); i < 4 {
			m.op("VMOVUPS %s, X%s", row.at(0), i)
		} else {
			m.op("VINSERT%s $%s, %s, %s, %[4]s", m.part, i/4, row.at(0), v)
		}
		m.add(row, row, stride)
	}
	transposeLanes(func(dst, a, b vector, half int) {
		m.op("VUNPCK%sPS %s, %s, %s", "LH"[half:half+1], b, a, dst)
	})
}

func (m *avx2) rank(dst scalar, value vector, keys []operand) {
	m.apply(atLeast, 13, value, keys[0])
	m.apply(atLeast, 14, value, keys[1])
	m.op("VPACKSSDW Y13, Y14, Y14")
	m.op("VPMOVMSKB Y14, %s", dst) // two bits for each key
	m.op("POPCNTL %s, %[1]s", dst)
	m.op("SHLL $5, %s", dst)
}

// gather avoids VGATHERDPS, which is slower than single loads on AMD, and on Intel since Downfall.
func (m *avx2) gather(dst vector, table scalar, indices address) {
	for lane := range m.bytes / 4 {
		m.op("MOVBLZX %s, R15", indices.base.at(indices.offset+4*lane))
		if lane == 0 {
			m.op("VBROADCASTSS (%s)(R15*4), %s", table, dst)
			continue
		}
		m.op("VBROADCASTSS (%s)(R15*4), Y14", table)
		m.op("VPBLENDD $%s, Y14, %s, %[2]s", 1<<lane, dst)
	}
}

func (m *avx2) tableSizes() []int { return []int{8, 16, 32} }

// loadTable keeps the table from Y8 on. A permutation picks among 8 entries by the low three bits of
// the indices in Y14, and the higher bits pick among permutations.
func (m *avx2) loadTable(table scalar, size int) func(vector, scalar, address) {
	for i := range size / 8 {
		m.load(vector(8+i), table.at(32*i))
	}
	var pick func(dst vector, first, bit int)
	pick = func(dst vector, first, bit int) {
		if bit < 3 {
			m.op("VPERMPS %s, Y14, %s", vector(8+first/8), dst)
			return
		}
		pick(dst, first, bit-1)
		pick(vector(bit), first+1<<bit, bit-1)
		m.op("VPSLLD $%s, Y14, Y13", 31-bit)
		m.op("VBLENDVPS Y13, %s, %s, %[2]s", vector(bit), dst)
	}
	return func(dst vector, _ scalar, indices address) {
		m.load(14, indices)
		pick(dst, 0, bits.Len(uint(size-1))-1)
	}
}

type avx512 struct{ avx2 }

func newAVX512(out *source.File) machine {
	return &avx512{avx2{
		File: out, bytes: 64, prefix: "Z", part: "F32X4",
		operations: []string{"VPANDQ", "VPORQ", "VPXORQ", "VADDPS", compareAtLeast, "VPAVGW", "VPMINUB", "VPSHUFB"},
	}}
}

func (m *avx512) apply(op operation, dst, a vector, b operand) {
	if op != atLeast {
		m.avx2.apply(op, dst, a, b)
		return
	}
	m.op("%s %s, %s, K1", compareAtLeast, b, a)
	m.op("VPMOVM2D K1, %s", dst)
}

func (m *avx512) rank(dst scalar, value vector, keys []operand) {
	m.op("%s %s, %s, K1", compareAtLeast, keys[0], value)
	m.op("KMOVW K1, %s", dst)
	m.op("POPCNTL %s, %[1]s", dst)
	m.op("SHLL $6, %s", dst)
}

func (m *avx512) tableSizes() []int { return []int{32, 64, 128, 256} }

// loadTable keeps the table from Z16 on. A permutation picks among 32 entries by the low five bits
// of the indices in Z14, and the higher bits, as masks K5 to K7, pick among permutations.
func (m *avx512) loadTable(table scalar, size int) func(vector, scalar, address) {
	for i := range size / 16 {
		m.load(vector(16+i), table.at(64*i))
	}
	var pick func(dst vector, first, bit int)
	pick = func(dst vector, first, bit int) {
		if bit < 5 {
			m.op("VMOVAPS Z14, %s", dst)
			m.op("VPERMI2PS %s, %s, %s", vector(17+first/16), vector(16+first/16), dst)
			return
		}
		pick(dst, first, bit-1)
		pick(vector(bit), first+1<<bit, bit-1)
		m.op("VMOVAPS %s, K%s, %s", vector(bit), bit, dst)
	}
	return func(dst vector, _ scalar, indices address) {
		m.load(14, indices)
		bit := 5
		for ; 1<<bit < size; bit++ {
			m.op("VPSLLD $%s, Z14, Z13", 31-bit)
			m.op("VPMOVD2M Z13, K%s", bit)
		}
		pick(dst, 0, bit-1)
	}
}
