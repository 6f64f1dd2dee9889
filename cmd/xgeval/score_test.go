package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fourRows = "label,prediction\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n"

func TestScoreValues(t *testing.T) {
	for _, c := range []struct {
		name, file, flags string
		want              float64
	}{
		{"weight 0 is not checked", "label,prediction,w\n0,3,0\n2,1,1\n", "mape --weight w", 0.5},
		{"float32 sums exactly", "label,prediction\n16777216,0\n1,0\n1,0\n1,0\n1,0\n", "mae --float32", 3355444},
		{"text is float64", "label,prediction\n16777217,16777216\n", "mae", 1},
		{"float32 rounds", "label,prediction\n16777217,16777216\n", "mae --float32", 0},
		{"a list is one parameter", "label,a,b\n1,0,4\n2,1,2\n", "quantile --param quantile_alpha=[0.1,0.9] --prediction a,b", 0.125},
		{"text labels", "y,prediction\nno,0.1\nno,0.4\nyes,0.35\nyes,0.8\n", "auc --label y --classes no,yes", 0.75},
		{"class order is the flag's", "y,prediction\nno,0.1\nno,0.4\nyes,0.35\nyes,0.8\n", "auc --label y --classes yes,no", 0.25},
		{"numbers as class names", "label,prediction\n-1,0.1\n-1.0,0.4\n1,0.35\n1,0.8\n", "auc --classes -1,1", 0.75},
		{"a series of columns", "label_0,label_1,prediction_0,prediction_1\n1,2,2,5\n", "mae", 2},
		{"a series by class", "label,prediction_b,prediction_a\na,0.2,0.8\n", "merror --classes a,b", 0},
		{"scattered text queries", "q,label,prediction\nb,2,0.1\na,0,0.3\nb,1,0.3\na,0,0.2\nb,0,0.2\na,0,0.1\n", "ndcg --group q", 0.844264},
		{"query ids are text", "q,label,prediction\n7,1,0.1\n007,0,0.3\n", "pre@1 --group q", 0.5},
		{"one group", fourRows, "pre@2 --one-group", 0.5},
		{"bounds", "a,b,prediction\n1,inf,1\n1,2,1\n", "interval-regression-accuracy --label-lower a --label-upper b", 0.5},
		{"no header", "1,2\n3,6\n", "mae --label column1 --prediction column2", 2},
		{"decimal commas", "Label;Prediction\r\n1;1,5\r\n", "mae", 0.5},
	} {
		t.Run(c.name, func(t *testing.T) {
			flags := strings.Fields(c.flags)
			r := pipe(t, c.file, append([]string{"score", "--json", "--metric"}, flags...)...).report()
			require.Contains(t, r.Metrics, flags[0])
			assert.InDelta(t, c.want, r.Metrics[flags[0]], 1e-6)
		})
	}
}

func TestScoreErrors(t *testing.T) {
	for _, c := range []struct {
		file, flags string
		code        int
		want        string
	}{
		{"label,prediction\n\n0,0.5\n1,2.3\n", "-m logloss", 1, `standard input, line 4, column "prediction": logloss: prediction 2.3 is outside [0, 1]; if it is a margin`},
		{"label,prediction\n0,3\n2,1\n", "-m mape", 1, `line 2, column "label": mape: label 0`},
		{"label,a,b,c\n0,0.5,7,0.5\n", "-m mlogloss --prediction a,b,c", 1, `line 2, column "b"`},
		{"label,prediction\n1,1\n,1\n", "-m rmse", 1, `line 3, column "label": the cell is empty`},
		{"label,prediction\nyes,1\n", "-m error", 1, "--classes no,yes"},
		{"label,prediction\nyes,no\n", "-m error --classes no,yes", 1, "not the name of a class"},
		{"label,prediction\nmaybe,1\n", "-m error --classes no,yes", 1, `"maybe" is not one of the classes no, yes`},
		{"y,p\n1,1\n", "-m rmse", 1, `there is no column "label"; the columns are "y", "p"`},
		{"1,1\n2,2\n", "-m rmse", 1, "the file has no header"},
		{"label,prediction\n", "-m rmse", 1, "no rows"},
		{"label,a,b\n1,2,3\n", "-m rmse --prediction a,b", 1, "merror or mlogloss"},
		{"label,a,b\n1,0.5,0.5\n1,0.9,0.9\n", "-m logloss --prediction a,b", 1, "line 3: the predictions 0.9 and 0.9 are not the probabilities of two classes"},
		{"q,w,label,prediction\na,1,1,1\nb,2,1,1\na,2,1,1\n", "-m rmse --group q --weight w", 1, `line 4, column "w": the weight is 2, but an earlier row of the query "a" has 1`},
		{fourRows, "", 2, "--metric"},
		{fourRows, "-m rsme", 2, "the nearest is rmse"},
		{fourRows, "-m ndcg", 2, "--one-group"},
		{fourRows, "-m ndcg --group label --one-group", 2, "contradict"},
		{fourRows, "-m aft-nloglik", 2, "--label-lower"},
		{fourRows, "-m aft-nloglik --label-lower label", 2, "go together"},
		{fourRows, "-m mphe --param huber_slope", 2, "has no value"},
		{fourRows, "-m mphe --param huber_slope=1 --param huber_slope=2", 2, "twice"},
		{fourRows, "-m error --classes a,a", 2, "repeated"},
		{fourRows, "-m merror --classes a,b,c --prediction label,prediction", 2, "3 classes"},
		{fourRows, "-m rmse --backend gpu", 2, "auto, cpu, cuda or wasm"},
		{fourRows, "-m rmse --wieght w", 2, "xgeval score --help"},
		{fourRows, "-m rmse - --label-file -", 2, "only once"},
		{fourRows, "-m rmse --fail-if rmse", 2, "not a condition"},
		{fourRows, "-m rmse absent.csv", 1, "absent.csv"},
	} {
		t.Run(c.flags, func(t *testing.T) {
			pipe(t, c.file, append([]string{"score"}, strings.Fields(c.flags)...)...).fails(c.code, c.want)
		})
	}
}

