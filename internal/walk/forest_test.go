package walk

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/model"
)

func descending(m *model.Model) *Forest {
	f := New(m, simd.Portable)
	f.cost.levels = 0
	return f
}

func sifting(m *model.Model, isa simd.ISA) *Forest {
	f := New(m, isa)
	f.cost.levels = infinity
	return f
}

// eachMethod runs a test on forests that are forced to descend, and to sift with each instruction set
// and each way of ranking.
func eachMethod(t *testing.T, m *model.Model, test func(*testing.T, *Forest)) {
	t.Run("descent", func(t *testing.T) { test(t, descending(m)) })
	for _, isa := range simd.Available() {
		for name, p := range map[string]*prices{"search": {compare: 1}, "compare": {compare: 1, search: 2}} {
			t.Run(isa.String()+"/"+name, func(t *testing.T) {
				f := sifting(m, isa)
				f.cost.prices = p
				require.NotNil(t, f.sieve())
				test(t, f)
			})
		}
	}
}

func grow(t testing.TB, shape randomforest.Shape) (*randomforest.Forest, *model.Model) {
	random := randomforest.New(shape, 1)
	m, err := model.Parse(random.JSON())
	require.NoError(t, err)
	return random, m
}

func start(size int) []float32 { return slices.Repeat([]float32{randomforest.BaseScore}, size) }

// sparse leaves out most missing values, and lists the features backwards.
func sparse(values []float32, columns int) Sparse {
	s := Sparse{Offsets: []int32{0}}
	for row := range slices.Chunk(values, columns) {
		for feature, value := range slices.Backward(row) {
			if !math.IsNaN(float64(value)) || len(s.Values)%7 == 0 {
				s.Features, s.Values = append(s.Features, int32(feature)), append(s.Values, value)
			}
		}
		s.Offsets = append(s.Offsets, int32(len(s.Values)))
	}
	return s
}

func requireBits(t *testing.T, want, got []float32, context ...any) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		if math.Float32bits(want[i]) != math.Float32bits(got[i]) {
			require.Fail(t, fmt.Sprintf("value %d is %v, want %v", i, got[i], want[i]), context...)
		}
	}
}

func TestShapesAndRanges(t *testing.T) {
	for _, shape := range randomforest.Shapes() {
		t.Run(shape.Name, func(t *testing.T) {
			if testing.Short() && shape.Depth > 8 {
				t.Skip("slow under an emulator")
			}
			random, m := grow(t, shape)
			values, trees := random.Rows(BlockRows, 0.1, 1), random.Trees()
			eachMethod(t, m, func(t *testing.T, f *Forest) {
				for _, r := range [][2]int{{0, trees}, {1, 2}, {3, trees - 1}} {
					margins := start(BlockRows * random.Outputs)
					f.Add(margins, values, r[0], r[1])
					requireBits(t, random.Margins(values, r[0], r[1]), margins, "trees %v", r)

					margins = start(BlockRows * random.Outputs)
					f.AddSparse(margins, sparse(values, shape.Features), r[0], r[1])
					requireBits(t, random.Margins(values, r[0], r[1]), margins, "sparse, trees %v", r)

					leaves := slices.Repeat([]int32{-1}, BlockRows*(r[1]-r[0]))
					f.Leaves(leaves, values, r[0], r[1])
					require.Equal(t, random.Leaves(values, r[0], r[1]), leaves, "trees %v", r)
				}
			})
		})
	}
}

func TestEveryNumberOfRows(t *testing.T) {
	random, m := grow(t, randomforest.Shape{
		Features: 5, Rounds: 5, Outputs: 2, Depth: 5, Thresholds: 40, Categorical: 1, Categories: 9,
	})
	values := random.Rows(BlockRows, 0.1, 1)
	want := random.Margins(values, 0, random.Trees())
	eachMethod(t, m, func(t *testing.T, f *Forest) {
		for rows := BlockRows; rows > 0; rows-- {
			margins, skipped := start(2*rows+1), BlockRows-rows
			f.Add(margins[:2*rows], values[5*skipped:], 0, random.Trees())
			requireBits(t, append(want[2*skipped:], randomforest.BaseScore), margins, "%d rows", rows)
		}
	})
}

