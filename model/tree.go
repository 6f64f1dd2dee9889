package model

import (
	"math"
	"slices"
)

// Node is a split or a leaf of a [Tree].
type Node struct {
	left, right int32  // left is -1 in a leaf
	payload     uint32 // the bits of a threshold or leaf value, or the number of a category set or leaf vector
	feature     uint32 // with the flags below
}

const (
	defaultLeftFlag = 1 << 31
	categoricalFlag = 1 << 30
	featureMask     = categoricalFlag - 1
)

// Split returns a node that sends values below threshold left, and other values right.
func Split(feature int, threshold float32, left, right int, defaultLeft bool) Node {
	var flags uint32
	if defaultLeft {
		flags = defaultLeftFlag
	}
	return Node{int32(left), int32(right), math.Float32bits(threshold), flags | uint32(min(uint(feature), featureMask))}
}

// CategorySplit returns a node that sends the codes in TreeSpec.Categories[set] right, and other values left.
func CategorySplit(feature, set, left, right int, defaultLeft bool) Node {
	n := Split(feature, 0, left, right, defaultLeft)
	n.payload = uint32(set)
	n.feature |= categoricalFlag
	return n
}

// Leaf returns a leaf that holds one value.
func Leaf(value float32) Node { return Node{left: -1, right: -1, payload: math.Float32bits(value)} }

// VectorLeaf returns a leaf that holds the given row of TreeSpec.Vectors.
func VectorLeaf(row int) Node { return Node{left: -1, right: -1, payload: uint32(row)} }

// IsLeaf reports whether the node is a leaf. The other methods describe splits.
func (n Node) IsLeaf() bool { return n.left == -1 }

// Left returns the number of the left child.
func (n Node) Left() int { return int(n.left) }

// Right returns the number of the right child, which is usually but not always Left() + 1.
func (n Node) Right() int { return int(n.right) }

// Feature returns the column that the split reads.
func (n Node) Feature() int { return int(n.feature & featureMask) }

// DefaultLeft reports whether a missing value goes left.
func (n Node) DefaultLeft() bool { return n.feature&defaultLeftFlag != 0 }

// IsCategorical reports whether the split tests [Tree.Categories] rather than a threshold.
func (n Node) IsCategorical() bool { return n.feature&categoricalFlag != 0 }

// Threshold returns the least value that a numeric split sends right. It may be infinite, but is never NaN.
func (n Node) Threshold() float32 { return math.Float32frombits(n.payload) }

// Tree is a read-only decision tree. Node 0 is the root, and nodes keep the numbers that they have in
// the file. Every node that the root reaches has one parent; those that pruning cut off read as leaves.
type Tree struct {
	nodes         []Node
	sets          [][]int32
	vectors       []float32
	output, width int32
	depth, leaves int32
}

// NumNodes returns the number of nodes, including those that the root does not reach.
func (t *Tree) NumNodes() int { return len(t.nodes) }

// NumLeaves returns the number of leaves that the root reaches.
func (t *Tree) NumLeaves() int { return int(t.leaves) }

// Depth returns the number of splits on the longest path, which is 0 for a single leaf.
func (t *Tree) Depth() int { return int(t.depth) }

// Node returns node i.
func (t *Tree) Node(i int) Node { return t.nodes[i] }

// Output returns the first output that the tree adds to.
func (t *Tree) Output() int { return int(t.output) }

// Width returns the number of values in a leaf: 1, or the model's number of outputs.
func (t *Tree) Width() int { return int(t.width) }

// Value returns what a leaf adds to output Output() + k, for k below Width(). It is finite, and
// already holds the learning rate and the weight of a dart tree.
func (t *Tree) Value(leaf Node, k int) float32 {
	if t.width == 1 {
		return math.Float32frombits(leaf.payload)
	}
	return t.vectors[int(leaf.payload)*int(t.width)+k]
}

// Categories returns a copy of the codes that a categorical split sends right. They ascend, and lie
// below [MaxCategories]. A value is truncated to its code; any negative value goes left.
func (t *Tree) Categories(split Node) []int32 { return slices.Clone(t.sets[split.payload]) }

// Walk returns the number of the leaf that a row reaches, where NaN is a missing value. It is the
// plain definition that the back ends' kernels must agree with.
func (t *Tree) Walk(row []float32) int {
	at := 0
	for n := t.nodes[0]; !n.IsLeaf(); n = t.nodes[at] {
		if t.goesLeft(n, row[n.Feature()]) {
			at = n.Left()
		} else {
			at = n.Right()
		}
	}
	return at
}

func (t *Tree) goesLeft(split Node, value float32) bool {
	switch {
	case math.IsNaN(float64(value)):
		return split.DefaultLeft()
	case !split.IsCategorical():
		return value < split.Threshold()
	case value < 0 || value >= MaxCategories:
		return true
	}
	_, listed := slices.BinarySearch(t.sets[split.payload], int32(value))
	return !listed
}
