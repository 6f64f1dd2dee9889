//go:build cuda

package cuda

import (
	"math"

	"github.com/xgeval/xgeval/model"
)

// Trees lie breadth first, so the children of a split are neighbours, and the first is the one that a
// missing value takes. A step is then one comparison, which NaN fails. Where that puts the right child
// first, the split is mirrored: −x is compared with the number above −threshold.
type node struct {
	test uint32 // a threshold, the place of a set, a leaf's value, or the place of a leaf's vector
	slot uint32 // four times the number, from 1, of the feature among those in use, plus flags; 0 for a leaf
	jump uint32 // the distance to the first child
}

// The flags of a node, and that of a set of categories.
const (
	mirrored    = 1
	categorical = 2
	listed      = 1 << 31
)

// A narrow node has its jump and its slot in one word, and takes 8 bytes instead of 16.
const narrowSlotBits = 12

// tree is an entry of the list that a launch walks.
type tree struct {
	root   uint32
	output int32 // or vectorLeaves
}

const vectorLeaves = -1

// A layout is a model in the form that kernels/walk.cu reads.
type layout struct {
	trees   []tree
	nodes   []node
	numbers []int32 // of each node, in the model file
	sets    []uint32
	vectors []float32
	columns []int32 // the features in use
	slots   map[int]uint32
}

func layOut(m *model.Model) *layout {
	l := &layout{slots: map[int]uint32{}}
	for i := range m.NumTrees() {
		l.addTree(m.Tree(i))
	}
	return l
}

func (l *layout) addTree(t *model.Tree) {
	entry := tree{uint32(len(l.nodes)), int32(t.Output())}
	if t.Width() > 1 {
		entry.output = vectorLeaves
	}
	l.trees = append(l.trees, entry)
	// The numbers that have no node yet are the queue.
	for l.numbers = append(l.numbers, 0); len(l.nodes) < len(l.numbers); {
		if n := t.Node(int(l.numbers[len(l.nodes)])); n.IsLeaf() {
			l.addLeaf(t, n)
		} else {
			l.addSplit(t, n)
		}
	}
}

func (l *layout) addLeaf(t *model.Tree, leaf model.Node) {
	test := math.Float32bits(t.Value(leaf, 0))
	if t.Width() > 1 {
		test = uint32(len(l.vectors))
		for k := range t.Width() {
			l.vectors = append(l.vectors, t.Value(leaf, k))
		}
	}
	l.nodes = append(l.nodes, node{test: test})
}

func (l *layout) addSplit(t *model.Tree, split model.Node) {
	n := node{slot: 4 * l.slotOf(split.Feature()), jump: uint32(len(l.numbers) - len(l.nodes))}
	first, second := split.Left(), split.Right()
	if !split.DefaultLeft() {
		first, second = second, first
		n.slot |= mirrored
	}
	switch {
	case split.IsCategorical():
		n.slot |= categorical
		n.test = l.addSet(t.Categories(split))
	case split.DefaultLeft():
		n.test = math.Float32bits(split.Threshold())
	default:
		n.test = math.Float32bits(above(-split.Threshold()))
	}
	l.nodes = append(l.nodes, n)
	l.numbers = append(l.numbers, int32(first), int32(second))
}

// above returns the threshold that exactly the numbers greater than x reach.
func above(x float32) float32 {
	infinity := float32(math.Inf(1))
	if x == infinity {
		return float32(math.NaN())
	}
	return math.Nextafter32(x, infinity)
}

func (l *layout) slotOf(feature int) uint32 {
	if l.slots[feature] == 0 {
		l.columns = append(l.columns, int32(feature))
		l.slots[feature] = uint32(len(l.columns))
	}
	return l.slots[feature]
}

// addSet stores ascending codes after a word that counts what follows: a bit for each code up to the
// last or, if that would waste much, the codes themselves.
func (l *layout) addSet(codes []int32) uint32 {
	start, words := len(l.sets), 0
	if len(codes) > 0 {
		words = int(codes[len(codes)-1])/32 + 1
	}
	if words > 32+4*len(codes) {
		l.sets = append(l.sets, listed|uint32(len(codes)))
		for _, code := range codes {
			l.sets = append(l.sets, uint32(code))
		}
		return uint32(start)
	}
	l.sets = append(append(l.sets, uint32(words)), make([]uint32, words)...)
	for _, code := range codes {
		l.sets[start+1+int(code)/32] |= 1 << (code % 32)
	}
	return uint32(start)
}

// narrowNodes returns the nodes in two words each, or nil if some node needs more.
func (l *layout) narrowNodes() []uint32 {
	words := make([]uint32, 0, 2*len(l.nodes))
	for _, n := range l.nodes {
		if n.slot >= 1<<narrowSlotBits || n.jump >= 1<<(32-narrowSlotBits) {
			return nil
		}
		words = append(words, n.test, n.jump<<narrowSlotBits|n.slot)
	}
	return words
}

// wideNodes returns the nodes in four words each. Their slots count all of a row's features.
func (l *layout) wideNodes() []uint32 {
	words := make([]uint32, 0, 4*len(l.nodes))
	for _, n := range l.nodes {
		if n.slot != 0 {
			n.slot = 4*uint32(l.columns[n.slot/4-1]+1) | n.slot%4
		}
		words = append(words, n.test, 0, n.slot, n.jump)
	}
	return words
}
