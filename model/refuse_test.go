package model

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func assertRefused(t *testing.T, file []byte, kind error, words string) {
	t.Helper()
	m, err := Parse(file)
	assert.Nil(t, m)
	require.ErrorIs(t, err, kind)
	require.ErrorContains(t, err, words)
	if kind != ErrLimit { //nolint:errorlint // kind is a sentinel itself
		assert.Contains(t, err.Error(), "save", "the way to a model that loads")
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	other := func(name string) string { return string(unusual.read(t, "other/"+name)) }
	legacy := string(stored(t, "v1_0_legacy_binary/model.bin"))
	for words, files := range map[string][]string{
		"tree dump": {
			string(stored(t, "dump_json/model.json")), string(stored(t, "dump_text/model.txt")),
			other("get_dump_text"), other("get_dump_json"), other("one_tree_text"), other("one_tree_json"),
		},
		"legacy binary": {
			legacy, string(stored(t, "v1_7_legacy_binary/model.bin")),
			"{\x14\x2e\x3e" + legacy[4:], // the base score 0.17 begins with a brace
		},
		"pickle or joblib": {other("pickle"), other("pickle0"), other("joblib"), other("joblib_compressed")},
		"save_config":      {other("config")},
		"gzip":             {other("gzip")},
		"bzip2":            {other("bzip2")},
		"LightGBM": {
			"tree\nversion=v4\nnum_class=1\n", "tree\r\nversion=v3\r\n",
			`{"name":"tree","version":"v4","num_class":1,"max_feature_idx":9,"tree_info":[]}`,
		},
		"table of data":  {string(stored(t, "small/data.csv")), "\xef\xbb\xbfa;b\r\n1;2\r\n", "PAR1\x15"},
		"HTML":           {"<!DOCTYPE html>"},
		"empty":          {"", " \n", "\xef\xbb\xbf"},
		"not an XGBoost": {"{}", `{"a":1}` + "\n" + `{"a":2}`, "[1,2]", "null", "\x00\x01\x02", `{"learner":3}`},
	} {
		for _, file := range files {
			t.Run(words, func(t *testing.T) { assertRefused(t, []byte(file), ErrFormat, words) })
		}
	}
}

func TestEveryCutIsReportedAsOne(t *testing.T) {
	for _, file := range [][]byte{
		[]byte(stump), plainUBJSON(values(t, []byte(stump)), false), stored(t, "single_leaf/model.ubj"),
		edit(t, stump, `"b"`, `"\u00e9\n"`),
	} {
		for size := 1; size < len(file); size++ {
			assertRefused(t, file[:size], ErrDamaged, "cut off")
		}
	}
}

func TestDamageIsExplained(t *testing.T) {
	const noSets = `"categories":[],"categories_nodes":[],"categories_segments":[],"categories_sizes":[]`
	sets := func(codes, nodes, starts, sizes string) []string {
		return []string{`"split_type":[0`, `"split_type":[1`, noSets, `"categories":[` + codes + `],"categories_nodes":[` + nodes +
			`],"categories_segments":[` + starts + `],"categories_sizes":[` + sizes + `]`}
	}
	names := func(list string) []string {
		return []string{`"gbtree_model_param"`, `"cats":{"enc":[{},` + list + `]},"gbtree_model_param"`}
	}
	vectors := func(weights string) []string {
		return []string{`"num_target":"1"`, `"num_target":"2"`, `"size_leaf_vector":"1"`, `"size_leaf_vector":"2"`, `"id":0`, weights}
	}
	for words, edits := range map[string][]string{
		"tree 0: node 0 leads to node 0 a second time, which makes a cycle": {"[1,-1,-1]", "[0,-1,-1]"},
		"node 0 leads to node 2 a second time":                              {"[1,-1,-1]", "[2,-1,-1]"},

		"child index 3, out of range":    {"[2,-1,-1]", "[3,-1,-1]"},
		"child index -1, out of range":   {"[2,-1,-1]", "[-1,-1,-1]"},
		"child index -2, out of range":   {"[1,-1,-1]", "[-2,-1,-1]"},
		"feature index out of range":     {`"split_indices":[1`, `"split_indices":[2`},
		"out of range for 2 features":    {`"split_indices":[1`, `"split_indices":[-2147483647`},
		`32 bits, found "4294967297"`:    {"[1,-1,-1]", "[4294967297,-1,-1]"},
		`found "1.5"`:                    {"[1,-1,-1]", "[1.5,-1,-1]"},
		"trees[0].left_children":         {"[1,-1,-1]", "[1 -1,-1]"},
		"expected an array":              {"[1,-1,-1]", "1"},
		"expected a colon":               {`"id":0`, `"id" 0`},
		"nothing after the model":        {"[3,4,2]}", "[3,4,2]}{"},
		"expected a number or text":      {"[2147483647,0,0]", "[2147483647,0,0}"},
		"2 in right_children":            {"[2,-1,-1]", "[2,-1]"},
		"0 in default_left":              {`"default_left"`, `"other"`},
		"2000000000 in num_nodes":        {`"num_nodes":"3"`, `"num_nodes":"2000000000"`},
		"no nodes":                       {"[1,-1,-1]", "[]"},
		"unknown split_type 2":           {`"split_type":[0`, `"split_type":[2`},
		"null for a threshold":           {"[1E-1", "[null"},
		"leaf 2 holds NaN":               {"2E0]", "NaN]"},
		"leaf 1 holds -Inf":              {"-1E0", "-Infinity"},
		"num_trees is 99999999999":       {`"num_trees":"1"`, `"num_trees":"99999999999"`},
		"tree_info lists 0":              {`"tree_info":[0]`, `"tree_info":[]`},
		"adds to output 1":               {`"tree_info":[0]`, `"tree_info":[1]`},
		"do not ascend from 0 to 1":      {"[0,1]", "[0,2,1]"},
		"whole rounds of 2":              {"[0,1]", "[]", `"num_parallel_tree":"1"`, `"num_parallel_tree":"2"`},
		"whole rounds of 0":              {"[0,1]", "[]", `"num_parallel_tree":"1"`, `"num_parallel_tree":"0"`},
		`num_feature is "-2"`:            {`"num_feature":"2"`, `"num_feature":"-2"`},
		"3 features but 2 feature names": {`"num_feature":"2"`, `"num_feature":"3"`},
		`two features are named "a"`:     {`"b"`, `"a"`},
		"types or categories for 1":      {`"feature_types":[]`, `"feature_types":["c"]`},
		"1 outputs but 2 base scores":    {"[2.5E-1]", "[1E-1,2E-1]"},
		`base_score is "[]"`:             {"[2.5E-1]", "[]"},
		"from the base score 2":          {"[2.5E-1]", "2"},
		"from the base score -1":         {"[2.5E-1]", "-1", "binary:logistic", "count:poisson"},
		"has no base_score":              {"base_score", "other"},
		"has no objective":               {"objective", "other"},
		"has no trees":                   {`"trees"`, `"other"`},
		"has no weights":                 {`"gbtree"}`, `"gblinear"}`},
		"has no weight_drop":             {`"gbtree"}`, `"dart"}`},
		"1 trees but 2 tree weights":     {`"tree_info"`, `"weight_drop":[1,1],"tree_info"`},
		`best_iteration is "x"`:          {`"attributes":{}`, `"attributes":{"scikit_learn":"{}","best_iteration":"x"}`},
		"without a list of categories":   sets("", "", "", ""),
		"node 7 has an index out of":     sets("1", "7", "0", "1"),
		"node 0 has an index out of":     sets("1", "0", "0", "2000000000"),
		"category code outside":          sets("16777216", "0", "0", "1"),
		"offsets of its category names":  names(`{"offsets":[0,9],"values":[97]}`),
		"which is not a byte":            names(`{"offsets":[0,1],"values":[999]}`),
		`"x" is not a number`:            names(`{"type":15,"values":["x"]}`),
		"has 1 base_weights":             vectors(`"base_weights":[1]`),
		"vector index -1, out of range":  vectors(`"leaf_weights":[1,2]`),
		"3 leaf values do not make":      vectors(`"leaf_weights":[1,2,3]`),
	} {
		t.Run(words, func(t *testing.T) { assertRefused(t, edit(t, stump, edits...), ErrDamaged, words) })
	}
}

func TestUnknownObjectiveAndBooster(t *testing.T) {
	assertRefused(t, edit(t, stump, "binary:logistic", "binary:focal"), ErrUnsupported, `unknown objective "binary:focal"`)
	assertRefused(t, edit(t, stump, `"gbtree"}`, `"gbnet"}`), ErrUnsupported, `unknown booster "gbnet"`)
}

// chain returns a tree with the given number of splits on its longest path.
func chain(depth int) (tree TreeSpec) {
	for level := range depth {
		tree.Nodes = append(tree.Nodes, Split(0, float32(level), 2*level+1, 2*level+2, true), Leaf(1))
	}
	tree.Nodes = append(tree.Nodes, Leaf(2))
	return tree
}

func TestLimits(t *testing.T) {
	nested := func(levels int) []byte {
		return edit(t, stump, `"version"`, `"x":`+strings.Repeat("[", levels-1)+strings.Repeat("]", levels-1)+`,"version"`)
	}
	parse(t, nested(MaxNesting))
	for words, files := range map[string][][]byte{
		"levels of nesting": {
			nested(MaxNesting + 1), plainUBJSON(values(t, nested(MaxNesting+1)), true),
			[]byte(strings.Repeat(`{"Model":`, 1e5)), []byte(`{"learner":{"objective":` + strings.Repeat(`{"a":`, 1e5)),
		},
		"16777216 features": {edit(t, stump, `"num_feature":"2"`, `"num_feature":"99999999999999999999"`)},
		"65536 outputs":     {edit(t, stump, `"num_class":"0"`, `"num_class":"65537"`)},
		"bytes in a text":   {[]byte("{L\x00\x00\x00\x10\x00\x00\x00\x00"), []byte(`{"` + strings.Repeat("a", MaxText+1))},
	} {
		for _, file := range files {
			assertRefused(t, file, ErrLimit, words)
		}
	}

	m, err := New(Spec{Features: 1, Trees: []TreeSpec{chain(MaxDepth)}})
	require.NoError(t, err)
	assert.Equal(t, MaxDepth, m.Tree(0).Depth())
	_, err = New(Spec{Features: 1, Trees: []TreeSpec{chain(MaxDepth + 1)}})
	assert.ErrorIs(t, err, ErrLimit)
}

func TestLargeInputsPastALimit(t *testing.T) {
	if testing.Short() {
		t.Skip("makes a sparse file of 2 GiB")
	}
	assertRefused(t, edit(t, stump, `"a",`, strings.Repeat(`"",`, MaxListed)), ErrLimit, "features with a name")

	path := filepath.Join(t.TempDir(), "sparse.json")
	require.NoError(t, os.WriteFile(path, []byte(stump), 0o600))
	require.NoError(t, os.Truncate(path, MaxFileSize+1))
	_, err := Load(path)
	assert.ErrorIs(t, err, ErrLimit)
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestClaimedCountsAllocateNothing(t *testing.T) {
	const budget = 4 * windowSize
	vast := edit(t, stump, `"a","b"`, "", `"num_feature":"2"`, `"num_feature":"16777216"`, `"num_class":"0"`, `"num_class":"256"`)
	assertRefused(t, edit(t, stump, `"num_class":"0"`, `"num_class":"65536"`), ErrDamaged, "claims 65536 outputs")
	assert.Less(t, allocated(func() {
		m := parse(t, vast)
		assert.Len(t, m.Summary().Features, 1)
		assertRoundTrip(t, m)
	}), uint64(budget))

	// Every length and count in a real file, in turn, claims millions and then quintillions.
	file := stored(t, "single_leaf/model.ubj")
	for at := range file {
		if !bytes.HasPrefix(file[at:], []byte("L\x00\x00\x00\x00\x00\x00\x00")) || bytes.HasSuffix(file[:at], []byte("id")) {
			continue
		}
		for _, claim := range []string{"\x00\x00\x00\x00\x00\xff\xff\xff", "\x7f\xff\xff\xff\xff\xff\xff\xff"} {
			lying := bytes.Clone(file)
			copy(lying[at+1:], claim)
			var err error
			assert.Less(t, allocated(func() { _, err = Parse(lying) }), uint64(budget))
			require.Error(t, err)
		}
	}
	assertRefused(t, []byte("{i\x01x[$Z#L\x7f\xff\xff\xff\xff\xff\xff\xff}"), ErrDamaged, "take no room")
}
