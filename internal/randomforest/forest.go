// Package randomforest makes seeded random tree models, rows to go with them, and the answers of a
// plain tree walk. It shares no code with the model loader or any back end, so it can judge them.
package randomforest

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Shape describes a family of forests.
type Shape struct {
	Name     string
	Features int
	Rounds   int
	Outputs  int // 0 means 1
	Depth    int // greatest number of splits on a path

	Thresholds  int     // distinct thresholds that a numeric feature may use
	Categorical int     // how many of the features, from the first, are categorical
	Categories  int     // categories of each such feature
	Stop        float64 // chance that a node above the greatest depth is a leaf

	Lopsided     bool // every split has a leaf on one side, and most rows take the other
	VectorLeaves bool // one tree a round for all outputs
	Dart         bool // trees carry weights
}

// Shapes lists forests that between them need every path of a tuned tree walk.
func Shapes() []Shape {
	return []Shape{
		{Name: "stumps", Features: 3, Rounds: 40, Depth: 1, Thresholds: 9, Stop: 0.2},
		{Name: "full", Features: 20, Rounds: 70, Depth: 6, Thresholds: 200},
		{Name: "ragged", Features: 33, Rounds: 45, Depth: 8, Thresholds: 255, Stop: 0.2},
		{Name: "deep", Features: 12, Rounds: 12, Depth: 16, Thresholds: 256, Stop: 0.25},
		{Name: "lopsided", Features: 40, Rounds: 9, Depth: 90, Thresholds: 250, Lopsided: true},
		{Name: "wide", Features: 700, Rounds: 60, Depth: 6, Thresholds: 50, Stop: 0.05},
		{Name: "many thresholds", Features: 3, Rounds: 50, Depth: 7, Thresholds: 1500, Stop: 0.05},
		{Name: "over 65535 thresholds", Features: 1, Rounds: 20, Depth: 12, Thresholds: 1 << 22},
		{Name: "few categories", Features: 8, Rounds: 40, Depth: 6, Thresholds: 60, Categorical: 4, Categories: 7, Stop: 0.1},
		{Name: "many categories", Features: 6, Rounds: 12, Depth: 7, Thresholds: 400, Categorical: 3, Categories: 600, Stop: 0.15},
		{Name: "many classes", Features: 10, Rounds: 5, Outputs: 37, Depth: 5, Thresholds: 90, Categorical: 1, Categories: 40, Stop: 0.1},
		{Name: "dart", Features: 9, Rounds: 11, Outputs: 3, Depth: 5, Thresholds: 30, Stop: 0.1, Dart: true},
		{Name: "vector leaves", Features: 11, Rounds: 25, Outputs: 5, Depth: 7, Thresholds: 300, Categorical: 2, Categories: 70, Stop: 0.1, VectorLeaves: true, Dart: true},
	}
}

// A Forest is a random model with squared-error objective, so its margins start at [BaseScore].
type Forest struct {
	Shape
	trees []tree
}

// BaseScore is the starting margin of every output.
const BaseScore = 0.375

type tree struct {
	nodes  []node
	output int
	weight float32
}

type node struct {
	left        int // the right child follows it; 0 in a leaf
	feature     int
	threshold   float32
	categories  []int // those that go right, ascending; nil in a numeric split
	missingLeft bool
	values      []float32 // a leaf's
}

// New grows the forest that a shape and a seed determine.
func New(shape Shape, seed uint64) *Forest {
	shape.Outputs = max(shape.Outputs, 1)
	f := &Forest{Shape: shape}
	g := grower{Shape: shape, random: rand.New(rand.NewPCG(seed, 1)), open: make([]interval, shape.Features)}
	for i := range g.open {
		g.open[i].end = shape.Thresholds
	}
	perRound := shape.Outputs / shape.leafSize()
	for i := range shape.Rounds * perRound {
		g.nodes = make([]node, 1)
		g.grow(0, shape.Depth)
		t := tree{nodes: g.nodes, output: i % perRound, weight: 1}
		if shape.Dart {
			t.weight = g.random.Float32()
		}
		f.trees = append(f.trees, t)
	}
	return f
}

// Trees returns the number of trees.
func (f *Forest) Trees() int { return len(f.trees) }

func (s Shape) leafSize() int {
	if s.VectorLeaves {
		return s.Outputs
	}
	return 1
}

// threshold returns the i-th value that a numeric feature may be split at. Zero is among them.
func (s Shape) threshold(i int) float32 { return float32(i-s.Thresholds/2) * 0.1 }

// An interval holds the numbers of the thresholds that still divide the rows reaching a node.
type interval struct{ begin, end int }

type grower struct {
	Shape
	random *rand.Rand
	nodes  []node
	open   []interval // by feature
}

func (g *grower) grow(at, depth int) {
	if depth == 0 || g.random.Float64() < g.Stop {
		g.nodes[at] = g.leaf()
		return
	}
	n := node{left: len(g.nodes), feature: g.random.IntN(g.Features), missingLeft: g.random.IntN(2) == 0}
	open, depths := g.open[n.feature], [2]int{depth - 1, depth - 1}
	cut := g.cut(open)
	if g.Lopsided {
		short := g.random.IntN(2)
		depths[short] = 0
		cut = [2]int{open.begin, open.end - 1}[short]
	}
	switch {
	case n.feature < g.Categorical:
		n.categories = g.categories()
	case g.random.IntN(200) == 0:
		n.threshold = float32(math.Inf(1)) // XGBoost's way to split on missing values alone
	default:
		n.threshold = g.threshold(cut)
	}
	g.nodes[at] = n
	g.nodes = append(g.nodes, node{}, node{})
	for side, rest := range [2]interval{{open.begin, cut}, {cut + 1, open.end}} {
		g.open[n.feature] = rest
		g.grow(n.left+side, depths[side])
	}
	g.open[n.feature] = open
}

// cut picks an open threshold, or any if none is. A lone feature is cut near the middle, or its
// thresholds would run out long before the leaves.
func (g *grower) cut(open interval) int {
	size := open.end - open.begin
	if size <= 0 {
		return g.random.IntN(g.Thresholds)
	}
	if g.Features > 1 {
		return open.begin + g.random.IntN(size)
	}
	return open.begin + size/4 + g.random.IntN(size-size/2)
}

func (g *grower) categories() []int {
	size := 1 // a one-hot split
	if g.random.IntN(4) > 0 {
		size += g.random.IntN(g.Categories - 1)
	}
	chosen := g.random.Perm(g.Categories)[:size]
	slices.Sort(chosen)
	return chosen
}

// leaf draws values of many sizes, so that adding them in another order changes the sum.
func (g *grower) leaf() node {
	values := make([]float32, g.leafSize())
	for i := range values {
		values[i] = float32(math.Ldexp(float64(g.random.Int32N(1<<25)-1<<24), -22-g.random.IntN(12)))
	}
	return node{values: values}
}
