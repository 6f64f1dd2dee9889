package parquet

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// readInTurns reads every numeric column, two rows at a time, with room for so many words each, or none.
func readInTurns(t *testing.T, content []byte, words int, narrow bool) (columns [][]float64) {
	f, err := Open(bytes.NewReader(content), int64(len(content)))
	require.NoError(t, err)
	defer f.Release()
	f.commons = releasedCommons.Get().(*commons)
	for _, column := range f.Columns {
		if column.Numeric() {
			c, err := f.Cursor(column)
			require.NoError(t, err)
			if words > 0 && c.canTakeTurns() {
				c.takeTurns(make([]float64, words), narrow)
			}
			columns = append(columns, make([]float64, c.entries()))
		}
	}
	for row := 0; row < int(f.Rows); row += 2 {
		for i, c := range f.cursors {
			numbers := columns[i][row*c.column.Width:][:2*c.column.Width]
			require.NoError(t, c.Numbers(numbers))
			for j := 0; narrow && j < len(numbers); j++ {
				numbers[j] = float64(float32(numbers[j]))
			}
		}
	}
	return columns
}

func TestTakingTurnsChangesNoValue(t *testing.T) {
	paths, err := filepath.Glob("../testdata/sample-*.parquet")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, narrow := range []bool{false, true} {
			want := fmt.Sprint(readInTurns(t, content, 0, narrow))
			for _, words := range []int{1, 3, 8, 25, 1000} {
				require.Equal(t, want, fmt.Sprint(readInTurns(t, content, words, narrow)), "%s, %d words", path, words)
			}
		}
	}
}

func TestManyLargeColumnsStayWithinTheBudget(t *testing.T) {
	content, err := os.ReadFile("../testdata/sample-pages.parquet")
	require.NoError(t, err)
	for count, shared := range map[int]bool{50: false, 60: true, 2000: true} {
		f, err := Open(bytes.NewReader(content), int64(len(content)))
		require.NoError(t, err)
		double := f.Columns[slices.IndexFunc(f.Columns, func(c Column) bool { return c.Name == "double" })]
		f.groups[0].Chunks[double.index].Meta.PlainBytes = 8 * usualPageBytes
		for range count {
			_, err := f.Cursor(double)
			require.NoError(t, err)
		}
		f.Economize(nil, f.cursors)
		buffers := map[*byte]bool{}
		for _, c := range f.cursors {
			first := make([]float64, 3)
			require.NoError(t, c.Numbers(first))
			require.Equal(t, []float64{0, 1.0 / 7, 2.0 / 7}, first)
			buffers[&c.valuePage[0]] = true
		}
		if shared {
			require.Len(t, buffers, 1)
			require.LessOrEqual(t, 8*len(f.commons.ahead), aheadBudget)
		} else {
			require.Len(t, buffers, count)
		}
	}
}