func TestLargeModelsDescendTreeByTree(t *testing.T) {
	for _, shape := range []randomforest.Shape{
		{Features: 7, Rounds: 35, Outputs: 2, Depth: 9, Thresholds: 200},
		{Features: 7, Rounds: 70, Outputs: 2, Depth: 9, Thresholds: 200, Categorical: 2, Categories: 9, VectorLeaves: true},
	} {
		random, m := grow(t, shape)
		f := descending(m)
		require.Greater(t, len(f.descent().nodes), cachedNodes)
		for _, rows := range []int{abreast, abreast + 1, 100, BlockRows} {
			values, margins := random.Rows(rows, 0.1, 1), start(2*rows)
			f.Add(margins, values, 2, random.Trees())
			requireBits(t, random.Margins(values, 2, random.Trees()), margins, "%d rows", rows)
		}
	}
}

// staircase returns a tree on one feature in which the value i, and no other integer, reaches a leaf of i+1.
func staircase(t *testing.T, leaves int) *model.Model {
	nodes := make([]model.Node, 1, 2*leaves)
	var grow func(at, start, end int)
	grow = func(at, start, end int) {
		if end-start == 1 {
			nodes[at] = model.Leaf(float32(end))
			return
		}
		middle, left := (start+end)/2, len(nodes)
		nodes = nodes[:left+2]
		nodes[at] = model.Split(0, float32(middle), left+1, left, true)
		grow(left+1, start, middle)
		grow(left, middle, end)
	}
	grow(0, 0, leaves)
	return oneTree(t, model.TreeSpec{Nodes: nodes})
}

func oneTree(t *testing.T, tree model.TreeSpec) *model.Model {
	m, err := model.New(model.Spec{Features: 1, Trees: []model.TreeSpec{tree}})
	require.NoError(t, err)
	return m
}

func requireStaircase(t *testing.T, f *Forest, leaves int) {
	for first := 0; first < leaves; first += BlockRows {
		var values, want []float32
		for i := first; i < min(first+BlockRows, leaves); i++ {
			values, want = append(values, float32(i)), append(want, float32(i+1))
		}
		margins := make([]float32, len(values))
		f.Add(margins, values, 0, 1)
		requireBits(t, want, margins)
	}
}

// These sizes lie on both sides of every size of table, window and search.
func TestEveryLeafIsReached(t *testing.T) {
	for _, edge := range []int{2, 8, 17, 32, 64, 128, 256, 17 * 17, 510, 764, 17 * 17 * 17} {
		for leaves := edge - 1; leaves <= edge+1; leaves++ {
			t.Run(fmt.Sprint(leaves), func(t *testing.T) {
				eachMethod(t, staircase(t, leaves), func(t *testing.T, f *Forest) { requireStaircase(t, f, leaves) })
			})
		}
	}
}

func TestTooManyThresholdsDescend(t *testing.T) {
	f := sifting(staircase(t, maxPlanes/2+1), simd.Best())
	requireStaircase(t, f, maxPlanes/2+1)
	assert.Nil(t, f.sieve())
}

func TestHugeCodesInManyFeaturesDescend(t *testing.T) {
	const features = 100
	spec := model.Spec{Features: features}
	for feature := range features {
		nodes := []model.Node{model.CategorySplit(feature, 0, 1, 2, true), model.Leaf(0), model.Leaf(1)}
		spec.Trees = append(spec.Trees, model.TreeSpec{Nodes: nodes, Categories: [][]int32{{model.MaxCategories - 1}}})
	}
	m, err := model.New(spec)
	require.NoError(t, err)
	f, margins := sifting(m, simd.Best()), make([]float32, 1)
	f.Add(margins, slices.Repeat([]float32{model.MaxCategories - 1, 7}, features/2), 0, features)
	assert.Equal(t, []float32{features / 2}, margins)
	assert.Nil(t, f.sieve())
}

