package table

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFolderIsOneTable(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"_SUCCESS": "done", ".part-1.csv.crc": "crc", "_temporary/part-9.csv": clean,
		"day=1/part-0.csv":    "",
		"day=1/part-1.csv":    clean,
		"day=1/part-2.csv":    "label,prediction\n",
		"day=2/part-0.csv.gz": gzipped("Prediction;id;Label\n0,5;a;1\n"),
	} {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	sources, err := Files(strings.NewReader("label,prediction\n0,1\n"), folder, "-")
	require.NoError(t, err)
	r, err := readAll(sources, Options{}, required("label", "prediction"))
	require.NoError(t, err)
	assert.Equal(t, "[1 0.75 0 0.125 1 0.5 0 1]", r.String())
	assert.Equal(t, []int64{2, 3, 2, 2}, r.lines())
	assert.Equal(t, filepath.Join(folder, "day=2", "part-0.csv.gz"), r.positions[2].File)

	sources, err = Files(nil, filepath.Join(folder, "*", "*.gz"))
	require.NoError(t, err)
	assert.Len(t, sources, 1)

	_, err = Files(nil, t.TempDir())
	require.ErrorContains(t, err, "no data files")
	_, err = Files(nil, filepath.Join(folder, "absent"))
	require.ErrorIs(t, err, fs.ErrNotExist)
}

func TestLaterFilesMustFit(t *testing.T) {
	_, err := readAll(inMemory(clean, "label,score\n1,2\n"), Options{}, required("label", "prediction"))
	require.ErrorContains(t, err, `b: there is no column "prediction"`)
	_, err = readAll(inMemory(clean, "1,0.5\n"), Options{}, required("label"))
	require.ErrorContains(t, err, "the file has no header")
	_, err = readAll(inMemory("5,6\n", "5,6,7\n"), Options{}, required("column1"))
	require.ErrorContains(t, err, "b: the file has 3 columns, but a has 2")
	_, err = readAll(inMemory(clean, clean+"x,1\n"), Options{}, required("label"))
	require.ErrorContains(t, err, `b, line 4, column "label"`)
}

func TestUnnamedColumns(t *testing.T) {
	table, err := Open(t.Context(), inMemory(",Unnamed: 0,x\n0,0,5\n"), Options{})
	require.NoError(t, err)
	defer table.Close()
	assert.Equal(t, []bool{true, true, false}, []bool{table.Unnamed(0), table.Unnamed(1), table.Unnamed(2)})
}

func TestProgressReachesTheSize(t *testing.T) {
	table, err := Open(t.Context(), fixtures(t, "sample-pages.parquet", "sample-german.csv.gz"), Options{})
	require.NoError(t, err)
	defer table.Close()
	r, err := drain(table, Field{Columns: []int{1}})
	require.NoError(t, err)
	assert.Len(t, r.positions, 300)
	read, size := table.Progress()
	assert.EqualValues(t, len(fixture(t, "sample-pages.parquet"))+len(fixture(t, "sample-german.csv.gz")), size)
	assert.Equal(t, size, read)
}

func TestReadErrorIsNotAnEnd(t *testing.T) {
	broken := errors.New("connection lost")
	rows := strings.NewReader(clean + strings.Repeat("1,0.5\n", chunkBytes/2))
	_, err := readAll([]Source{Stream("remote", io.MultiReader(rows, iotest.ErrReader(broken)))}, Options{}, required("label"))
	assert.ErrorIs(t, err, broken)
}

func TestCancelDoesNotWaitForAPipe(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	start := strings.NewReader(clean + strings.Repeat("1,0.5\n", headBytes))
	table, err := Open(ctx, []Source{Stream("pipe", io.MultiReader(start, silent))}, Options{})
	require.NoError(t, err)
	require.NoError(t, table.Read(ctx, Field{Columns: []int{0}}))
	go cancel()
	_, err = table.Next()
	require.ErrorIs(t, err, context.Canceled)
	table.Close()

	_, err = Open(ctx, []Source{Stream("pipe", silent)}, Options{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestOneFileIsReadAsPartOfItsTable(t *testing.T) {
	first, err := Open(t.Context(), inMemory("x,y\n1,2\n"), Options{})
	require.NoError(t, err)
	defer first.Close()
	options := Options{First: first.Columns()}

	assert.Equal(t, "[4 3]", outcome("Y;X\n3;4\n", options, required("x", "y")))
	assert.Equal(t, "[]", outcome("", options, required("x")), "an empty shard has no rows")
	assert.Contains(t, outcome("x\n1\n", options, required("y")), `no column "y"`)
}
