//go:build e2e

package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// cycle reads as its text over and over.
type cycle struct {
	text []byte
	at   int
}

func (c *cycle) Read(p []byte) (int, error) {
	n := copy(p, c.text[c.at:])
	c.at = (c.at + n) % len(c.text)
	return n, nil
}

func endless(start, repeated string) io.Reader {
	return io.MultiReader(strings.NewReader(start), &cycle{text: bytes.Repeat([]byte(repeated), 1+(64<<10)/len(repeated))})
}

const (
	diabetesHeader = "age,sex,bmi,bp,s1,s2,s3,s4,s5,s6,label\n"
	diabetesRow    = "54,2,36.1,115,163,98.4,43,4,4.6821,101,321\n"
)

func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	const rows, limit = 4_000_000, 100e6 // the features alone would take 160 MB
	for _, args := range [][]string{
		{"score", "--metric", "rmse,mae,r2", "--label", "s1,s2,s3", "--prediction", "s4,s5,s6", "--group", "age"},
		{"eval", example("diabetes.json"), "--iterations", "0:5", "--by-round"},
		{"predict", example("diabetes.json"), "--id", "age,sex", "--iterations", "0:5"},
	} {
		c := command("", nil, append([]string{program}, args...)...)
		c.Stdin = io.LimitReader(endless(diabetesHeader, diabetesRow), int64(len(diabetesHeader)+rows*len(diabetesRow)))
		require.NoError(t, c.Run(), args)
		assert.Less(t, float64(c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss<<10), limit, args)
	}
}

// TestLimits gives input without an end, so that a command which tried to read it all would run out of memory.
func TestLimits(t *testing.T) {
	dir := t.TempDir()
	huge := write(t, dir, "huge.json", "{")
	require.NoError(t, os.Truncate(huge, 3<<30))
	text, err := os.ReadFile(example("diabetes.json"))
	require.NoError(t, err)
	claiming := write(t, dir, "claiming.json", strings.ReplaceAll(string(text), `"num_feature":"10"`, `"num_feature":"2000000000"`))

	for _, c := range []struct {
		name, args string
		stdin      io.Reader
		want       string
	}{
		{"long header", "score -m rmse", endless("", "x"), "16 MiB"},
		{"long row", "score -m rmse", endless("label,prediction\n1,1\n1,", "1"), "16 MiB"},
		{"open quote", "score -m rmse", endless("label,prediction\n1,1\n1,\"", "1,1\n"), "16 MiB"},
		{"many columns", "score -m rmse", endless("label,prediction", strings.Repeat(",x", 1<<20)+"\n"), "262144"},
		{"large model", "inspect " + huge, nil, "limit"},
		{"nested model", "inspect /dev/stdin", endless(`{"x":`, "["), "limit"},
		{"long name", "inspect /dev/stdin", endless(`{"learner":{"feature_names":["`, "x"), "limit"},
		{"claimed features", "predict " + claiming, nil, "limit"},
	} {
		t.Run(c.name, func(t *testing.T) {
			capped := command("", nil, "bash", "-c", "ulimit -v 1048576 && exec "+program+" "+c.args)
			capped.Stdin = c.stdin
			output, _ := capped.CombinedOutput()
			assert.Equal(t, 1, capped.ProcessState.ExitCode())
			assert.Regexp(t, `\Axgeval: .*`+c.want+`.*\n\z`, fmt.Sprintf("%.500s", output))
		})
	}
}

// terminal returns the two ends of a new pseudo-terminal.
func terminal(t *testing.T) (screen *bufio.Reader, device *os.File) {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { master.Close() })
	require.NoError(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	device, err = os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	return bufio.NewReader(master), device
}

func TestProgressThenInterrupt(t *testing.T) {
	dir := t.TempDir()
	output := write(t, dir, "out.csv", "precious")
	screen, device := terminal(t)
	c := exec.CommandContext(t.Context(), program, "predict", example("diabetes.json"), "--output", output)
	c.Stderr = device
	stdin, err := c.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, c.Start())
	device.Close()
	_, err = io.WriteString(stdin, diabetesHeader+strings.Repeat(diabetesRow, 200_000)) // and then it stalls
	require.NoError(t, err)

	status, err := screen.ReadString('d')
	require.NoError(t, err)
	assert.Regexp(t, `\r\d+ MB read`, status)
	require.NoError(t, c.Process.Signal(os.Interrupt))
	require.Error(t, c.Wait())
	assert.Equal(t, 130, c.ProcessState.ExitCode())
	rest, _ := io.ReadAll(screen) // a terminal ends in an error
	assert.Contains(t, string(rest), " \rxgeval: interrupted")

	left, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{output}, left)
	text, err := os.ReadFile(output)
	require.NoError(t, err)
	assert.Equal(t, "precious", string(text))
}

func TestKeyboardIsNotData(t *testing.T) {
	_, device := terminal(t)
	defer device.Close()
	c := command("", nil, program, "score", "--metric", "rmse")
	c.Stdin = device
	output, _ := c.CombinedOutput()
	assert.Contains(t, string(output), "name a data file")
}

func TestFullDiskIsAFailure(t *testing.T) {
	for _, verb := range []string{"predict", "eval"} {
		output, err := command("", nil, "bash", "-c", `"$@" >/dev/full`, "-", program, verb, example("wine.json"), example("wine.csv")).CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(output), "no space left")
	}
}