func TestExtremeSplits(t *testing.T) {
	const tiny = math.SmallestNonzeroFloat32
	values := []float32{
		-infinity, -math.MaxFloat32, -1, -0.5, -tiny, negativeZero, 0, tiny, 1, 127, 128, 255, 255.5, 256, 257, 5000,
		1<<24 - 1, 1 << 24, math.MaxFloat32, infinity,
	}
	sets := [][]int32{{}, {0}, {127, 128}, {255}, {256}, {0, 1, 255, 256}, {1<<24 - 1}, {1, 257, 5000, 1<<24 - 1}}
	var splits []model.Node
	for _, defaultLeft := range []bool{false, true} {
		for _, threshold := range values {
			splits = append(splits, model.Split(0, threshold, 1, 2, defaultLeft))
		}
		for set := range sets {
			splits = append(splits, model.CategorySplit(0, set, 1, 2, defaultLeft))
		}
	}
	values = append(values, nan, -nan)
	for _, split := range splits {
		m := oneTree(t, model.TreeSpec{Nodes: []model.Node{split, model.Leaf(1), model.Leaf(2)}, Categories: sets})
		want := make([]int32, len(values))
		for i := range values {
			want[i] = int32(m.Tree(0).Walk(values[i:]))
		}
		eachMethod(t, m, func(t *testing.T, f *Forest) {
			leaves := make([]int32, len(values))
			f.Leaves(leaves, values, 0, 1)
			assert.Equal(t, want, leaves, "%+v", split)
		})
	}
}

func TestPreparedRowsRoundByRound(t *testing.T) {
	random, m := grow(t, randomforest.Shape{Features: 6, Rounds: 12, Outputs: 3, Depth: 4, Thresholds: 30})
	values, others := random.Rows(100, 0.1, 1), random.Rows(100, 0.1, 2)
	eachMethod(t, m, func(t *testing.T, f *Forest) {
		rows, margins := f.Prepare(values), start(300)
		defer rows.Release()
		for end := 3; end <= random.Trees(); end += 3 {
			f.Add(start(300), others, 0, end)
			rows.Add(margins, end-3, end)
			requireBits(t, random.Margins(values, 0, end), margins)
		}
	})
}

func TestGoroutinesShareAForest(t *testing.T) {
	random, m := grow(t, randomforest.Shape{Features: 6, Rounds: 30, Depth: 5, Thresholds: 30})
	f := New(m, simd.Best())
	var all sync.WaitGroup
	for i := range 64 {
		all.Go(func() {
			values, margins := random.Rows(1+8*i, 0.1, uint64(i)), start(1+8*i)
			f.Add(margins, values, 0, random.Trees())
			assert.Equal(t, random.Margins(values, 0, random.Trees()), margins)
		})
	}
	all.Wait()
}

func TestTheFasterMethodIsChosen(t *testing.T) {
	_, m := grow(t, randomforest.Shape{Features: 10, Rounds: 100, Depth: 6, Thresholds: 100})
	for _, isa := range simd.Available() {
		f := New(m, isa)
		f.sieve = func() *sieve { panic("one row needs no sieve") }
		assert.False(t, f.sifts(task{1, 100, dense}), isa)
		assert.True(t, New(m, isa).sifts(task{BlockRows, 100, dense}), isa)
	}
}

func TestOneRowAllocatesNothing(t *testing.T) {
	random, m := grow(t, randomforest.Shape{Features: 6, Rounds: 30, Depth: 5, Thresholds: 30, Categorical: 1, Categories: 9})
	f, row, margins := New(m, simd.Best()), random.Rows(1, 0, 1), start(1)
	assert.Zero(t, testing.AllocsPerRun(10, func() { f.Add(margins, row, 0, random.Trees()) }))
}
