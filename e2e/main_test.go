//go:build e2e

package e2e

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// root is the checkout, and program the command as `make` builds it.
var root, program string

// asMake is the environment of a static build, which shares its compiled packages with `make`.
var asMake = []string{"CGO_ENABLED=0", "GOFLAGS=-trimpath"}

func TestMain(m *testing.M) {
	scratch, err := os.MkdirTemp("", "xgeval-e2e")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	if root, err = filepath.Abs(".."); err != nil {
		log.Panic(err)
	}
	program = filepath.Join(scratch, "xgeval")
	if output, err := command(root, asMake, "go", "build", "-o", program, "./cmd/xgeval").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	m.Run()
}

func command(dir string, env []string, args ...string) *exec.Cmd {
	c := exec.Command(args[0], args[1:]...)
	c.Dir, c.Env = dir, append(os.Environ(), env...)
	return c
}

// succeed returns all that a command prints.
func succeed(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	output, err := command(dir, env, args...).CombinedOutput()
	require.NoError(t, err, "%v\n%s", args, output)
	return string(output)
}

func example(name string) string { return filepath.Join(root, "examples", "data", name) }

// trainingLog is the last line of XGBoost's log for the cancer model, as the command prints it.
const trainingLog = "logloss  0.12912316\n"

func write(t *testing.T, dir, name, text string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
