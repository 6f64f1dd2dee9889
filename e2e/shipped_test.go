//go:build e2e

package e2e

import (
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"
)

func TestShippedArchive(t *testing.T) {
	archives, err := filepath.Glob(filepath.Join(root, "dist", "xgeval-*-linux-"+runtime.GOARCH+".tar.gz"))
	require.NoError(t, err)
	require.Len(t, archives, 1, "run make test-dist")
	dir := t.TempDir()
	succeed(t, dir, nil, "tar", "--strip-components=1", "-xzf", archives[0])
	assert.Contains(t, succeed(t, dir, nil, "./xgeval", "eval", "examples/data/cancer.json", "examples/data/cancer.csv"), trainingLog)
	assert.FileExists(t, filepath.Join(dir, "LICENSE"))
	version := strings.Fields(succeed(t, dir, nil, "./xgeval", "--version"))
	assert.Contains(t, archives[0], "-"+version[len(version)-1]+"-")

	binary, err := elf.Open(filepath.Join(dir, "xgeval"))
	require.NoError(t, err)
	defer binary.Close()
	assert.Nil(t, binary.Section(".dynamic"), "it is static")
}

// publish commits the working tree to a new repository, and returns the environment in which the go command
// finds the module there. The module cache is a new one, as this release must not outlive the test.
func publish(t *testing.T, version string) []string {
	repository := t.TempDir()
	succeed(t, repository, nil, "git", "init", "--quiet", "--bare")
	for _, step := range []string{"add --all", "commit --quiet --message release", "tag " + version} {
		succeed(t, root, []string{"GIT_DIR=" + repository, "GIT_WORK_TREE=" + root, "GIT_CONFIG_GLOBAL=" + os.DevNull},
			strings.Fields("git -c user.name=test -c user.email=test@example.invalid "+step)...)
	}
	known := strings.Split(succeed(t, root, nil, "go", "env", "GOMODCACHE", "GOPROXY"), "\n")
	return []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GIT_ALLOW_PROTOCOL=file", "GOPRIVATE=github.com/xgeval", "GONOPROXY=github.com/xgeval", "GOSUMDB=off",
		"GOPROXY=file://" + known[0] + "/cache/download," + known[1], "GOMODCACHE=" + t.TempDir(),
		"GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
	}
}

const service = `package main

import (
	"fmt"
	"os"

	"github.com/xgeval/xgeval"
)

func main() {
	m, err := xgeval.LoadModel(os.Args[1])
	if err != nil {
		panic(err)
	}
	fmt.Println(m.Predict(xgeval.Dense([]float32{54, 2, 36.1, 115, 163, 98.4, 43, 4, 4.6821, 101}, 10)))
	fmt.Println(xgeval.Score("mae", xgeval.Data[float32]{Predictions: []float32{1, 2}, Labels: []float32{2, 4}}))
}
`

func TestShippedModule(t *testing.T) {
	const version = "v0.0.1"
	env := publish(t, version)

	t.Run("go install", func(t *testing.T) {
		dir := t.TempDir()
		succeed(t, dir, append(env, "GOBIN="+dir), "go", "install", module+"/cmd/xgeval@"+version)
		assert.Contains(t, succeed(t, dir, nil, "./xgeval", "eval", example("cancer.json"), example("cancer.csv")), trainingLog)
		assert.Contains(t, succeed(t, dir, nil, "./xgeval", "--version"), version)
	})
	t.Run("go get", func(t *testing.T) {
		dir := t.TempDir()
		write(t, dir, "main.go", service)
		for _, step := range []string{"go mod init service", "go get " + module + "@" + version, "go build"} {
			succeed(t, dir, env, strings.Fields(step)...)
		}
		assert.Equal(t, "[239.56245] <nil>\n1.5 <nil>\n", succeed(t, dir, nil, "./service", example("diabetes.json")))

		info, err := buildinfo.ReadFile(filepath.Join(dir, "service"))
		require.NoError(t, err)
		for _, linked := range info.Deps {
			assert.NotRegexp(t, `wazero|gorgonia|parquet|compress|cobra`, linked.Path)
		}
		assert.NotRegexp(t, `internal/table|backend/(wasm|cuda)|encoding/csv|runtime/cgo`, succeed(t, dir, env, "go", "list", "-deps"))
	})
}

func TestShippedWASI(t *testing.T) {
	binary, err := os.ReadFile(filepath.Join(root, "bin", "xgeval.wasm"))
	require.NoError(t, err, "run make test-dist")
	engine := wazero.NewRuntime(t.Context())
	defer engine.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), engine)
	compiled, err := engine.CompileModule(t.Context(), binary)
	require.NoError(t, err)

	out := t.TempDir()
	mounts := wazero.NewFSConfig().WithReadOnlyDirMount(root, "/").WithDirMount(out, "/out")
	guest := func(stdin, line string) (string, error) {
		var output bytes.Buffer
		_, err := engine.InstantiateModule(t.Context(), compiled, wazero.NewModuleConfig().WithName("").WithFSConfig(mounts).
			WithSysNanotime().WithSysNanosleep().WithArgs(strings.Fields("xgeval "+line)...).
			WithStdin(strings.NewReader(stdin)).WithStdout(&output).WithStderr(&output))
		return output.String(), err
	}

	const predict = "predict examples/data/wine.json examples/data/wine.csv"
	for _, line := range []string{
		"eval examples/data/cancer.json examples/data/cancer.csv --metric logloss,auc --by-round --json --backend cpu",
		"score internal/table/testdata/sample-pandas.parquet --prediction single --metric rmse --json --backend cpu",
		predict,
	} {
		output, err := guest("", line)
		require.NoError(t, err, output)
		assert.Equal(t, succeed(t, root, nil, append([]string{program}, strings.Fields(line)...)...), output, "the native bits")
	}

	output, err := guest("", predict+" --output /out/wine.csv")
	require.NoError(t, err, output)
	assert.Equal(t, succeed(t, root, nil, append([]string{program}, strings.Fields(predict)...)...), succeed(t, out, nil, "cat", "wine.csv"))

	output, err = guest("label,prediction\n1,3\n", "score --fail-if mae>1")
	assert.Contains(t, output, "mae  2\n")
	assert.ErrorIs(t, err, sys.NewExitError(3))
}
