package predict_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// FuzzPredict requires any file that loads to give the margins of a plain walk, however odd its trees.
func FuzzPredict(f *testing.F) {
	for _, shape := range []randomforest.Shape{
		{Features: 2, Rounds: 2, Depth: 2, Thresholds: 9},
		{Features: 2, Rounds: 1, Depth: 3, Thresholds: 9, Categorical: 1, Categories: 5},
		{Features: 2, Rounds: 1, Outputs: 2, Depth: 1, Thresholds: 9, Dart: true},
		{Features: 2, Rounds: 2, Outputs: 2, Depth: 2, Thresholds: 9, Categorical: 2, Categories: 300, VectorLeaves: true},
	} {
		file := randomforest.New(shape, 1).JSON()
		f.Add(file)
		f.Add(must(must(model.Parse(file)).MarshalBinary()))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if m, err := model.Parse(file); err == nil && m.NumFeatures()+m.NumOutputs() < 100 && m.Booster() != model.GBLinear {
			requirePlainWalk(t, m)
		}
	})
}

// XGBoost writes none of these, but they load.
func TestOddTrees(t *testing.T) {
	leaves := []model.Node{model.Leaf(1), model.Leaf(2), model.Leaf(4)}
	categorical := func(codes ...int32) model.TreeSpec {
		return model.TreeSpec{Nodes: append([]model.Node{model.CategorySplit(0, 0, 1, 2, false)}, leaves...), Categories: [][]int32{codes}}
	}
	trees := []model.TreeSpec{
		{Nodes: leaves, Output: 1},
		{Nodes: append([]model.Node{model.Split(0, 1, 3, 1, true)}, leaves...)},
		stump(0, -inf, 1, 2), stump(0, inf, 1, 2), stump(1, nan, 1, 2), stump(1, 0, 1, 2), stump(1, float32(math.Copysign(0, -1)), 1, 2),
		categorical(), categorical(1, 1, 0), categorical(3, model.MaxCategories-1),
		{Nodes: []model.Node{model.Split(1, 2, 2, 1, false), model.VectorLeaf(0), model.VectorLeaf(0)}, Vectors: []float32{8, 16}},
	}
	for _, trees := range append(slices.Collect(slices.Chunk(trees, 1)), trees) {
		trees = slices.Repeat(trees, 20)
		requirePlainWalk(t, must(model.New(model.Spec{Features: 2, Outputs: 2, Trees: trees, RoundStarts: []int{0, 0, 3, 3, len(trees)}})))
	}
}

func requirePlainWalk(t *testing.T, m *model.Model) {
	const rows = 400
	values := probingRows(m, rows)
	var margins []float32
	var leaves []int32
	for row := range slices.Chunk(values, m.NumFeatures()) {
		for output := range m.NumOutputs() {
			margins = append(margins, m.Intercept(output))
		}
		sums := margins[len(margins)-m.NumOutputs():]
		for i := range m.NumTrees() {
			tree := m.Tree(i)
			leaf := tree.Walk(row)
			for k := range tree.Width() {
				sums[tree.Output()+k] += tree.Value(tree.Node(leaf), k)
			}
			leaves = append(leaves, int32(leaf))
		}
	}
	p := must(predict.New(m, cpu.Default(), predict.Options{Range: predict.AllRounds()}))
	for _, count := range []int{1, 20, rows} {
		some := values[:count*m.NumFeatures()]
		for _, x := range []predict.Features{predict.Dense(some, m.NumFeatures()), sparse(some, m.NumFeatures(), slices.All)} {
			require.True(t, slices.Equal(margins[:count*m.NumOutputs()], must(p.Margins(x))), "margins of %d rows", count)
			require.True(t, slices.Equal(leaves[:count*m.NumTrees()], must(p.Leaves(x))), "leaves of %d rows", count)
			require.Len(t, must(p.Predict(x)), count*p.Width(predict.Prediction))
		}
	}
}

// probingRows draws values from a model's own thresholds and categories, and from the ends of the number line.
func probingRows(m *model.Model, rows int) []float32 {
	choices := []float32{nan, inf, -inf, 0, -0.5, 1, model.MaxCategories}
	for i := range m.NumTrees() {
		tree := m.Tree(i)
		for at := range tree.NumNodes() {
			switch node := tree.Node(at); {
			case node.IsLeaf():
			case node.IsCategorical():
				for _, code := range tree.Categories(node) {
					choices = append(choices, float32(code))
				}
			default:
				choices = append(choices, node.Threshold(), math.Nextafter32(node.Threshold(), -inf))
			}
		}
	}
	random, values := rand.New(rand.NewPCG(1, 1)), make([]float32, rows*m.NumFeatures())
	for i := range values {
		values[i] = choices[random.IntN(len(choices))]
	}
	return values
}
