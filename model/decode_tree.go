package model

import (
	"math"
	"slices"
)

// treeArrays holds one tree as a file does, in parallel arrays. They are reused from tree to tree,
// so that a large model costs little more than its finished nodes.
type treeArrays struct {
	left, right, feature, defaultLeft, splitType []int32
	setNodes, setStarts, setSizes, codes         []int32
	conditions, baseWeights, leafWeights         []float32
	claimedNodes                                 int // -1 if not stated
	treeFacts
}

// treeFacts is what a tree says about its place in the model.
type treeFacts struct {
	id    int
	width int // values in a leaf; 0 means 1
}

func (a *treeArrays) reset(position int) {
	*a = treeArrays{
		a.left[:0], a.right[:0], a.feature[:0], a.defaultLeft[:0], a.splitType[:0],
		a.setNodes[:0], a.setStarts[:0], a.setSizes[:0], a.codes[:0],
		a.conditions[:0], a.baseWeights[:0], a.leafWeights[:0], -1, treeFacts{id: position},
	}
}

func (d *decoder) tree(position int) {
	a := &d.arrays
	a.reset(position)
	d.object(d.treeMember)
	if d.err != nil {
		return
	}
	spec, err := a.spec()
	if err != nil {
		d.fail(err)
	}
	d.doc.Trees, d.doc.treeFacts = append(d.doc.Trees, spec), append(d.doc.treeFacts, a.treeFacts)
}

func (d *decoder) treeMember(key []byte) {
	a := &d.arrays
	switch string(key) {
	case "left_children":
		a.left = d.in.int32s(a.left)
	case "right_children":
		a.right = d.in.int32s(a.right)
	case "split_indices":
		a.feature = d.in.int32s(a.feature)
	case "default_left":
		a.defaultLeft = d.in.int32s(a.defaultLeft)
	case "split_type":
		a.splitType = d.in.int32s(a.splitType)
	case "categories_nodes":
		a.setNodes = d.in.int32s(a.setNodes)
	case "categories_segments":
		a.setStarts = d.in.int32s(a.setStarts)
	case "categories_sizes":
		a.setSizes = d.in.int32s(a.setSizes)
	case "categories":
		a.codes = d.in.int32s(a.codes)
	case "split_conditions":
		a.conditions = d.in.float32s(a.conditions)
	case "base_weights":
		a.baseWeights = d.in.float32s(a.baseWeights)
	case "leaf_weights":
		a.leafWeights = d.in.float32s(a.leafWeights)
	case "id":
		a.id = d.integer()
	case "tree_param":
		d.object(d.treeParam)
	default:
		d.skip()
	}
}

func (d *decoder) treeParam(key []byte) {
	switch string(key) {
	case "num_nodes":
		d.arrays.claimedNodes = d.integer()
	case "size_leaf_vector":
		d.arrays.width = d.integer()
	default:
		d.skip()
	}
}

// spec copies the arrays into a tree. What needs the rest of the model is checked later.
func (a *treeArrays) spec() (spec TreeSpec, err error) {
	if err = a.checkLengths(); err != nil {
		return spec, err
	}
	if spec.Nodes, err = a.nodes(); err != nil {
		return spec, err
	}
	if a.width > 1 {
		if spec.Vectors, err = a.vectors(spec.Nodes); err != nil {
			return spec, err
		}
	}
	spec.Categories, err = a.categorySets(spec.Nodes)
	return spec, err
}

func (a *treeArrays) checkLengths() error {
	n := len(a.left)
	if n == 0 {
		return damaged("a tree has no nodes in left_children")
	}
	for _, array := range [...]struct {
		name     string
		length   int
		optional bool
	}{
		{"right_children", len(a.right), false},
		{"split_indices", len(a.feature), false},
		{"split_conditions", len(a.conditions), false},
		{"default_left", len(a.defaultLeft), false},
		{"split_type", len(a.splitType), len(a.splitType) == 0},
		{"num_nodes", a.claimedNodes, a.claimedNodes == -1},
	} {
		if array.length != n && !array.optional {
			return damaged("a tree has %d nodes in left_children but %d in %s", n, array.length, array.name)
		}
	}
	return nil
}

func (a *treeArrays) nodes() ([]Node, error) {
	n := len(a.left)
	nodes := make([]Node, n)
	// Leaves and splits alternate at random, so telling them apart here would cost more than the copy.
	right, feature, conditions, defaultLeft := a.right[:n], a.feature[:n], a.conditions[:n], a.defaultLeft[:n]
	for i, left := range a.left {
		nodes[i] = Split(int(feature[i]), conditions[i], int(left), int(right[i]), defaultLeft[i] != 0)
	}
	const noSet = math.MaxUint32
	for i, kind := range a.splitType {
		switch {
		case kind == 0 || nodes[i].IsLeaf():
		case kind == 1:
			nodes[i].feature, nodes[i].payload = nodes[i].feature|categoricalFlag, noSet
		default:
			return nil, damaged("node %d has the unknown split_type %d", i, kind)
		}
	}
	return nodes, nil
}

// vectors returns the rows of vector leaves, and points the leaves at them. From 3.2 on a leaf's right
// child is its row of leaf_weights; before, every node has a row of base_weights.
func (a *treeArrays) vectors(nodes []Node) ([]float32, error) {
	var gathered []float32
	if len(a.leafWeights) == 0 && int64(len(a.baseWeights)) != int64(len(nodes))*int64(a.width) {
		return nil, damaged("a tree of %d nodes with vectors of %d has %d base_weights and no leaf_weights",
			len(nodes), a.width, len(a.baseWeights))
	}
	for i, node := range nodes {
		switch {
		case !node.IsLeaf():
		case len(a.leafWeights) > 0:
			nodes[i] = VectorLeaf(int(a.right[i]))
		default:
			nodes[i] = VectorLeaf(len(gathered) / a.width)
			gathered = append(gathered, a.baseWeights[i*a.width:][:a.width]...)
		}
	}
	return slices.Concat(a.leafWeights, gathered), nil
}

// categorySets returns the lists of categories, and points the categorical splits at them.
func (a *treeArrays) categorySets(nodes []Node) ([][]int32, error) {
	if len(a.setStarts) != len(a.setNodes) || len(a.setSizes) != len(a.setNodes) {
		return nil, damaged("a tree has %d categories_nodes, %d categories_segments and %d categories_sizes",
			len(a.setNodes), len(a.setStarts), len(a.setSizes))
	}
	// The lists share the room of the stored codes, so lists that overlap cannot multiply it.
	sets, room := make([][]int32, len(a.setNodes)), make([]int32, len(a.codes))
	for i, at := range a.setNodes {
		start, size := int(a.setStarts[i]), int(a.setSizes[i])
		if at < 0 || int(at) >= len(nodes) || start < 0 || size < 0 || size > len(room) || start > len(a.codes)-size {
			return nil, damaged("the list of categories for node %d has an index out of range", at)
		}
		sets[i], room = room[:size:size], room[size:]
		copy(sets[i], a.codes[start:])
		if nodes[at].IsCategorical() {
			nodes[at].payload = uint32(i)
		} else if len(a.splitType) == 0 {
			return nil, damaged("a tree has categories but no split_type")
		}
	}
	return sets, nil
}
