package model

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mixedSpec() Spec {
	return Spec{
		Features: 2, FeatureNames: []string{"size", "colour"}, Outputs: 2, BaseScore: []float32{1, 2},
		Categories: map[int]*Categories{1: TextCategories("red", "NA", "", "01234")},
		Attributes: map[string]string{"note": "kept"},
		Trees: []TreeSpec{
			{Nodes: []Node{CategorySplit(1, 0, 1, 2, false), Leaf(1), Leaf(2)}, Categories: [][]int32{{3, 0, 3}}, Output: 1},
			{Nodes: []Node{Split(0, 0.1, 1, 2, true), VectorLeaf(1), VectorLeaf(0)}, Vectors: []float32{1, 2, 3, 4}},
		},
		RoundStarts: []int{0, 1, 2}, TreeWeights: []float32{2, 0.5},
	}
}

func mustNew(t *testing.T, spec Spec) *Model {
	m, err := New(spec)
	require.NoError(t, err)
	return m
}

func TestLeavesHoldTheirTreesWeight(t *testing.T) {
	margins := make([]float32, 2)
	addMargins(mustNew(t, mixedSpec()), []float32{0, 3}, margins)
	assert.Equal(t, []float32{3 * 0.5, 2*2 + 4*0.5}, margins)
}

func TestCategoricalSplitsSendListedCodesRight(t *testing.T) {
	tree := mustNew(t, mixedSpec()).Tree(0)
	assert.Equal(t, []int32{0, 3}, tree.Categories(tree.Node(0)))
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for leaf, cells := range map[int][]float32{1: {1, 4, -0.5, -3, MaxCategories, inf}, 2: {0, 0.9, 3, 3.5, nan}} {
		for _, cell := range cells {
			assert.Equal(t, leaf, tree.Walk([]float32{0, cell}), cell)
		}
	}
}

func TestAModelSharesNothingWithItsCallers(t *testing.T) {
	spec := mixedSpec()
	m := mustNew(t, spec)
	assert.Equal(t, mixedSpec(), spec)

	spec.FeatureNames[0], spec.BaseScore[0], spec.RoundStarts[1], spec.Attributes["note"] = "x", 9, 9, "x"
	spec.Trees[0].Nodes[1], spec.Trees[0].Categories[0][0], spec.Trees[1].Vectors[0] = Leaf(9), 9, 9
	m.FeatureNames()[0], m.Attributes()["note"], m.Categories(1).Names()[0] = "x", "x", "x"
	m.Tree(0).Categories(m.Tree(0).Node(0))[0], m.Summary().BaseScore[0] = 9, 9
	assert.Equal(t, mustNew(t, mixedSpec()), m)
}

func TestNewChecksWhatNoFileCanHold(t *testing.T) {
	for words, spec := range map[string]Spec{
		"0 features":            {},
		"-1 outputs":            {Features: 1, Outputs: -1},
		"categories for others": {Features: 1, Categories: map[int]*Categories{1: nil}},
		"no nodes":              {Features: 1, Trees: []TreeSpec{{}}},
		"needs 2 weights":       {Features: 1, Linear: []float32{1}},
		"weight 1 is +Inf":      {Features: 1, Linear: []float32{1, float32(math.Inf(1))}},
		"both":                  {Features: 1, Linear: []float32{1, 1}, Trees: []TreeSpec{chain(1)}},
	} {
		_, err := New(spec)
		require.ErrorIs(t, err, ErrDamaged)
		assert.ErrorContains(t, err, words)
	}
}

// code returns -1 for a name that is not found.
func code(c *Categories, name string) int {
	if code, ok := c.Code(name); ok {
		return code
	}
	return -1
}

func TestTextCategoriesMatchExactly(t *testing.T) {
	c := TextCategories("red", "NA", "", "01234")
	for name, want := range map[string]int{"NA": 1, "": 2, "01234": 3, "1234": -1, "Red": -1, "0": -1} {
		assert.Equal(t, want, code(c, name), name)
	}
	assert.Equal(t, -1, code(c, " red"))
}

func TestNumericCategoriesMatchByValue(t *testing.T) {
	c := IntegerCategories(30, 2, 0, 1<<53, 1<<53+1)
	for name, want := range map[string]int{
		"2": 1, "2.0": 1, "+02": 1, "3e1": 0, "-0.0": 2, "-0e0": 2, "9007199254740993.0": 4,
		"9.007199254740993e15": -1, "1": -1, "2.5": -1, "": -1, "NaN": -1, "two": -1,
	} {
		assert.Equal(t, want, code(c, name), name)
	}
	assert.Equal(t, 1, code(c, " 2 "))
	floats := parse(t, edit(t, stump, `"tree_info"`, `"cats":{"enc":[{},{"values":[2E0,1E-1],"type":7}]},"tree_info"`))
	assert.Equal(t, []int{0, 1}, []int{code(floats.Categories(1), "2"), code(floats.Categories(1), "0.10000000149")})
	assertRoundTrip(t, floats)
}

func TestNamesThatAnOldReleaseGarbledAreNotTrusted(t *testing.T) {
	// "a", "é1", "23" with offsets in characters, which reads as the valid text "a", "é", "12".
	const list = `"cats":{"enc":[{},{"offsets":[0,1,3,5],"values":[97,-61,-87,49,50]}]},"tree_info"`
	old := parse(t, edit(t, stump, `"tree_info"`, list, "[3,4,2]", "[3,2,0]")).Categories(1)
	assert.True(t, old.Damaged())
	assert.Equal(t, []int{0, -1, -1}, []int{code(old, "a"), code(old, "é"), code(old, "12")})

	current := parse(t, edit(t, stump, `"tree_info"`, list)).Categories(1)
	assert.False(t, current.Damaged())
	assert.Equal(t, 2, code(current, "12"))
}

func TestFeatureIndex(t *testing.T) {
	for _, c := range []struct {
		names []string
		want  map[string]int // −1 for a name that is no feature
	}{
		{nil, map[string]int{"f0": 0, "f2": 2, "f3": -1, "f01": -1, "f+1": -1, "f-1": -1, "f": -1, "1": -1, "F1": -1, "f1x": -1}},
		{[]string{"f2", "", "c"}, map[string]int{"f2": 0, "": 1, "c": 2, "f1": -1}},
	} {
		m, err := New(Spec{Features: 3, FeatureNames: c.names})
		require.NoError(t, err)
		for name, want := range c.want {
			feature, ok := m.FeatureIndex(name)
			assert.True(t, ok && feature == want || !ok && want < 0, name)
		}
	}
}
