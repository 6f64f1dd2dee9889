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
	c.reached = append(c.reached[:0], make([]bool, len(t.nodes))...)
	c.reached[0], c.queue = true, append(c.queue[:0], 0)
	for next, levelEnd := 0, 1; next < len(c.queue); next++ {
		if next == levelEnd {
			levelEnd = len(c.queue)
			if t.depth++; t.depth > MaxDepth {
				return pastLimit("splits on a path", MaxDepth)
			}
		}
		var err error
		if at := c.queue[next]; t.nodes[at].IsLeaf() {
			err = t.checkLeaf(at, weight)
		} else {
			err = c.checkSplit(t, at)
		}
		if err != nil {
			return err
		}
	}
	for at, reached := range c.reached {
		if !reached {
			t.nodes[at] = Leaf(0)
		}
	}
	return nil
}

func (t *Tree) checkLeaf(at int32, weight float32) error {
	leaf := &t.nodes[at]
	t.leaves++
	if t.width == 1 {
		*leaf = Leaf(t.Value(*leaf, 0) * weight)
	} else if rows := len(t.vectors) / t.Width(); leaf.payload >= uint32(rows) {
		return damaged("leaf %d refers to vector %d, but there are %d", at, int32(leaf.payload), rows)
	}
	for k := range t.Width() {
		if value := t.Value(*leaf, k); !finite(value) {
			return damaged("leaf %d holds %v, so training diverged", at, value)
		}
	}
	return nil
}

func (c *treeChecker) checkSplit(t *Tree, at int32) error {
	split := &t.nodes[at]
	switch {
	case split.Feature() >= c.model.count:
		return damaged("node %d splits on a feature index out of range: the model has %d features", at, c.model.count)
	case split.IsCategorical() && split.payload >= uint32(len(t.sets)):
		return damaged("node %d is a categorical split without a list of categories", at)
	case split.IsCategorical():
		c.model.categorical[split.Feature()] = true
	case math.IsNaN(float64(split.Threshold())):
		split.payload = math.Float32bits(float32(math.Inf(-1))) // no value is below either, and this one sorts
	}
	for _, child := range [2]int32{split.left, split.right} {
		if child < 0 || int(child) >= len(t.nodes) {
			return damaged("node %d has the child index %d, out of range for %d nodes", at, child, len(t.nodes))
		}
		if c.reached[child] {
			return damaged("node %d leads to node %d a second time, which makes a cycle", at, child)
		}
		c.reached[child], c.queue = true, append(c.queue, child)
	}
	return nil
}
