package model

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// MarshalBinary returns the model as UBJSON from which [Parse] makes an equal model. It leaves out
// the training statistics, which XGBoost needs to load a file. The error is always nil.
func (m *Model) MarshalBinary() ([]byte, error) {
	size := 1024 + 4*len(m.linear)
	for _, t := range m.trees {
		size += 384 + 18*len(t.nodes) + 4*len(t.vectors)
	}
	w := &ubjWriter{make([]byte, 0, size)}
	w.object(func() {
		w.key("learner").object(func() { m.writeLearner(w) })
		w.key("version").words('l', len(m.version), func(i int) uint32 { return uint32(m.version[i]) })
	})
	return w.out, nil
}

func (m *Model) writeLearner(w *ubjWriter) {
	w.key("attributes").texts(m.attributes)
	w.key("feature_names").array(len(m.names), func(i int) { w.text(m.names[i]) })
	w.key("feature_types").array(m.described(), func(i int) {
		if m.categorical[i] {
			w.text("c")
		} else {
			w.text("q")
		}
	})
	w.key("gradient_booster").object(func() {
		w.key("name").text(string(m.booster))
		w.key("model").object(func() { m.writeBody(w) })
	})
	scores := make([]string, len(m.baseScore))
	for i, score := range m.baseScore {
		scores[i] = formatFloat32(score)
	}
	sizes := map[string]string{
		"base_score":  "[" + strings.Join(scores, ",") + "]",
		"num_feature": strconv.Itoa(m.count),
		"num_target":  strconv.Itoa(m.outputs),
	}
	if m.objective.link == noLink {
		sizes["boost_from_average"] = "1" // keeps the link off if it was off for want of trees
	}
	w.key("learner_model_param").texts(sizes)
	w.key("objective").object(func() {
		w.key("name").text(m.objective.Name)
		w.key("param").texts(m.params)
	})
}

// described returns the length of the arrays that declare categories: one element per feature, or none.
func (m *Model) described() int {
	if len(m.categories) == 0 {
		return 0
	}
	return m.count
}

func (m *Model) writeBody(w *ubjWriter) {
	w.key("cats").object(func() {
		w.key("enc").array(m.described(), func(i int) { w.object(func() { m.categories[i].write(w) }) })
	})
	if m.booster == GBLinear {
		w.key("weights").floats(m.linear)
		return
	}
	w.key("iteration_indptr").words('l', len(m.roundStarts), func(i int) uint32 { return uint32(m.roundStarts[i]) })
	w.key("tree_info").words('l', len(m.trees), func(i int) uint32 { return uint32(m.trees[i].output) })
	w.key("trees").array(len(m.trees), func(i int) { w.object(func() { m.trees[i].write(w) }) })
	if m.booster == Dart {
		w.key("weight_drop").floats(slices.Repeat([]float32{1}, len(m.trees))) // the leaves hold the weights
	}
}

func (c *Categories) write(w *ubjWriter) {
	switch {
	case c == nil:
	case c.kind == textNames:
		joined, ends := strings.Join(c.names, ""), []int32{0}
		for _, name := range c.names {
			ends = append(ends, ends[len(ends)-1]+int32(len(name)))
		}
		w.key("offsets").ints(ends)
		w.key("values").bytes(len(joined), func(i int) byte { return joined[i] })
	default:
		w.key("type").text(strconv.Itoa([...]int{integerNames: int64Type, float32Names: float32Type, float64Names: float64Type}[c.kind]))
		w.key("values").array(len(c.names), func(i int) { w.text(c.names[i]) })
	}
}

func (t *Tree) write(w *ubjWriter) {
	nodes, n := t.nodes, len(t.nodes)
	w.key("left_children").words('l', n, func(i int) uint32 { return uint32(nodes[i].left) })
	w.key("right_children").words('l', n, func(i int) uint32 {
		if nodes[i].IsLeaf() && t.width > 1 {
			return nodes[i].payload
		}
		return uint32(nodes[i].right)
	})
	w.key("split_indices").words('l', n, func(i int) uint32 { return nodes[i].feature & featureMask })
	w.key("split_conditions").words('d', n, func(i int) uint32 { return nodes[i].payload })
	w.key("default_left").bytes(n, func(i int) byte { return byte(nodes[i].feature / defaultLeftFlag) })
	if t.width > 1 {
		w.key("leaf_weights").floats(t.vectors)
		w.key("tree_param").texts(map[string]string{"size_leaf_vector": strconv.Itoa(t.Width())})
	}
	if len(t.sets) > 0 {
		t.writeCategorySets(w)
	}
}

func (t *Tree) writeCategorySets(w *ubjWriter) {
	var splits, starts, sizes, codes []int32
	for i, node := range t.nodes {
		if node.IsCategorical() {
			set := t.sets[node.payload]
			splits, starts, sizes = append(splits, int32(i)), append(starts, int32(len(codes))), append(sizes, int32(len(set)))
			codes = append(codes, set...)
		}
	}
	w.key("split_type").bytes(len(t.nodes), func(i int) byte { return byte(t.nodes[i].feature / categoricalFlag & 1) })
	w.key("categories_nodes").ints(splits)
	w.key("categories_segments").ints(starts)
	w.key("categories_sizes").ints(sizes)
	w.key("categories").ints(codes)
}

func formatFloat32(x float32) string { return strconv.FormatFloat(float64(x), 'g', -1, 32) }

// ubjWriter appends UBJSON values to out.
type ubjWriter struct{ out []byte }

// counted appends markers and then a length.
func (w *ubjWriter) counted(markers string, n int) {
	w.out = binary.BigEndian.AppendUint32(append(append(w.out, markers...), 'l'), uint32(n))
}

func (w *ubjWriter) key(name string) *ubjWriter {
	w.counted("", len(name))
	w.out = append(w.out, name...)
	return w
}

func (w *ubjWriter) text(value string) {
	w.out = append(w.out, 'S')
	w.key(value)
}

func (w *ubjWriter) object(members func()) {
	w.out = append(w.out, '{')
	members()
	w.out = append(w.out, '}')
}

func (w *ubjWriter) texts(members map[string]string) {
	w.object(func() {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			w.key(name).text(members[name])
		}
	})
}

func (w *ubjWriter) array(n int, element func(i int)) {
	w.counted("[#", n)
	for i := range n {
		element(i)
	}
}

func (w *ubjWriter) bytes(n int, element func(i int) byte) {
	w.counted("[$U#", n)
	for i := range n {
		w.out = append(w.out, element(i))
	}
}

// words appends an array of a four-byte type.
func (w *ubjWriter) words(marker byte, n int, bits func(i int) uint32) {
	w.counted("[$"+string(marker)+"#", n)
	for i := range n {
		w.out = binary.BigEndian.AppendUint32(w.out, bits(i))
	}
}

func (w *ubjWriter) ints(values []int32) {
	w.words('l', len(values), func(i int) uint32 { return uint32(values[i]) })
}

func (w *ubjWriter) floats(values []float32) {
	w.words('d', len(values), func(i int) uint32 { return math.Float32bits(values[i]) })
}