func TestScoreOutput(t *testing.T) {
	assert.Equal(t, "aucpr    0.79726745\nndcg@32  0.91972079\n", pipe(t, fourRows, "score", "-m", "AUCPR, ndcg", "--one-group").ok())
	assert.JSONEq(t, `{"rows":4,"backend":"cpu","metrics":{"Error@0.50":0.25,"auc":0.75}}`,
		pipe(t, fourRows, "score", "-m", "Error@0.50,auc", "-m", "auc", "--json", "--backend", "cpu").ok())
}

func TestFailIf(t *testing.T) {
	for condition, code := range map[string]int{
		"auc<0.9": exitGate, "AUC < 0.75": 0, "auc<=0.75": exitGate, "auc>0.75": 0, "auc>=0.75": exitGate, "error@0.3>0.2": exitGate,
	} {
		o := pipe(t, fourRows, "score", "-m", "auc", "--fail-if", "auc<0", "--fail-if", condition)
		assert.Equal(t, code, o.code, condition)
		assert.Equal(t, 1, strings.Count(o.stdout, "auc"), "the result is printed either way")
	}
}

func TestTwoProbabilityColumns(t *testing.T) {
	const both, binary = "label,p0,p1\n0,0.9,0.1\n0,0.6,0.4\n1,0.65,0.35\n1,0.2,0.8\n", "logloss,error@0.3,brier,auc,average-precision,f1,rmse"
	want := pipe(t, fourRows, "score", "--json", "-m", binary).report().Metrics
	got := pipe(t, both, "score", "--json", "--prediction", "p0,p1", "-m", "merror,"+binary+",mlogloss").report().Metrics
	assert.Subset(t, got, want)
	assert.Equal(t, 0.25, got["merror"])
	assert.InDelta(t, -math.Log(0.9*0.6*0.35*0.8)/4, got["mlogloss"], 1e-12)
	assert.Contains(t, pipe(t, both, "score", "--prediction", "p0,p1", "-m", "aucpr").stderr, "mean over both classes")
}

// numbered returns a header and a line for each of n rows.
func numbered(header string, n int, line func(i int) string) string {
	lines := []string{header}
	for i := range n {
		lines = append(lines, line(i))
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestLabelFile(t *testing.T) {
	const n = 60_000 // several blocks, which end at other rows in each file
	labels := write(t, "y.csv", numbered(",user_id,target", n, func(i int) string { return fmt.Sprintf("%d,%d.0,%d", n-i, i, i) }))
	predictions := numbered("user_id,guess", n, func(i int) string { return fmt.Sprintf("%d,%d.50000000000000", i, i) })
	score := func(text string, flags ...string) outcome {
		return pipe(t, text, append([]string{"score", "--json", "-m", "mae", "--label-file", labels}, flags...)...)
	}
	assert.Equal(t, printed{Rows: n, Backend: "cpu", Metrics: map[string]float64{"mae": 0.5}}, score(predictions, "--backend", "cpu").report())

	score(predictions+"1,1\n2,2\n").fails(1, "this has 60002 and", "y.csv has 60000")
	score("user_id,guess\n0,0\n").fails(1, "this has 1 and", "y.csv has 60000")
	disordered := strings.Replace(predictions, "\n50000,", "\n7,", 1)
	score(disordered).fails(1, `line 50002, column "user_id": "7" meets "50000.0" in`, "y.csv, line 50002")
	assert.Equal(t, n, score(disordered, "--id", "", "--label", "target", "--prediction", "guess").report().Rows)
	score(predictions, "-m", "mape").fails(1, `y.csv, line 2, column "target"`)

	bare := []string{"score", "-m", "error", "--classes", "no,yes", "--label-file", write(t, "bare.txt", "yes\nno\n")}
	pipe(t, "p\n0.9\n0.8\n", bare...).fails(1, "--header yes,no")
	assert.Equal(t, "error  0.5\n", pipe(t, "p\n0.9\n0.8\n", append(bare, "--header", "yes,no")...).ok())
	pipe(t, "label\n1\n", "score", "-m", "mae", "--label-file", write(t, "p.csv", "prediction\n1\n")).fails(1, `no column "label"`)
}

func TestFolderIsOneTable(t *testing.T) {
	folder := filepath.Dir(write(t, "part-0.csv", "label,prediction\n0,0.1\n1,0.2\n"))
	second := filepath.Join(folder, "part-1.tsv")
	require.NoError(t, os.WriteFile(second, []byte("prediction\tlabel\n0.8\t0\n0.9\t1\n"), 0o600))
	assert.Equal(t, "auc  0.75\n", invoke(t, "score", folder, "-m", "auc").ok())
	assert.Equal(t, "auc  0.75\n", pipe(t, "label,prediction\n0,0.1\n1,0.2\n", "score", "-", second, "-m", "auc").ok())
	pipe(t, "label,prediction\n1,1\n", "score", "-", second, "-m", "mape").fails(1, "part-1.tsv, line 2")
}
