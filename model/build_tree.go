package model

import (
	"math"
	"slices"
)

// TreeSpec lists the parts of a tree. Its nodes come from [Split], [CategorySplit], and either
// [Leaf] or [VectorLeaf].
type TreeSpec struct {
	Nodes      []Node    // the root first
	Output     int       // the output that scalar leaves add to
	Categories [][]int32 // the sets of codes that categorical splits refer to
	Vectors    []float32 // the rows that vector leaves refer to, with a value for each output
}

func (s TreeSpec) clone() TreeSpec {
	s.Nodes, s.Vectors, s.Categories = slices.Clone(s.Nodes), slices.Clone(s.Vectors), slices.Clone(s.Categories)
	for i, set := range s.Categories {
		s.Categories[i] = slices.Clone(set)
	}
	return s
}

// treeChecker turns the specs of one model's trees into trees, reusing its buffers.
type treeChecker struct {
	model   *Model
	reached []bool
	queue   []int32
}

// check validates a tree and multiplies its leaves by weight, in place.
func (c *treeChecker) check(spec TreeSpec, weight float32) (Tree, error) {
	outputs := c.model.outputs
	t := Tree{nodes: spec.Nodes, sets: spec.Categories, vectors: spec.Vectors, output: int32(spec.Output), width: 1}
	switch {
	case len(t.nodes) == 0:
		return t, damaged("it has no nodes")
	case spec.Output < 0 || spec.Output >= outputs:
		return t, damaged("it adds to output %d, but the model has %d", spec.Output, outputs)
	case len(t.vectors) > 0 && (outputs == 1 || len(t.vectors)%outputs != 0):
		return t, damaged("its %d leaf values do not make vectors for %d outputs", len(t.vectors), outputs)
	case len(t.vectors) > 0:
		t.output, t.width = 0, int32(outputs)
	}
	for i := range t.vectors {
		t.vectors[i] *= weight
	}
	for i, set := range t.sets {
		slices.Sort(set)
		if len(set) > 0 && (set[0] < 0 || set[len(set)-1] >= MaxCategories) {
			return t, damaged("a split lists a category code outside 0 to %d", MaxCategories-1)
		}
		t.sets[i] = slices.Compact(set)
	}
	err := c.descend(&t, weight)
	return t, err
}

// descend visits the nodes that the root reaches, level by level, and blanks the others.
func (c *treeChecker) descend(t *Tree, weight float32) error {
	nodes := t.nodes
	c.reached, c.queue = append(c.reached[:0], make([]bool, len(nodes))...), slices.Grow(c.queue[:0], len(nodes))
	reached, queue := c.reached, c.queue[:1]
	reached[0], queue[0] = true, 0
	for next, levelEnd := 0, 1; next < len(queue); next++ {
		if next == levelEnd {
			if levelEnd, t.depth = len(queue), t.depth+1; t.depth > MaxDepth {
				return pastLimit("splits on a path", MaxDepth)
			}
		}
		at := queue[next]
		node := &nodes[at]
		if node.IsLeaf() {
			if node.right, node.feature = -1, 0; t.width == 1 && weight == 1 && finite(t.Value(*node, 0)) {
				continue
			}
			if err := t.checkLeaf(at, weight); err != nil {
				return err
			}
			continue
		}
		if node.IsCategorical() || node.Feature() >= c.model.count || !finite(node.Threshold()) {
			if err := c.checkSplit(t, at); err != nil {
				return err
			}
		}
		for _, child := range [2]int32{node.left, node.right} {
			if uint(child) >= uint(len(reached)) || reached[child] {
				return badChild(at, child, len(nodes))
			}
			reached[child], queue = true, append(queue, child)
		}
	}
	t.leaves = int32(len(queue)/2 + 1)
	for at := 0; len(queue) < len(nodes) && at < len(nodes); at++ {
		if !reached[at] {
			nodes[at] = Leaf(0)
		}
	}
	return nil
}

func (t *Tree) checkLeaf(at int32, weight float32) error {
	leaf := &t.nodes[at]
	if t.width == 1 {
		*leaf = Leaf(t.Value(*leaf, 0) * weight)
	} else if rows := len(t.vectors) / t.Width(); leaf.payload >= uint32(rows) {
		return damaged("leaf %d has the vector index %d, out of range for %d vectors", at, int32(leaf.payload), rows)
	}
	for k := range t.Width() {
		if value := t.Value(*leaf, k); !finite(value) {
			return damaged("leaf %d holds %v: training diverged", at, value)
		}
	}
	return nil
}

func (c *treeChecker) checkSplit(t *Tree, at int32) error {
	split := &t.nodes[at]
	switch {
	case split.Feature() >= c.model.count:
		return damaged("node %d splits on a feature index out of range for %d features", at, c.model.count)
	case split.IsCategorical() && split.payload >= uint32(len(t.sets)):
		return damaged("node %d is a categorical split without a list of categories", at)
	case split.IsCategorical():
		c.model.categorical[split.Feature()] = true
	case split.payload == nullBits:
		return damaged("node %d has null for a threshold", at)
	case math.IsNaN(float64(split.Threshold())):
		split.payload = math.Float32bits(float32(math.Inf(-1))) // no value is below either, and this one sorts
	}
	return nil
}

func badChild(parent, child int32, nodes int) error {
	if child < 0 || int(child) >= nodes {
		return damaged("node %d has the child index %d, out of range for %d nodes", parent, child, nodes)
	}
	return damaged("node %d leads to node %d a second time, which makes a cycle", parent, child)
}
