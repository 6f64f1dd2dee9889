package walk

import "github.com/xgeval/xgeval/model"

// Many walks go abreast, a level at a time, so that the waits for their nodes overlap: either one row
// takes consecutive trees, or consecutive rows take one tree.
const (
	abreast = 32
	unroll  = 8
)

// lanes holds the node that each walk has reached.
type lanes = [abreast]uint32

const (
	cachedNodes  = 1 << 16 // that a core's own cache holds
	nodesPerLine = 4       // of a cache
)

func (d *descent) add(margins, values []float32, from, to int) {
	features, outputs := d.model.NumFeatures(), d.model.NumOutputs()
	rows := len(values) / features
	if rows >= abreast && len(d.nodes) > cachedNodes {
		for i := from; i < to; i++ {
			d.addTree(margins, values, i)
		}
		return
	}
	var at lanes
	for first := from; first < to; first += abreast {
		end := min(first+abreast, to)
		depth := d.depth(first, end)
		for row := range rows {
			leaves := d.descendRow(&at, d.roots[first:end], depth, values[row*features:])
			d.addLeaves(margins[row*outputs:][:outputs], leaves, first)
		}
	}
}

func (d *descent) leaves(leaves []int32, values []float32, from, to int) {
	features := d.model.NumFeatures()
	var at lanes
	for first := from; first < to; first += abreast {
		end := min(first+abreast, to)
		depth := d.depth(first, end)
		for row := range len(values) / features {
			for i, leaf := range d.descendRow(&at, d.roots[first:end], depth, values[row*features:]) {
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

// descendRow returns the leaves of a row in the trees with these roots.
func (d *descent) descendRow(at *lanes, roots []uint32, depth int, row []float32) []uint32 {
	copy(at[:], roots)
	whole := at[:roundUp(len(roots), unroll)]
	clear(whole[len(roots):])
	d.descend(whole, depth, row, 0)
	return at[:len(roots)]
}

// addTree takes at least abreast rows through one tree.
func (d *descent) addTree(margins, values []float32, tree int) {
	t, features, outputs := d.model.Tree(tree), d.model.NumFeatures(), d.model.NumOutputs()
	root, rows := d.roots[tree], len(values)/features
	if nodes := 2*t.NumLeaves() - 1; nodes < nodesPerLine*rows*t.Depth() {
		fetch(d.nodes[root:][:nodes])
	}
	for done := 0; done < rows; done += abreast {
		var at lanes
		for i := range at {
			at[i] = root
		}
		first := min(done, rows-abreast)
		d.descend(at[:], t.Depth(), values[first*features:], features)
		for i, leaf := range at[done-first:] {
			d.addLeaf(margins[(done+i)*outputs:], t, leaf)
		}
	}
}

// fetch brings nodes into the cache. In order they arrive many times faster than when walks miss them.
//
//go:noinline
func fetch(nodes []node) (unused uint32) {
	for i := 0; i < len(nodes); i += nodesPerLine {
		unused += nodes[i].first
	}
	return unused
}

// addLeaves adds to one row its leaves in the trees from first on.
func (d *descent) addLeaves(margins []float32, leaves []uint32, first int) {
	if len(margins) > 1 {
		for i, leaf := range leaves {
			d.addLeaf(margins, d.model.Tree(first+i), leaf)
		}
		return
	}
	sum := margins[0]
	for _, leaf := range leaves {
		sum += d.nodes[leaf].value()
	}
	margins[0] = sum
}

func (d *descent) addLeaf(margins []float32, t *model.Tree, leaf uint32) {
	margins[t.Output()] += d.nodes[leaf].value()
	for k := 1; k < t.Width(); k++ {
		margins[k] += t.Value(t.Node(int(d.numbers[leaf])), k)
	}
}
