package trees

// Registers are numbered from 0. Skeletons may use 12 of each kind; machines keep the rest for themselves.
type (
	scalar int // 64 bits
	vector int
)

// An address is a register plus a constant that is not negative.
type address struct {
	base   scalar
	offset int
}

func (s scalar) at(offset int) address { return address{s, offset} }

// An operand is a vector or the address of one.
type operand any

// An operation combines two vectors.
type operation int

const (
	and operation = iota
	or
	xor
	addFloats
	atLeast    // all ones where a ≥ b as floats, which is false for NaN
	average    // of unsigned 16-bit numbers, rounded up
	leastBytes // unsigned
	shuffle    // each byte of b picks one of the 16 in its part of a, or 0 if it is 0x80
)

// A machine prints the few instructions that the kernels are made of, as Go assembly.
type machine interface {
	vectorBytes() int

	// argument loads the word of the function's arguments that has this name and offset.
	argument(dst scalar, name string, offset int)
	// while runs body as long as a < b.
	while(a, b scalar, body func())
	ret()

	constant(dst scalar, value int)
	add(dst, a, b scalar)
	addConstant(dst, a scalar, value int)
	multiply(dst, a scalar, factor int)
	loadUint32(dst scalar, from address)
	storeUint32(to address, value scalar)
	orUint32(to address, bits scalar)

	load(dst vector, from address)
	store(to address, v vector)
	fill(dst vector, everyLane uint32)
	apply(op operation, dst, a vector, b operand)
	// shift moves the bits of each 64-bit lane left, or right if bits is negative.
	shift(dst, a vector, bits int)

	// broadcast loads one float into every lane.
	broadcast(dst vector, from address)
	// broadcastBytes loads 16 bytes into every part of that size.
	broadcastBytes(dst vector, from address)
	// loadColumns reads four floats from as many rows as a vector has lanes, and leaves each column in
	// one of the vectors 0 to 3. It advances row past them, and may change the vectors 4 to 7.
	loadColumns(row, stride scalar)
	// rank sets dst to 64 times the number of the 16 floats in keys that are at most value.
	rank(dst scalar, value vector, keys []operand)
	// gather fills each lane with the float of the table that the first byte of that lane at indices selects.
	gather(dst vector, table scalar, indices address)
}

// A permuter is a machine that can hold a whole table in registers, in place of gathering from it.
type permuter interface {
	// tableSizes lists the numbers of floats that it can hold, ascending.
	tableSizes() []int
	// loadTable loads a table of such a size, and returns what then stands in for gather.
	loadTable(table scalar, size int) (lookup func(dst vector, table scalar, indices address))
}

// transposeLanes turns over the 4 × 4 floats of vectors 0 to 3, given the instruction that
// interleaves the first (0) or second (1) halves of two vectors.
func transposeLanes(zip func(dst, a, b vector, half int)) {
	for _, from := range []vector{0, 4} {
		for i := range vector(4) {
			zip(4-from+i, from+i/2, from+i/2+2, int(i%2))
		}
	}
}
