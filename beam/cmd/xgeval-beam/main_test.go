package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/memfs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	xgbeam "github.com/xgeval/xgeval/beam"
)

const root = "../../../"

// single is the path of xgeval, whose answer on one machine the jobs must give.
var single string

// asCommand is the environment variable that turns the tests' program into the command.
const asCommand = "XGEVAL_BEAM_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	folder, err := os.MkdirTemp("", "xgeval")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	single = filepath.Join(folder, "xgeval")
	if out, err := exec.Command("go", "build", "-C", root, "-o", single, "./cmd/xgeval").CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

func command(t *testing.T, args ...string) ([]byte, error) {
	var out bytes.Buffer
	c := newRoot()
	c.SetArgs(args)
	c.SetOut(&out)
	err := c.ExecuteContext(t.Context())
	return out.Bytes(), err
}

func onBeam[T any](t *testing.T, args ...string) (report T) {
	t.Helper()
	out, err := command(t, args...)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(out, &report), string(out))
	return report
}

func assertAsOnOneMachine(t *testing.T, got xgbeam.Result, args ...string) {
	t.Helper()
	c := exec.Command(single, append(args, "--json")...)
	c.Stderr = t.Output()
	out, err := c.Output()
	require.NoError(t, err)
	var want xgbeam.Result
	require.NoError(t, json.Unmarshal(out, &want))
	assert.Equal(t, want.Rows, got.Rows)
	require.Len(t, got.Metrics, len(want.Metrics))
	for name, value := range want.Metrics {
		assert.InDelta(t, value, got.Metrics[name], 1e-12*math.Abs(value), name)
	}
}

func folderOf(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return folder
}

// manyShards has scores that are skewed, differ in range from shard to shard, and often tie; queries span shards.
func manyShards(t *testing.T) string {
	random := rand.New(rand.NewPCG(1, 2))
	files := map[string]string{"_SUCCESS": "not data", "day=0/part-empty.csv": "", "day=0/part-header.csv": "label,prediction,p0,w,query\n"}
	for shard := range 60 {
		text := []byte("label,prediction,p0,w,query\n")
		for range 1 + random.IntN(2000) {
			score, query, label := math.Pow(random.Float64(), float64(1+shard%9)), random.IntN(300), 0
			if random.IntN(3) == 0 {
				score = 0.25
			}
			if random.Float64() < score {
				label = 1
			}
			text = fmt.Appendf(text, "%d,%v,%v,%v,q%d\n", label, score, 1-score, 0.1*float64(query%5), query)
		}
		files[fmt.Sprintf("day=%d/part-%02d.csv", shard%2, shard)] = string(text)
	}
	return folderOf(t, files)
}

func TestManyShardsGiveTheAnswerOfOneMachine(t *testing.T) {
	folder := manyShards(t)
	for _, args := range [][]string{
		{folder, "--metric", "auc,aucpr,average-precision,logloss,rmse,error@0.3,r2,f1"},
		{filepath.Join(folder, "*", "part-*.csv"), "--metric", "auc,aucpr,quantile,ams@0.1", "--weight", "w", "--param", "quantile_alpha=0.2", "--float32"},
		{filepath.Join(folder, "day=1"), filepath.Join(folder, "day=0"), "--metric", "ndcg@10,map-,pre@5,auc,mae", "--group", "query", "--weight", "w"},
		{folder, "--metric", "mlogloss,logloss,auc,aucpr", "--prediction", "p0,prediction"},
	} {
		args = append([]string{"score"}, args...)
		assertAsOnOneMachine(t, onBeam[xgbeam.Result](t, append(args, "--range-size", "2000")...), args...)
	}
}

func TestParquetAndCSVAreOneTable(t *testing.T) {
	data := root + "internal/table/testdata/"
	parquet, err := filepath.Glob(data + "sample-*.parquet")
	require.NoError(t, err)
	require.NotEmpty(t, parquet)
	args := append([]string{"score", "--metric", "rmse,mae", "--label", "label", "--prediction", "single", data + "sample-german.csv.gz"}, parquet...)
	assertAsOnOneMachine(t, onBeam[xgbeam.Result](t, args...), args...)
}

func TestEvalMatchesColumnsAgainstTheFirstFile(t *testing.T) {
	content, err := os.ReadFile(root + "examples/data/cancer.csv")
	require.NoError(t, err)
	lines, files := strings.SplitAfter(strings.TrimSpace(string(content)), "\n"), map[string]string{}
	for i, line := range lines[1:] {
		name, header := fmt.Sprint(i%7, ".csv"), lines[0]
		if line = strings.TrimSpace(line) + "\n"; i%7 == 3 {
			header, line = "id,"+header, "x,"+line
		}
		if files[name] == "" {
			files[name] = header
		}
		files[name] += line
	}
	args := []string{"eval", root + "examples/data/cancer.json", folderOf(t, files)}
	assertAsOnOneMachine(t, onBeam[xgbeam.Result](t, args...), args...)
	args = append(args, "--metric", "auc,error", "--iterations", "0:2", "--missing", "0")
	assertAsOnOneMachine(t, onBeam[xgbeam.Result](t, args...), args...)
}

