package walk

import (
	"math"

	"github.com/xgeval/xgeval/model"
)

// A node sends a row to node first+1 if its value times sign is at least threshold, and otherwise to
// node first. That is false for NaN, so a split puts the side that missing values take first; and a
// leaf is a node with a threshold of NaN that leads to itself. Descending thus needs no branch.
type node struct {
	feature         uint32
	sign, threshold float32 // a leaf keeps its first value in sign
	first           uint32
}

func (n *node) side(value float32) uint32 { return bit(value*n.sign >= n.threshold) }

func (n *node) value() float32 { return n.sign }

// descent holds all trees for walking node by node.
type descent struct {
	model   *model.Model
	nodes   []node   // starting with a leaf that belongs to no tree
	numbers []int32  // by node: the model's number for it
	roots   []uint32 // by tree

	sets *categorySets // nil without categories
}

func newDescent(m *model.Model) *descent {
	size := 1
	for i := range m.NumTrees() {
		size += 2*m.Tree(i).NumLeaves() - 1
	}
	d := &descent{model: m, nodes: make([]node, 1, size), numbers: make([]int32, 1, size)}
	d.nodes[0].threshold = nan
	d.roots = make([]uint32, m.NumTrees())
	for i := range d.roots {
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
	if from.IsCategorical() {
		if d.sets == nil {
			d.sets = newCategorySets(cap(d.nodes))
		}
		d.sets.put(len(d.nodes), t.Categories(from))
		n.threshold = nan // all values go left unless they are in the set
	}
	if !from.DefaultLeft() {
		n.sign, n.threshold = -1, negatedBelow(n.threshold)
	}
	return n
}

// negatedBelow returns the threshold that −v reaches when v is a number that does not reach t.
func negatedBelow(t float32) float32 {
	switch {
	case math.IsNaN(float64(t)):
		return -infinity
	case t == -infinity:
		return nan
	}
	return math.Nextafter32(-t, infinity)
}
