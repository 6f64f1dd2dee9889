package randomforest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// JSON returns the forest as a model file of XGBoost 3.4.
func (f *Forest) JSON() []byte {
	var trees []string
	var outputs, rounds []int
	var weights []float32
	for i, t := range f.trees {
		trees = append(trees, f.treeJSON(i, t))
		outputs = append(outputs, t.output)
		weights = append(weights, t.weight)
	}
	for round := range f.Rounds + 1 {
		rounds = append(rounds, round*f.Outputs/f.leafSize())
	}
	dart := ""
	if f.Dart {
		dart = `,"weight_drop":` + floats(weights)
	}
	types := slices.Repeat([]string{`"float"`}, f.Features)
	copy(types, slices.Repeat([]string{`"c"`}, f.Categorical))
	return fmt.Appendf(nil, `{"learner":{"attributes":{},"feature_names":[],"feature_types":[%s],`+
		`"gradient_booster":{"model":{"gbtree_model_param":{"num_parallel_tree":"1","num_trees":"%d"},`+
		`"iteration_indptr":%s,"tree_info":%s,"trees":[%s]%s},"name":"gbtree"},`+
		`"learner_model_param":{"base_score":"[%g]","boost_from_average":"0","num_class":"0",`+
		`"num_feature":"%d","num_target":"%d"},`+
		`"objective":{"name":"reg:squarederror","reg_loss_param":{"scale_pos_weight":"1"}}},"version":[3,4,2]}`,
		strings.Join(types, ","), len(trees), ints(rounds), ints(outputs), strings.Join(trees, ","), dart,
		BaseScore, f.Features, f.Outputs)
}

func (f *Forest) treeJSON(id int, t tree) string {
	size := len(t.nodes)
	left, right := slices.Repeat([]int{-1}, size), slices.Repeat([]int{-1}, size)
	feature, missingLeft, splitType := make([]int, size), make([]int, size), make([]int, size)
	condition := make([]float32, size)
	var categories, categoryNodes, segments, sizes []int
	var vectors []float32
	for i, n := range t.nodes {
		switch {
		case n.left != 0:
			left[i], right[i], feature[i], condition[i] = n.left, n.left+1, n.feature, n.threshold
		case f.VectorLeaves:
			right[i] = len(vectors) / f.Outputs
			vectors = append(vectors, n.values...)
		default:
			condition[i] = n.values[0]
		}
		if n.missingLeft {
			missingLeft[i] = 1
		}
		if n.categories != nil {
			splitType[i] = 1
			categoryNodes, segments = append(categoryNodes, i), append(segments, len(categories))
			categories, sizes = append(categories, n.categories...), append(sizes, len(n.categories))
		}
	}
	leafWeights := ""
	if f.VectorLeaves {
		leafWeights = `"leaf_weights":` + floats(vectors) + ","
	}
	return fmt.Sprintf(`{"categories":%s,"categories_nodes":%s,"categories_segments":%s,"categories_sizes":%s,`+
		`"default_left":%s,"id":%d,%s"left_children":%s,"right_children":%s,`+
		`"split_conditions":%s,"split_indices":%s,"split_type":%s,`+
		`"tree_param":{"num_deleted":"0","num_feature":"%d","num_nodes":"%d","size_leaf_vector":"%d"}}`,
		ints(categories), ints(categoryNodes), ints(segments), ints(sizes),
		ints(missingLeft), id, leafWeights, ints(left), ints(right),
		floats(condition), ints(feature), ints(splitType), f.Features, size, f.leafSize())
}

func ints(values []int) string { return list(values, strconv.Itoa) }

func floats(values []float32) string {
	return list(values, func(v float32) string {
		if math.IsInf(float64(v), 1) {
			return "Infinity"
		}
		return strconv.FormatFloat(float64(v), 'E', -1, 32)
	})
}

func list[T any](values []T, format func(T) string) string {
	items := make([]string, len(values))
	for i, v := range values {
		items[i] = format(v)
	}
	return "[" + strings.Join(items, ",") + "]"
}
