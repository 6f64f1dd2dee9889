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
	byColumn []*feature // nil for a column that no tree reads
	trees    []sieveTree
	planes   int // that a block needs
	toggles  int // thresholds in all sets
}

type sieveTree struct {
	// sets makes the planes of the splits by category. For each it lists where the plane goes, a
	// count, and the places of that many thresholds; a row that passes an odd number goes right.
	sets    []place
	steps   []step // parents first
	windows []window
	output  int
}

type window struct {
	first   int       // the leaf that a count of 0 stands for
	numbers []int32   // by count: the model's number for the leaf
	values  []float32 // by output, then by count; with room to read windowSize from any start
}

// maxPlanes keeps the memory that each thread needs within 16 MB.
const maxPlanes = 1 << 18

// newSieve returns nil if the model needs more than maxPlanes.
func newSieve(m *model.Model) *sieve {
	leaves, values := 0, windowSize
	for i := range m.NumTrees() {
		t := m.Tree(i)
		leaves = max(leaves, t.NumLeaves())
		values += (t.NumLeaves() + 2*(t.NumLeaves()/windowStride)) * t.Width()
	}
	b := sieveBuilder{thresholds: newThresholds(1 + leaves), values: make([]float32, 0, values)}
	s := &sieve{trees: make([]sieveTree, m.NumTrees())}
	for i := range s.trees {
		s.trees[i] = b.tree(m.Tree(i))
		if s.planes = b.thresholds.planes() + compareUnroll; s.planes > maxPlanes {
			return nil
		}
	}
	var moved []place
	s.features, moved = b.thresholds.arrange()
	for i := range s.trees {
		s.trees[i].move(moved)
		s.toggles += len(s.trees[i].sets)
	}
	s.byColumn = make([]*feature, m.NumFeatures())
	for i, f := range s.features {
		s.byColumn[f.column] = &s.features[i]
	}
	return s
}

// move replaces the provisional places of thresholds.
func (t *sieveTree) move(moved []place) {
	for i := range t.steps {
		s := &t.steps[i]
		s.right, s.missing = moved[s.right/planeBytes], moved[s.missing/planeBytes]
	}
	for sets := t.sets; len(sets) > 0; sets = sets[2+sets[1]:] {
		for i, at := range sets[2:][:sets[1]] {
			sets[2+i] = moved[at/planeBytes]
		}
	}
}

type sieveBuilder struct {
	thresholds *thresholds
	values     []float32 // all windows' tables

	// Of the current tree:
	leaves []int32 // from left to right
	spans  []span  // by node
	queue  []int
	sets   []place
}

// A span is the leaves below a node.
type span struct{ start, end int }

func (b *sieveBuilder) tree(t *model.Tree) sieveTree {
	b.leaves, b.sets, b.queue = b.leaves[:0], b.sets[:0], append(b.queue[:0], 0)
	b.spans = append(b.spans[:0], make([]span, t.NumNodes())...)
	b.countLeaves(t, 0)

	// Level by level, so that a step seldom waits for the one before it.
	steps := make([]step, 0, len(b.leaves)-1)
	for i := 0; i < len(b.queue); i++ {
		if n := t.Node(b.queue[i]); !n.IsLeaf() {
			steps = append(steps, b.step(t, n))
			b.queue = append(b.queue, n.Left(), n.Right())
		}
	}
	return sieveTree{sets: append([]place(nil), b.sets...), steps: steps, windows: b.windows(t), output: t.Output()}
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

func (b *sieveBuilder) step(t *model.Tree, n model.Node) step {
	left, right := b.spans[n.Left()], b.spans[n.Right()]
	s := step{start: bound(left.start), middle: bound(right.start)}
	if right.end < len(b.leaves) {
		s.end = bound(right.end)
	}
	if !n.DefaultLeft() {
		s.missing = b.thresholds.missing(n.Feature())
	}
	if n.IsCategorical() {
		s.right = s.middle // which is free until this step
		b.appendSet(s.right, n.Feature(), t.Categories(n))
	} else {
		s.right = b.thresholds.atLeast(n.Feature(), n.Threshold())
	}
	return s
}

// setUnroll divides the count of every set's thresholds.
const setUnroll = 4

// appendSet turns each run of consecutive codes into a threshold where it starts and one after its end.
func (b *sieveBuilder) appendSet(at place, feature int, codes []int32) {
	b.sets = append(b.sets, at, 0)
	start := len(b.sets)
	for i, code := range codes {
		if i == 0 || codes[i-1] != code-1 {
			b.sets = append(b.sets, b.thresholds.atLeast(feature, float32(code)))
		}
		if i == len(codes)-1 || codes[i+1] != code+1 {
			b.sets = append(b.sets, b.thresholds.atLeast(feature, float32(code+1)))
		}
	}
	for (len(b.sets)-start)%setUnroll != 0 {
		b.sets = append(b.sets, noRows)
	}
	b.sets[start-1] = place(len(b.sets) - start)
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
