package main

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/model"
)

func TestEvalGivesTheTrainingLog(t *testing.T) {
	var logs map[string]map[string][]float64
	require.NoError(t, json.Unmarshal([]byte(read(t, examples+"training_log.json")), &logs))
	require.Len(t, logs, 3)
	for name, log := range logs {
		r := invoke(t, "eval", examples+name+".json", examples+name+".csv", "--json", "--by-round",
			"--metric", strings.Join(slices.Collect(maps.Keys(log)), ",")).report()
		for metric, want := range log {
			assert.InDeltaSlice(t, want, r.ByRound[metric], 1e-6*slices.Max(want), "%s %s", name, metric)
			assert.Equal(t, r.ByRound[metric][len(want)-1], r.Metrics[metric])
			assert.Equal(t, rounds{0, len(want), len(want)}, r.Rounds)
		}
	}
	o := invoke(t, "eval", examples+"cancer.json", examples+"cancer.csv")
	assert.Equal(t, "logloss  0.12912316\n", o.ok())
	assert.Contains(t, o.stderr, "logloss is the default metric of binary:logistic")
}

func TestCurveNumbersRoundsAsTheLogDoes(t *testing.T) {
	o := pipe(t, "label,a,b,c\n0,1,1,1\n", "eval", stumps(t, model.Spec{Features: 3}), "--by-round", "--iterations", "1:0", "-m", "mae,mse")
	assert.Equal(t, "round,mae,mse\n1,10,100\n2,110,12100\n", o.ok())
}

func TestPredictThenScoreIsEval(t *testing.T) {
	m, data := examples+"wine.json", examples+"wine.csv"
	flags := []string{"--json", "--metric", "mlogloss,auc,f1"}
	want := invoke(t, append([]string{"eval", m, data}, flags...)...).report().Metrics
	got := pipe(t, invoke(t, "predict", m, data).ok(), append([]string{"score", "--float32", "--label-file", data}, flags...)...).report().Metrics
	assert.Equal(t, want, got)
}

