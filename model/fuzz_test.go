package model

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzParse requires a known kind of error, or a model that can be walked, described and written back.
func FuzzParse(f *testing.F) {
	categorical := edit(f, stump, `"split_type":[0`, `"split_type":[1`, `"categories":[]`, `"categories":[2,0]`,
		`"categories_nodes":[]`, `"categories_nodes":[0]`, `"categories_segments":[]`, `"categories_segments":[0]`,
		`"categories_sizes":[]`, `"categories_sizes":[2]`, `"feature_types":[]`, `"feature_types":["c","c"]`,
		`"tree_info"`, `"cats":{"enc":[{"type":12,"values":[7,-1]},{"offsets":[0,1,3],"values":[97,-61,-87]}]},"tree_info"`)
	twoTargets := string(edit(f, stump, `"num_target":"1"`, `"num_target":"2"`, `"size_leaf_vector":"1"`, `"size_leaf_vector":"2"`))
	for _, seed := range [][]byte{
		[]byte(stump), categorical,
		edit(f, twoTargets, `"id":0`, `"base_weights":[1,2,3,4,5,6]`, `"iteration_indptr":[0,1]`, `"weight_drop":[5E-1]`),
		edit(f, twoTargets, `"id":0`, `"leaf_weights":[1,2,3,4]`, "[2,-1,-1]", "[2,1,0]", "binary:logistic", "reg:expectileerror"),
		edit(f, stump, `"attributes":{}`, `"attributes":{"best_iteration":"0","scikit_learn":"{\"num_parallel_tree\": 1}"}`),
		stored(f, "v1_0_gblinear/model.json"),
	} {
		compact, err := parse(f, seed).MarshalBinary()
		require.NoError(f, err)
		for _, file := range [][]byte{seed, compact, plainUBJSON(values(f, seed), true), plainUBJSON(values(f, seed), false)} {
			f.Add(file)
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := Parse(file)
		if err != nil {
			kinds := []error{ErrFormat, ErrDamaged, ErrUnsupported, ErrLimit}
			require.True(t, slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }), err)
			return
		}
		compact, err := m.MarshalBinary()
		require.NoError(t, err)
		again := parse(t, compact)
		require.Equal(t, m.Summary().String(), again.Summary().String())
		if m.NumFeatures() > 1000 {
			return
		}
		for _, value := range []float32{-1, 0, 2} {
			row := slices.Repeat([]float32{value}, m.NumFeatures())
			margins, same := make([]float32, m.NumOutputs()), make([]float32, m.NumOutputs())
			addMargins(m, row, margins)
			addMargins(again, row, same)
			require.True(t, slices.Equal(bits(margins), bits(same)))
		}
		for output := range m.NumOutputs() {
			require.True(t, finite(m.Intercept(output)))
		}
	})
}

func bits(values []float32) (words []uint32) {
	for _, value := range values {
		words = append(words, math.Float32bits(value))
	}
	return words
}