func TestByWritesAResultForEachKey(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"a.csv": "label,prediction,shop\nno,0.25,007\nyes,0.5,NA\n",
		"b.csv": "Shop;Label;Prediction\n007;yes;0,75\nNA;yes;1\n",
	})
	output := filepath.Join(t.TempDir(), "result.json")
	out, err := command(t, "score", folder, "--metric", "auc,mae", "--by", "shop", "--classes", "no,yes", "--output", output)
	require.NoError(t, err)
	assert.Empty(t, out)
	text, err := os.ReadFile(output)
	require.NoError(t, err)
	var got keyedReport
	require.NoError(t, json.Unmarshal(text, &got))
	assert.EqualValues(t, 4, got.Rows)
	assert.Equal(t, xgbeam.Result{Rows: 2, Metrics: map[string]float64{"auc": 1, "mae": 0.25}}, got.Keys["007"])
	assert.Equal(t, map[string]float64{"mae": 0.25}, got.Keys["NA"].Metrics)
	assert.Contains(t, got.Keys["NA"].Undefined, "auc")
}

func TestFilesInAStore(t *testing.T) {
	for name, content := range map[string]string{
		"a.csv": "label,prediction\n0,0.1\n1,0.2\n", "day=2/b.csv": "label,prediction\n0,0.8\n1,0.9\n",
		"_temporary/c.csv": "label,prediction\n1,0\n", "day=2/.b.csv.crc": "x",
	} {
		memfs.Write("memfs://_bucket/scores/"+name, []byte(content))
	}
	for _, path := range []string{"memfs://_bucket/scores", "memfs://_bucket/scores/", "memfs://_bucket/scores/*"} {
		got := onBeam[xgbeam.Result](t, "score", path, "--metric", "auc")
		assert.Equal(t, xgbeam.Result{Rows: 4, Metrics: map[string]float64{"auc": 0.75}}, got, path)
	}
	_, err := command(t, "score", "memfs://_bucket/scores/a.csv", "--metric", "mae", "--output", "memfs://out.json")
	require.NoError(t, err)
	_, err = command(t, "score", "memfs://out.json", "--metric", "mae")
	require.ErrorContains(t, err, "out.json")
	_, err = command(t, "score", "memfs://_bucket/other", "--metric", "mae")
	require.ErrorContains(t, err, "no data files")
}

func TestFailuresNameTheirCauseAndLeaveTheOutputAlone(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"good.csv": "label,prediction\n1,0.5\n", "margin.csv": "label,prediction\n1,0.5\n\n0,2.3\n", "gap.csv": "label,prediction\n1,\n",
		"none.csv": "label,prediction\n", "other.csv": "label,score\n1,1\n", "result.json": "earlier",
	})
	t.Chdir(folder)
	for args, want := range map[string]string{
		"good.csv margin.csv -m logloss":      `^\S*margin.csv, line 4: logloss: prediction 2.3 [^\n]*margin[^\n]*$`,
		"good.csv gap.csv -m auc":             `^\S*gap.csv, line 2, column "prediction": the cell is empty[^\n]*$`,
		"good.csv other.csv -m mae":           `^\S*other.csv: there is no column "prediction"[^\n]*$`,
		"good.csv -m auc":                     `^auc: [^\n]*$`,
		"none.csv -m mae":                     `^there are no rows to score$`,
		"good.csv -m ndcg":                    `--group`,
		"good.csv -m mae --by shop":           `no column "shop"`,
		"absent-*.csv -m mae":                 `absent-\*.csv`,
		"- -m mae":                            `cannot share a pipe`,
		". -m mae":                            `would overwrite one of the inputs`,
		"good.csv -m mae -o absent/file.json": `cannot write absent/file.json`,
	} {
		_, err := command(t, strings.Fields("score -o result.json "+args)...)
		require.Error(t, err, args)
		assert.Regexp(t, want, err.Error(), args)
	}
	content, err := os.ReadFile("result.json")
	require.NoError(t, err)
	assert.Equal(t, "earlier", string(content))
}

// On a cluster, a worker is this program started anew with flags alone, and shares no memory with the launcher.
func TestWorkerInAnotherProcess(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	folder := t.TempDir()
	boot, output := filepath.Join(folder, "boot"), filepath.Join(folder, "result.json")
	script := fmt.Sprintf(`#!/bin/sh
exec %q --worker=true $(echo "$1" | tr -d "'") --logging_endpoint="${2#*=}" --control_endpoint="${2#*=}" --semi_persist_dir=%q
`, self, folder)
	require.NoError(t, os.WriteFile(boot, []byte(script), 0o700))

	args := []string{"eval", root + "examples/data/wine.json", root + "examples/data/wine.csv", "--metric", "auc,mlogloss"}
	job := exec.CommandContext(t.Context(), self, append(args, "--output", output, "--worker_binary", boot,
		"--environment_type", "PROCESS", "--environment_config", fmt.Sprintf(`{"command": %q}`, boot))...)
	job.Env, job.WaitDelay = append(os.Environ(), asCommand+"=1"), time.Second
	log, err := job.CombinedOutput()
	if !errors.Is(err, exec.ErrWaitDelay) {
		require.NoError(t, err, string(log))
	}
	text, err := os.ReadFile(output)
	require.NoError(t, err)
	var got xgbeam.Result
	require.NoError(t, json.Unmarshal(text, &got))
	assertAsOnOneMachine(t, got, args...)
}