func TestFindingFeatures(t *testing.T) {
	named := stumps(t, model.Spec{Features: 3, FeatureNames: []string{"age", "net income", "label count"}})
	bare := stumps(t, model.Spec{Features: 3})
	for _, c := range []struct{ name, model, file, flags, want, failure string }{
		{name: "by name", model: named, file: "Label.Count,note,AGE,net_income\n0,hello,0.1,\n", want: "51"},
		{name: "a name is absent", model: named, file: "age,x,label count\n1,1,1\n", failure: `no column "net income"`},
		{name: "names never fall back", model: named, file: "1,1,1\n", failure: "no header"},
		{name: "f0, f1", model: bare, file: "f2,id,f0,f1\n1,x,0,0\n", want: "100"},
		{name: "no column takes f1's place", model: bare, file: "f0,id,f2\n1,7,0\n", failure: `no column "f1"`},
		{name: "f1, f2", model: bare, file: "f1,f2,f3\n1,0,0\n", want: "1"},
		{name: "by position", model: bare, file: ",a,label,b,c\n9,1,9,0,1\n", want: "101"},
		{name: "no header", model: bare, file: "1,0.5,0\n", want: "11"},
		{name: "flags claim columns", model: bare, file: "a,m,b,x,c\n1,1000,0,9,0\n", flags: "--base-margin m --ignore x", want: "1001"},
		{name: "too many", model: bare, file: "id,a,b,c\n1,1,1,1\n", failure: `there are 4 of those: "id", "a", "b", "c"`},
		{name: "too few", model: bare, file: "a,b\n1,1\n", failure: "the model has 3 features"},
		{name: "ignoring nothing", model: bare, file: "a,b,c\n1,1,1\n", flags: "--ignore d", failure: `no column "d"`},
		{name: "missing value", model: bare, file: "a,b,c\n0,1,NA\n", flags: "--missing 0", want: "515"},
		{name: "LIBSVM", model: named, file: "1 0:1 2:0\n", want: "51"},
		{name: "bad margin", model: bare, file: "a,b,c,m\n\n1,1,1,inf\n", flags: "--base-margin m", failure: `line 3, column "m"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := pipe(t, c.file, append([]string{"predict", c.model}, strings.Fields(c.flags)...)...)
			if c.failure != "" {
				o.fails(1, c.failure)
			} else {
				assert.Equal(t, "prediction\n"+c.want+"\n", o.ok())
			}
		})
	}
}

func TestCategories(t *testing.T) {
	withNames := func(names *model.Categories) string {
		return save(t, model.Spec{
			Features: 1, FeatureNames: []string{"c"}, BaseScore: []float32{0}, Categories: map[int]*model.Categories{0: names},
			Trees: []model.TreeSpec{{Categories: [][]int32{{2}}, Nodes: []model.Node{model.CategorySplit(0, 0, 1, 2, true), model.Leaf(0), model.Leaf(1)}}},
		})
	}
	text, numbers := withNames(model.TextCategories("1234", "01234", "NA")), withNames(model.IntegerCategories(2, 5, 7))
	assert.Equal(t, []float32{1, 0}, pipe(t, "c\nNA\n01234\n", "predict", text).numbers())
	assert.Equal(t, []float32{1, 0}, pipe(t, "c\n7.0\n2\n", "predict", numbers).numbers())
	assert.Equal(t, []float32{1}, pipe(t, "c\n2\n", "predict", numbers, "--category-codes").numbers())
	assert.Equal(t, []float32{0}, pipe(t, "c\nnew\n", "predict", text, "--unseen-as-missing").numbers())
	pipe(t, "c\nNA\nnew\n", "predict", text).fails(1, `line 3, column "c": "new" is not a category`)
	pipe(t, "c\nred\n", "predict", withNames(nil)).fails(1, "stores no names")
}

func TestEvalInputs(t *testing.T) {
	m := stumps(t, model.Spec{Features: 1})
	assert.Equal(t, "mae  0.75\n", pipe(t, "1:1 0:1\n0:3 0:1\n", "eval", m, "-m", "mae").ok(), "LIBSVM weights")
	assert.Equal(t, "mae  2\n", pipe(t, "x\n1\n", "eval", m, "-m", "mae", "--label-file", write(t, "y.csv", "price\n3\n")).ok())

	ranker := stumps(t, model.Spec{Features: 1, Objective: "rank:map"})
	assert.Equal(t, "map@32  0.75\n", pipe(t, "1 qid:1 0:1\n0 qid:2 0:1\n0 qid:1 0:0\n1 qid:2 0:0\n", "eval", ranker).ok())
	pipe(t, "label,x\n1,1\n0,0\n", "eval", ranker, "-m", "auc").fails(2, "a rank:map model", "--group")
}

func TestErrorsKeepTheirLinesAcrossBatches(t *testing.T) {
	const n, bad = 150_000, 140_001
	file := numbered("label,x", n, func(i int) string {
		switch {
		case i == bad:
			return "0,1"
		case i%1000 == 0:
			return "\n1,1.00000"
		}
		return "1,1.00000"
	})
	line := strconv.Itoa(2 + bad + bad/1000 + 1)
	pipe(t, file, "eval", stumps(t, model.Spec{Features: 1}), "-m", "mape").fails(1, "line "+line+`, column "label": mape`)
}

func TestEarlyStoppingIsAnnounced(t *testing.T) {
	attributes := map[string]string{"best_iteration": "0"}
	booster := stumps(t, model.Spec{Features: 2, Attributes: attributes})
	attributes["scikit_learn"] = "{}"
	estimator := stumps(t, model.Spec{Features: 2, Attributes: attributes})
	for _, c := range []struct {
		model, iterations, note string
		want                    float32
	}{{booster, "", "Using all 2 rounds", 11}, {booster, "best", "", 1}, {estimator, "", "Using the first 1 of 2", 1}, {estimator, "all", "", 11}} {
		o := pipe(t, "a,b\n1,1\n", "predict", c.model, "--iterations", c.iterations)
		assert.Equal(t, []float32{c.want}, o.numbers())
		assert.Contains(t, o.stderr, c.note)
	}
}

func TestPredictOutputs(t *testing.T) {
	leaves := func(objective string, margins ...float32) string {
		spec := model.Spec{Features: 1, Objective: objective, Outputs: len(margins)}
		for output, margin := range margins {
			spec.Trees = append(spec.Trees, model.TreeSpec{Output: output, Nodes: []model.Node{model.Leaf(margin)}})
		}
		return save(t, spec)
	}
	binary, softmax, targets := leaves("binary:logistic", 0), leaves("multi:softmax", 0, 200), leaves("reg:squarederror", 1, 2_500_000)
	for _, c := range []struct{ model, flags, want string }{
		{binary, "", "prediction\n0.5\n"},
		{binary, "--output-margin", "margin\n0\n"},
		{binary, "--probabilities --classes no,yes", "prediction_no,prediction_yes\n0.5,0.5\n"},
		{binary, "--output-class --classes no,yes", "class\nno\n"},
		{softmax, "", "prediction\n1\n"},
		{softmax, "--classes a,=b", "prediction\n'=b\n"},
		{softmax, "--probabilities", "prediction_0,prediction_1\n0,1\n"},
		{softmax, "--leaves", "leaf_0,leaf_1\n0,0\n"},
		{targets, "", "prediction_0,prediction_1\n1.5,2500000.5\n"},
	} {
		assert.Equal(t, c.want, pipe(t, "x\n1\n", append([]string{"predict", c.model}, strings.Fields(c.flags)...)...).ok(), c.flags)
	}
	assert.Equal(t, "prediction\n", pipe(t, "x\n", "predict", binary).ok())
	pipe(t, "x\n1\n", "predict", targets, "--output-class").fails(2, "no classes")
	pipe(t, "x\n1\n", "predict", binary, "--leaves", "--output-margin").fails(2, "choose one")
	pipe(t, "x\n1\n", "predict", binary, "--classes", "a,b,c").fails(2, "3 class names")
	pipe(t, "x\n1\n", "predict", binary, "--iterations", "5").fails(2, "--iterations")
	pipe(t, "x\n1\n", "predict", binary, "--missing", "none").fails(2, "--missing")
	pipe(t, "x,m\n1,1\n", "predict", softmax, "--base-margin", "m").fails(2, "makes 2")
	invoke(t, "predict").fails(2, "name a model")
	invoke(t, "predict", examples+"wine.csv", examples+"wine.json").fails(1, "looks like a table")
}

func TestNumbersReadBack(t *testing.T) {
	for bits := uint32(0); bits <= math.Float32bits(float32(math.Inf(1))); bits += 1 << 15 {
		value := -math.Float32frombits(bits + bits>>15%2*0x3039)
		back, err := strconv.ParseFloat(string(appendFloat(nil, value)), 32)
		require.NoError(t, err)
		require.Equal(t, value, float32(back))
	}
}

func TestIDsStayText(t *testing.T) {
	ids := [][2]string{
		{"=id", "'=id"}, {"007", "007"}, {"-12.5", "-12.5"}, {"NA", "NA"}, {"", ""}, {"a,\"b\"\nc", "a,\"b\"\nc"},
		{"=1+1", "'=1+1"}, {"+A1", "'+A1"}, {"-2+3", "'-2+3"}, {"@SUM(A1)", "'@SUM(A1)"}, {" =1", "' =1"}, {"\t1", "'\t1"}, {"-inf", "'-inf"},
	}
	var file [][]string
	for _, id := range ids {
		file = append(file, []string{id[0], "1"})
	}
	file[0][1] = "x"
	rows := pipe(t, formatCSV(t, file), "predict", stumps(t, model.Spec{Features: 1}), "--id", "=id").table()
	require.Len(t, rows, len(ids))
	for i, id := range ids {
		assert.Equal(t, id[1], rows[i][0])
	}
}

func TestIDsFollowTheirRows(t *testing.T) {
	const n = 100_000
	id := func(i int) string { return strings.Repeat("x", i%200) + strconv.Itoa(i) }
	file := numbered("id,x", n, func(i int) string { return id(i) + "," + strconv.Itoa(i%2) })
	want := strings.Replace(file, "id,x", "id,prediction", 1)
	assert.Zero(t, strings.Compare(want, pipe(t, file, "predict", stumps(t, model.Spec{Features: 1}), "--id", "id").ok()))
}

func TestOutputIsWholeOrAbsent(t *testing.T) {
	m, path := stumps(t, model.Spec{Features: 1}), write(t, "out.csv", "precious")
	pipe(t, "x\n"+strings.Repeat("1.000000\n", 200_000)+"oops\n", "predict", m, "-o", path).fails(1, "line 200002")
	assert.Equal(t, "precious", read(t, path))
	invoke(t, "predict", m, path, "-o", path).fails(2, "overwrite")
	invoke(t, "predict", m, filepath.Dir(path), "-o", path).fails(2, "overwrite")
	pipe(t, "x\n1\n", "predict", m, "-o", m).fails(2, "overwrite")
	pipe(t, "x\n1\n", "predict", m, "-o", filepath.Join(path+".absent", "out.csv")).fails(1, "cannot write")

	assert.Empty(t, pipe(t, "x\n1\n", "predict", m, "-o", path).ok())
	assert.Equal(t, "prediction\n1\n", read(t, path))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	require.Len(t, entries, 1)
	info, err := entries[0].Info()
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}
