package table

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzNumber compares both number parsers with strconv.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{
		"0", "-0.0", "1.", "1e23", "9007199254740993.0", "0.99999999999999999", "9999999999999999999", "1.5e-64", "1e+065",
		"0.00000000000000000000001", "0.000000000000000000000001", "18.446744073709551616", "1.234,5%",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkDecimal(t, text)
		got, err := pointStyle.parse(text)
		if want, theirs := strconv.ParseFloat(text, 64); theirs == nil && !math.IsNaN(want) && !strings.ContainsAny(text, "xX_") {
			require.NoError(t, err)
			require.Equal(t, math.Float64bits(want), math.Float64bits(got))
		}
	})
}

// FuzzCells compares the splitting of rows with encoding/csv, and checks that chunks end only where rows end.
func FuzzCells(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2", "\"a\"\"\n\",\"\"\n,", "\"a\\\"b\",c\n\"5\\\"\",\n\"x\"", "5\", \"a\n\" ,b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		const comma = separator(',')
		text := []byte(content + "\n")
		var rows [][]string
		ends := []int{0}
		var err error
		for p := 0; p < len(text) && err == nil; {
			var cells []cell
			if cells, p, err = comma.row(nil, text, p); err == nil && (len(cells) > 1 || cells[0].quoted || len(cells[0].text) > 0) {
				rows = append(rows, nil)
				for _, c := range cells {
					rows[len(rows)-1] = append(rows[len(rows)-1], string(c.text))
				}
			}
			ends = append(ends, p)
		}
		for n := 0; err == nil && n <= min(len(text), 200); n++ {
			require.True(t, slices.Contains(ends, comma.cut(text[:n], false)), "cut after %d bytes", n)
		}
		reader := csv.NewReader(strings.NewReader(content))
		reader.FieldsPerRecord = -1
		if want, theirs := reader.ReadAll(); theirs == nil && !strings.Contains(content, "\r") {
			require.NoError(t, err)
			require.Equal(t, want, rows)
		}
	})
}

// FuzzText requires an *Error or rows from any text. Asking for a column twice takes it off the fast path,
// which must change nothing.
func FuzzText(f *testing.F) {
	for _, seed := range []string{
		clean, "Title\n\nx;y\r\n1,5;\"2\"\r\n;\r\nNA;5%\r\n", "\"x\" \"y\"\n\"1\" 1 2\n", "sep=|\n1|2\n", "1:2 qid:3 0:1 2:.5 # a\n",
		"\xff\xfex\x00\n\x001\x00", gzipped(clean),
	} {
		f.Add(seed, uint8(0xff))
	}
	f.Fuzz(func(t *testing.T, content string, mask uint8) {
		fast, fastErr := readMasked(t, content, mask, 1)
		slow, slowErr := readMasked(t, content, mask, 2)
		require.Equal(t, slowErr, fastErr)
		if fastErr == nil {
			slow.numbers = slow.numbers[:len(fast.numbers)]
			require.Equal(t, slow.String(), fast.String())
			require.Equal(t, slow.positions, fast.positions)
		}
	})
}

// FuzzParquet requires an *Error or rows from any damage.
func FuzzParquet(f *testing.F) {
	paths, err := filepath.Glob("testdata/*.parquet")
	require.NoError(f, err)
	for _, path := range paths {
		f.Add(fixture(f, filepath.Base(path)), uint8(0xde))
	}
	f.Fuzz(func(t *testing.T, content string, mask uint8) {
		table, err := Open(context.Background(), seekable(content), Options{})
		if err == nil {
			defer table.Close()
			numbers, texts := masked(table, mask), masked(table, ^mask)
			err = table.Read(context.Background(), Field{Columns: numbers}, Field{Columns: texts, Kind: Text})
		}
		// A few bytes can rightly stand for billions of rows.
		for blocks := 0; err == nil && blocks < 3; blocks++ {
			_, err = table.Next()
		}
		if !errors.Is(err, io.EOF) {
			requireFault(t, err)
		}
	})
}

type seekableText struct {
	*strings.Reader
	io.Closer
}

func seekable(content string) []Source {
	open := func() (io.ReadCloser, error) { return seekableText{strings.NewReader(content), io.NopCloser(nil)}, nil }
	return []Source{{Name: "a", Size: int64(len(content)), Open: open}}
}

func masked(table *Table, mask uint8) (columns []int) {
	for column := range min(len(table.Names()), 32) {
		if mask>>(column%8)&1 == 1 {
			columns = append(columns, column)
		}
	}
	return columns
}

func readMasked(t *testing.T, content string, mask uint8, times int) (r result, err error) {
	table, err := Open(context.Background(), seekable(content), Options{Features: threeFeatures.Features, Threads: 1})
	if err == nil {
		defer table.Close()
		r, err = drain(table, slices.Repeat([]Field{{Columns: masked(table, mask)}}, times)...)
	}
	requireFault(t, err)
	return r, err
}

func requireFault(t *testing.T, err error) {
	if err != nil {
		var fault *Error
		require.ErrorAs(t, err, &fault)
		require.Equal(t, "a", fault.File)
	}
}
