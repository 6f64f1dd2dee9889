package walk

import "unsafe"

// A row descends many trees abreast, a level at a time, so that the waits for their nodes overlap.
const (
	abreast = 32
	unroll  = 8
)

func (d *descent) add(margins, values []float32, from, to int) {
	features, outputs := d.model.NumFeatures(), d.model.NumOutputs()
	var at [abreast]uint32
	for first := from; first < to; first += abreast {
		end := min(first+abreast, to)
		depth := d.depth(first, end)
		for row := range len(values) / features {
			d.descend(&at, d.roots[first:end], depth, values[row*features:])
			d.addLeaves(margins[row*outputs:][:outputs], at[:end-first], first)
		}
	}
}

func (d *descent) addLeaves(margins []float32, leaves []uint32, first int) {
	if len(margins) == 1 {
		sum := margins[0]
		for _, leaf := range leaves {
			sum += d.nodes[leaf].value()
		}
		margins[0] = sum
		return
	}
	for i, leaf := range leaves {
		t := d.model.Tree(first + i)
		margins[t.Output()] += d.nodes[leaf].value()
		for k := 1; k < t.Width(); k++ {
			margins[k] += t.Value(t.Node(int(d.numbers[leaf])), k)
		}
	}
}

func (d *descent) leaves(leaves []int32, values []float32, from, to int) {
	features := d.model.NumFeatures()
	var at [abreast]uint32
	for first := from; first < to; first += abreast {
		end := min(first+abreast, to)
		depth := d.depth(first, end)
		for row := range len(values) / features {
			d.descend(&at, d.roots[first:end], depth, values[row*features:])
			for i, leaf := range at[:end-first] {
				leaves[row*(to-from)+first-from+i] = d.numbers[leaf]
			}
		}
	}
}

func (d *descent) depth(first, end int) (depth int) {
	for i := first; i < end; i++ {
		depth = max(depth, d.model.Tree(i).Depth())
	}
	return depth
}

// descend finds the leaves of a row in the trees with these roots, none of them deeper than depth.
func (d *descent) descend(at *[abreast]uint32, roots []uint32, depth int, row []float32) {
	copy(at[:], roots)
	whole := at[:roundUp(len(roots), unroll)]
	clear(whole[len(roots):])
	for before := uint64(0); depth > 0; depth-- {
		var sum uint64
		if d.sets == nil {
			sum = d.move(whole, row)
		} else {
			sum = d.moveWithSets(whole, row)
		}
		if sum == before {
			return
		}
		before = sum
	}
}

// move takes each tree down one level. It returns the sum of the nodes reached, which grows until
// all are leaves.
func (d *descent) move(at []uint32, row []float32) (sum uint64) {
	// The model's validation has made bounds checks needless, and in WebAssembly they double the time.
	nodes, values := unsafe.Pointer(unsafe.SliceData(d.nodes)), unsafe.Pointer(unsafe.SliceData(row))
	move := func(at *uint32) {
		n := (*node)(unsafe.Add(nodes, uintptr(*at)*unsafe.Sizeof(node{})))
		next := n.first + n.side(*(*float32)(unsafe.Add(values, uintptr(n.feature)*4)))
		*at, sum = next, sum+uint64(next)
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

func (d *descent) moveWithSets(at []uint32, row []float32) (sum uint64) {
	for i, from := range at {
		n, set := &d.nodes[from], &d.sets.byNode[from]
		value := row[n.feature]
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
