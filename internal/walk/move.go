package walk

import "unsafe"

// descend takes each lane to its leaf, which is at most depth levels down. The row of lane i starts
// at values[i×stride].
func (d *descent) descend(at []uint32, depth int, values []float32, stride int) {
	for before := uint64(0); depth > 0; depth-- {
		var sum uint64
		if d.sets == nil {
			sum = d.move(at, values, stride)
		} else {
			sum = d.moveWithSets(at, values, stride)
		}
		if sum == before {
			return
		}
		before = sum
	}
}

// move takes each lane down one level. It returns the sum of the nodes reached, which grows until
// all are leaves.
func (d *descent) move(at []uint32, values []float32, stride int) (sum uint64) {
	// The model's validation has made bounds checks needless, and in WebAssembly they double the time.
	nodes, first := unsafe.Pointer(unsafe.SliceData(d.nodes)), unsafe.Pointer(unsafe.SliceData(values))
	var row uintptr
	move := func(at *uint32) {
		n := (*node)(unsafe.Add(nodes, uintptr(*at)*unsafe.Sizeof(node{})))
		next := n.first + n.side(*(*float32)(unsafe.Add(first, (row+uintptr(n.feature))*4)))
		*at, sum, row = next, sum+uint64(next), row+uintptr(stride)
	}
	for i := 0; i+unroll <= len(at); i += unroll {
		at := (*[unroll]uint32)(unsafe.Pointer(&at[i]))
		move(&at[0])
		move(&at[1])
		move(&at[2])
		move(&at[3])
		move(&at[4])
		move(&at[5])
		move(&at[6])
		move(&at[7])
	}
	return sum
}

func (d *descent) moveWithSets(at []uint32, values []float32, stride int) (sum uint64) {
	for i, from := range at {
		n, set := &d.nodes[from], &d.sets.byNode[from]
		value := values[i*stride+int(n.feature)]
		listed := d.sets.inBits(set, value)
		if set.tail != 0 && d.sets.inTail(set, value) {
			listed = 1
		}
		at[i] = n.first + (n.side(value) ^ listed)
		sum += uint64(at[i])
	}
	return sum
}

// bit compiles to a flag instruction rather than a branch.
func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
