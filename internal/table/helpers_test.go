package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// request is a Field whose columns are still names.
type request struct {
	names []string
	Field
}

func required(names ...string) request { return request{names, Field{Required: true}} }
func optional(names ...string) request { return request{names, Field{}} }
func texts(names ...string) request    { return request{names, Field{Kind: Text}} }

func coded(name string, codes *Codes) request {
	return request{[]string{name}, Field{Codes: []*Codes{codes}}}
}

// result is a whole table: for each request its numbers or texts, and for each row its place.
type result struct {
	numbers   [][]float64
	texts     [][]string
	positions []Position
}

// String prints the values, so that NaN compares equal to itself.
func (r result) String() string {
	var fields []string
	for i := range r.numbers {
		if r.texts[i] != nil {
			fields = append(fields, fmt.Sprintf("%q", r.texts[i]))
		} else {
			fields = append(fields, fmt.Sprint(r.numbers[i]))
		}
	}
	return strings.Join(fields, " ")
}

func (r result) lines() (lines []int64) {
	for _, p := range r.positions {
		lines = append(lines, p.Line)
	}
	return lines
}

func inMemory(contents ...string) (sources []Source) {
	for i, content := range contents {
		sources = append(sources, Stream(string(rune('a'+i)), strings.NewReader(content)))
	}
	return sources
}

func fixtures(t testing.TB, names ...string) (sources []Source) {
	for _, name := range names {
		found, err := Files(nil, "testdata/"+name)
		require.NoError(t, err)
		sources = append(sources, found...)
	}
	return sources
}

func readAll(sources []Source, options Options, requests ...request) (result, error) {
	for _, r := range requests {
		options.Expected = append(options.Expected, r.names...)
	}
	t, err := Open(context.Background(), sources, options)
	if err != nil {
		return result{}, err
	}
	defer t.Close()
	var fields []Field
	for _, r := range requests {
		if r.Columns, err = t.Find(r.names...); err != nil {
			return result{}, err
		}
		fields = append(fields, r.Field)
	}
	return drain(t, fields...)
}

func drain(t *Table, fields ...Field) (result, error) {
	all := result{numbers: make([][]float64, len(fields)), texts: make([][]string, len(fields))}
	err := t.Read(context.Background(), fields...)
	for err == nil {
		var b *Block
		if b, err = t.Next(); err == nil {
			all.add(b, fields)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return all, err
}

func (r *result) add(b *Block, fields []Field) {
	for i, field := range fields {
		switch field.Kind {
		case Float64:
			r.numbers[i] = append(r.numbers[i], b.Float64(i)...)
		case Float32:
			for _, v := range b.Float32(i) {
				r.numbers[i] = append(r.numbers[i], float64(v))
			}
		case Text:
			for _, text := range b.Text(i) {
				r.texts[i] = append(r.texts[i], string(text))
			}
		}
	}
	for row := range b.Rows() {
		r.positions = append(r.positions, b.Position(row))
	}
}

// outcome reads one file called "a", and prints its values or the error.
func outcome(content string, options Options, requests ...request) string {
	r, err := readAll(inMemory(content), options, requests...)
	if err != nil {
		return err.Error()
	}
	return r.String()
}
