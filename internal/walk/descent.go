package walk

import (
	"math"
	"slices"
	"unsafe"

	"github.com/xgeval/xgeval/model"
)

// abreast is the number of trees that a row descends together, so that their loads overlap.
const abreast = 8

// A node sends a row to node first+1 if value × sign ≥ threshold, and otherwise to node first. No
// comparison with NaN holds, so a split puts the side that missing values take first, and a leaf is
// a node with a NaN threshold that leads to itself. Descending thus needs no branch.
type node struct {
	feature   uint32
	sign      float32 // ±1, or the value of a scalar leaf, or the bits of a category set's number
	threshold float32 // categorical in a split by category
	first     uint32
}

var nan = float32(math.NaN())

// categorical is the bits of a NaN that differs from nan.
const categorical = 0xffffffff

// descent holds all trees for walking node by node.
type descent struct {
	model   *model.Model
	nodes   []node
	numbers []int32  // the model's number for each node
	roots   []uint32 // padded with a leaf, to fill the last group of trees
	sets    []categorySet
}

func newDescent(m *model.Model) *descent {
	size := 1
	for i := range m.NumTrees() {
		size += 2*m.Tree(i).NumLeaves() - 1
	}
	d := &descent{model: m, nodes: make([]node, 1, size), numbers: make([]int32, 1, size)}
	d.nodes[0].threshold = nan
	d.roots = make([]uint32, m.NumTrees()+abreast)
	for i := range m.NumTrees() {
		d.roots[i] = uint32(len(d.nodes))
		d.appendTree(m.Tree(i))
	}
	return d
}

// appendTree lays a tree out level by level, with numbers as the queue.
func (d *descent) appendTree(t *model.Tree) {
	d.numbers = append(d.numbers, 0)
	for len(d.nodes) < len(d.numbers) {
		from := t.Node(int(d.numbers[len(d.nodes)]))
		if from.IsLeaf() {
			d.nodes = append(d.nodes, node{sign: t.Value(from, 0), threshold: nan, first: uint32(len(d.nodes))})
			continue
		}
		d.nodes = append(d.nodes, d.split(t, from))
		if from.DefaultLeft() {
			d.numbers = append(d.numbers, int32(from.Left()), int32(from.Right()))
		} else {
			d.numbers = append(d.numbers, int32(from.Right()), int32(from.Left()))
		}
	}
}

func (d *descent) split(t *model.Tree, from model.Node) node {
	n := node{feature: uint32(from.Feature()), sign: 1, threshold: from.Threshold(), first: uint32(len(d.numbers))}
	switch {
	case from.IsCategorical():
		n.sign, n.threshold = math.Float32frombits(uint32(len(d.sets))), math.Float32frombits(categorical)
		d.sets = append(d.sets, newCategorySet(t.Categories(from), !from.DefaultLeft()))
	case from.DefaultLeft():
	case n.threshold < -math.MaxFloat32:
		n.threshold = nan // no value lies below −Inf
	default: // value < threshold, which is −value > −threshold
		n.sign, n.threshold = -1, math.Nextafter32(-n.threshold, float32(math.Inf(1)))
	}
	return n
}

func (d *descent) add(margins, values []float32, from, to int) {
	features, outputs := d.model.NumFeatures(), d.model.NumOutputs()
	for ; from < to; from += abreast {
		trees, depth := d.group(from, to)
		for row := range len(values) / features {
			at := [abreast]uint32(d.roots[from:])
			d.descend(&at, values[row*features:], depth)
			d.addLeaves(margins[row*outputs:][:outputs], at[:trees], from)
		}
	}
}

func (d *descent) addLeaves(margins []float32, leaves []uint32, from int) {
	if len(margins) == 1 {
		sum := margins[0]
		for _, leaf := range leaves {
			sum += d.nodes[leaf].sign
		}
		margins[0] = sum
		return
	}
	for i, leaf := range leaves {
		t := d.model.Tree(from + i)
		margins[t.Output()] += d.nodes[leaf].sign
		for k := 1; k < t.Width(); k++ {
			margins[k] += t.Value(t.Node(int(d.numbers[leaf])), k)
		}
	}
}

func (d *descent) leaves(leaves []int32, values []float32, from, to int) {
	features := d.model.NumFeatures()
	for first := from; first < to; first += abreast {
		trees, depth := d.group(first, to)
		for row := range len(values) / features {
			at := [abreast]uint32(d.roots[first:])
			d.descend(&at, values[row*features:], depth)
			for i, leaf := range at[:trees] {
				leaves[row*(to-from)+first-from+i] = d.numbers[leaf]
			}
		}
	}
}

// group returns how many trees from the first descend together, and their greatest depth.
func (d *descent) group(first, end int) (trees, depth int) {
	trees = min(abreast, end-first)
	for i := range trees {
		depth = max(depth, d.model.Tree(first+i).Depth())
	}
	return trees, depth
}

// descend moves each node of at down by depth levels, or to a leaf.
func (d *descent) descend(at *[abreast]uint32, row []float32, depth int) {
	if d.sets != nil {
		d.descendCategories(at, row, depth)
		return
	}
	// The model's validation has done the bounds checks, which would double the time here.
	nodes, values := unsafe.Pointer(&d.nodes[0]), unsafe.Pointer(&row[0])
	next := func(at uint32) uint32 {
		n := (*node)(unsafe.Add(nodes, uintptr(at)*unsafe.Sizeof(node{})))
		return n.first + bit(*(*float32)(unsafe.Add(values, uintptr(n.feature)*4))*n.sign >= n.threshold)
	}
	a, b, c, e, f, g, h, i := at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]
	for before := uint32(0); depth > 0; depth-- {
		a, b, c, e, f, g, h, i = next(a), next(b), next(c), next(e), next(f), next(g), next(h), next(i)
		sum := a + b + c + e + f + g + h + i
		if sum == before {
			break
		}
		before = sum
	}
	*at = [abreast]uint32{a, b, c, e, f, g, h, i}
}

func (d *descent) descendCategories(at *[abreast]uint32, row []float32, depth int) {
	for ; depth > 0; depth-- {
		before := *at
		for i, number := range before {
			n := &d.nodes[number]
			if value := row[n.feature]; math.Float32bits(n.threshold) == categorical {
				at[i] = n.first + d.sets[math.Float32bits(n.sign)].side(value)
			} else {
				at[i] = n.first + bit(value*n.sign >= n.threshold)
			}
		}
		if *at == before {
			return
		}
	}
}

// bit compiles to a flag instruction rather than a branch.
func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

// lowCodes is the number of category codes that a set holds as bits.
const lowCodes = 256

// A categorySet holds the codes that a split sends right.
type categorySet struct {
	low     [lowCodes / 32]uint32
	high    []int32
	swapped uint32 // 1 if the right child comes first
}

func newCategorySet(codes []int32, swapped bool) categorySet {
	low, _ := slices.BinarySearch(codes, lowCodes)
	s := categorySet{high: append([]int32(nil), codes[low:]...), swapped: bit(swapped)}
	for _, code := range codes[:low] {
		s.low[code/32] |= 1 << (code % 32)
	}
	return s
}

// side returns 0 for the split's first child and 1 for its second.
func (s *categorySet) side(value float32) uint32 {
	switch {
	case value >= 0 && value < lowCodes:
		code := uint8(value)
		return s.low[code/32]>>(code%32)&1 ^ s.swapped
	case value >= 0 && value < model.MaxCategories:
		_, listed := slices.BinarySearch(s.high, int32(value))
		return bit(listed) ^ s.swapped
	case math.IsNaN(float64(value)):
		return 0
	}
	return s.swapped
}
