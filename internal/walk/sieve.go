package walk

import "github.com/xgeval/xgeval/model"

// A place is the byte offset of a plane among those of a block. They are, in order: the empty set,
// the bounds of the tree being sifted, and the planes of each feature.
//
// With a tree's leaves counted from left to right, bound i holds the rows that end in leaf i or
// later. So bound 0 holds every row, and a row's leaf is the number of further bounds that hold it.
type place = uint32

const (
	noRows place = iota * planeBytes
	everyRow
)

func bound(i int) place { return everyRow + place(i)*planeBytes }

// A step is a split. Its leaves lie from one bound up to another, and it finds the bound between its
// two sides: middle = end ∪ (start ∩ (right ∪ missing)).
type step struct {
	start, middle, end place
	right              place // the rows whose value goes right
	missing            place // the rows without a value if they go right, else noRows
}

// A byte counts up to 255 bounds, so a larger tree is read through several windows. Each looks up
// its count in a table, where the rows before and after the window find a zero.
const (
	windowSize   = 256
	windowStride = windowSize - 2
)

// sieve holds all trees for sifting.
type sieve struct {
	features []feature
	byColumn []int32 // 1 + the index in features, or 0 for a column that no tree reads
	trees    []sieveTree

	planes, slots int // that a block needs
	sets, pages   int // in all trees
}

type sieveTree struct {
	sets    []set
	pages   []page
	steps   []step // parents first
	windows []window
	output  int
}

type window struct {
	first   int       // the leaf that a count of 0 stands for
	numbers []int32   // by count: the model's number for the leaf
	values  []float32 // by output, then by count; with room to read windowSize from any start
}

// maxPlanes keeps the planes and slots that each thread needs within 16 MB.
const maxPlanes = 1 << 18

// newSieve returns nil if the model needs more memory than maxPlanes.
func newSieve(m *model.Model) *sieve {
	leaves, values := 0, windowSize
	for i := range m.NumTrees() {
		t := m.Tree(i)
		leaves = max(leaves, t.NumLeaves())
		values += (t.NumLeaves() + 2*(t.NumLeaves()/windowStride)) * t.Width()
	}
	b := sieveBuilder{thresholds: newThresholds(1 + leaves), codes: newCodes(), values: make([]float32, 0, values)}
	s := &sieve{trees: make([]sieveTree, m.NumTrees())}
	for i := range s.trees {
		s.trees[i] = b.tree(m.Tree(i))
		if s.planes = b.thresholds.planes() + compareUnroll; s.planes+b.codes.bytes/planeBytes > maxPlanes {
			return nil
		}
	}
	var moved []place
	s.features, moved = b.thresholds.arrange()
	for i := range s.trees {
		s.trees[i].move(moved)
		s.sets, s.pages = s.sets+len(s.trees[i].sets), s.pages+len(s.trees[i].pages)
	}
	s.slots = b.codes.slots
	s.byColumn = make([]int32, m.NumFeatures())
	for i, f := range s.features {
		s.features[i].coded = b.codes.features[f.column]
		s.byColumn[f.column] = int32(1 + i)
	}
	return s
}

// move replaces the provisional places of thresholds.
func (t *sieveTree) move(moved []place) {
	for i := range t.steps {
		s := &t.steps[i]
		s.right, s.missing = moved[s.right/planeBytes], moved[s.missing/planeBytes]
	}
}

type sieveBuilder struct {
	thresholds *thresholds
	codes      *codes
	values     []float32 // all windows' tables

	// Of the current tree:
	leaves []int32 // from left to right
	spans  []span  // by node
	queue  []int
}

// A span is the leaves below a node.
type span struct{ start, end int }

func (b *sieveBuilder) tree(t *model.Tree) sieveTree {
	b.leaves, b.queue = b.leaves[:0], append(b.queue[:0], 0)
	b.spans = append(b.spans[:0], make([]span, t.NumNodes())...)
	b.countLeaves(t, 0)

	// Level by level, so that a step seldom waits for the one before it.
	s := sieveTree{steps: make([]step, 0, len(b.leaves)-1), windows: b.windows(t), output: t.Output()}
	for i := 0; i < len(b.queue); i++ {
		if n := t.Node(b.queue[i]); !n.IsLeaf() {
			b.appendStep(&s, t, n)
			b.queue = append(b.queue, n.Left(), n.Right())
		}
	}
	return s
}

func (b *sieveBuilder) countLeaves(t *model.Tree, at int) {
	start := len(b.leaves)
	if n := t.Node(at); n.IsLeaf() {
		b.leaves = append(b.leaves, int32(at))
	} else {
		b.countLeaves(t, n.Left())
		b.countLeaves(t, n.Right())
	}
	b.spans[at] = span{start, len(b.leaves)}
}

func (b *sieveBuilder) appendStep(to *sieveTree, t *model.Tree, n model.Node) {
	left, right := b.spans[n.Left()], b.spans[n.Right()]
	s := step{start: bound(left.start), middle: bound(right.start)}
	if right.end < len(b.leaves) {
		s.end = bound(right.end)
	}
	if !n.DefaultLeft() {
		s.missing = b.thresholds.missing(n.Feature())
	}
	if n.IsCategorical() {
		s.right = s.middle                // which is free until this step
		b.thresholds.missing(n.Feature()) // lists the feature
		b.codes.appendSet(to, s.right, n.Feature(), t.Categories(n))
	} else {
		s.right = b.thresholds.atLeast(n.Feature(), n.Threshold())
	}
	to.steps = append(to.steps, s)
}

func (b *sieveBuilder) windows(t *model.Tree) []window {
	var windows []window
	for first, more := 0, true; more; first += windowStride {
		more = first+windowSize < len(b.leaves)
		w := window{first: first, numbers: append([]int32(nil), b.leaves[first:min(first+windowSize, len(b.leaves))]...)}
		start := len(b.values)
		for k := range t.Width() {
			for count, leaf := range b.leaves[first:][:len(w.numbers)] {
				value := t.Value(t.Node(int(leaf)), k)
				if first > 0 && count == 0 || more && count == windowSize-1 {
					w.numbers[count], value = 0, negativeZero // the one value that changes no sum
				}
				b.values = append(b.values, value)
			}
		}
		w.values = b.values[start:]
		windows = append(windows, w)
	}
	return windows
}
