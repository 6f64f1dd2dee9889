package model

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// stump is a whole model file, small enough to edit by replacing text.
const stump = `{"learner":{"attributes":{},"feature_names":["a","b"],"feature_types":[],"gradient_booster":{"model":{` +
	`"gbtree_model_param":{"num_parallel_tree":"1","num_trees":"1"},"iteration_indptr":[0,1],"tree_info":[0],"trees":[{` +
	`"categories":[],"categories_nodes":[],"categories_segments":[],"categories_sizes":[],"default_left":[1,0,0],"id":0,` +
	`"left_children":[1,-1,-1],"parents":[2147483647,0,0],"right_children":[2,-1,-1],"split_conditions":[1E-1,-1E0,2E0],` +
	`"split_indices":[1,0,0],"split_type":[0,0,0],"tree_param":{"num_nodes":"3","size_leaf_vector":"1"}}]},"name":"gbtree"},` +
	`"learner_model_param":{"base_score":"[2.5E-1]","num_class":"0","num_feature":"2","num_target":"1"},` +
	`"objective":{"name":"binary:logistic"}},"version":[3,4,2]}`

// edit replaces pairs of texts, each of which must occur once.
func edit(t testing.TB, file string, pairs ...string) []byte {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		require.Equal(t, 1, strings.Count(file, pair[0]), "occurrences of %q", pair[0])
		file = strings.Replace(file, pair[0], pair[1], 1)
	}
	return []byte(file)
}

// values decodes JSON with an independent decoder, keeping the spelling of numbers.
func values(t testing.TB, file []byte) (value any) {
	d := json.NewDecoder(strings.NewReader(string(file)))
	d.UseNumber()
	require.NoError(t, d.Decode(&value))
	return value
}

func descendingKeys(object map[string]any) []string {
	keys := slices.Sorted(maps.Keys(object))
	slices.Reverse(keys)
	return keys
}

// reversedJSON writes JSON with the keys in descending order.
func reversedJSON(value any) string {
	var parts []string
	switch v := value.(type) {
	case map[string]any:
		for _, key := range descendingKeys(v) {
			parts = append(parts, reversedJSON(key)+" : "+reversedJSON(v[key]))
		}
		return "{ " + strings.Join(parts, " , ") + " }"
	case []any:
		for _, element := range v {
			parts = append(parts, reversedJSON(element))
		}
		return "[ " + strings.Join(parts, " , ") + " ]"
	}
	text, _ := json.Marshal(value)
	return string(text)
}

// plainUBJSON writes UBJSON as general libraries do: the narrowest integers, float64, single
// characters as such, and containers either closed by brackets or counted and, if they can be, typed.
func plainUBJSON(value any, counted bool) []byte {
	switch v := value.(type) {
	case map[string]any:
		var keys, elements [][]byte
		for _, key := range descendingKeys(v) {
			keys, elements = append(keys, append(ubjInteger(int64(len(key))), key...)), append(elements, plainUBJSON(v[key], counted))
		}
		return ubjContainer("{}", keys, elements, counted)
	case []any:
		var elements [][]byte
		for _, element := range v {
			elements = append(elements, plainUBJSON(element, counted))
		}
		return ubjContainer("[]", make([][]byte, len(v)), elements, counted)
	case string:
		if len(v) == 1 {
			return []byte("C" + v)
		}
		return slices.Concat([]byte("S"), ubjInteger(int64(len(v))), []byte(v))
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return ubjInteger(n)
		}
		x, _ := v.Float64()
		return binary.BigEndian.AppendUint64([]byte("D"), math.Float64bits(x))
	}
	return map[any][]byte{true: {'T'}, false: {'F'}, nil: {'Z'}}[value]
}

func ubjContainer(brackets string, keys, elements [][]byte, counted bool) []byte {
	out, markerSize := []byte{brackets[0]}, 0
	if counted && len(elements) > 0 && !slices.ContainsFunc(elements, func(e []byte) bool { return e[0] != elements[0][0] }) {
		out, markerSize = append(out, '$', elements[0][0]), 1
	}
	if counted {
		out = slices.Concat(out, []byte("#"), ubjInteger(int64(len(elements))))
	}
	for i, element := range elements {
		out = append(append(out, keys[i]...), element[markerSize:]...)
	}
	if counted {
		return out
	}
	return append(out, 'N', brackets[1])
}

func ubjInteger(n int64) []byte {
	switch {
	case n == int64(int8(n)):
		return []byte{'i', byte(n)}
	case n == int64(uint8(n)):
		return []byte{'U', byte(n)}
	case n == int64(int16(n)):
		return binary.BigEndian.AppendUint16([]byte("I"), uint16(n))
	case n == int64(int32(n)):
		return binary.BigEndian.AppendUint32([]byte("l"), uint32(n))
	}
	return binary.BigEndian.AppendUint64([]byte("L"), uint64(n))
}
