package walk

import "unsafe"

// A plane is a set of the rows of a block. Row r is bit r/16 of its 32-bit lane r%16, so comparing a
// stripe of 16 floats yields one bit of every lane.
type plane [planeBytes / 8]uint64

const (
	planeBytes = BlockRows / 8
	stripe     = planeBytes / 4
)

// put adds a row to the plane if present is 1.
func (p *plane) put(row uint, present uint32) {
	(*[stripe]uint32)(unsafe.Pointer(p))[row%stripe] |= present << (row / stripe % 32)
}

func (p *plane) toggle(q *plane) {
	p[0], p[1], p[2], p[3] = p[0]^q[0], p[1]^q[1], p[2]^q[2], p[3]^q[3]
	p[4], p[5], p[6], p[7] = p[4]^q[4], p[5]^q[5], p[6]^q[6], p[7]^q[7]
}

// counts holds a byte for each row: row r has byte r/128 of lane r%128. That is where transposing
// eight planes of binary digits leaves it.
type counts [8]plane

func (c *counts) of(row uint) uint8 {
	return uint8((*[128]uint32)(unsafe.Pointer(c))[row%128] >> (row / 128 * 8 % 32))
}

// A column holds a float for each row.
type column [BlockRows]float32
