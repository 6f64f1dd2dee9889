package table

import (
	"slices"
	"sort"
)

// Block is a run of rows from one file. Fields are numbered as they were given to Read.
type Block struct {
	rows   int
	room   int // rows that fields can hold
	fields []values

	origin Position // Line is the number of lines before the block
	lines  int      // lines that the block covers, empty ones included
	jumps  []jump

	data    []byte    // the text that the rows come from
	fetched []fetched // or the Parquet columns
	file    file
	err     error
	ready   chan struct{}
}

type values struct {
	width    int
	float64s []float64
	float32s []float32
	texts    [][]byte
}

// jump marks a row that is not on the line after its predecessor's, for empty lines or line breaks in quotes.
type jump struct{ row, line int }

// Rows returns the number of rows.
func (b *Block) Rows() int { return b.rows }

// Float64 returns the values of a field of that kind, row-major.
func (b *Block) Float64(field int) []float64 {
	return b.fields[field].float64s[:b.rows*b.fields[field].width]
}

// Float32 returns the values of a field of that kind, row-major.
func (b *Block) Float32(field int) []float32 {
	return b.fields[field].float32s[:b.rows*b.fields[field].width]
}

// Text returns the cells of a field of that kind, row-major, without their quotes or padding.
func (b *Block) Text(field int) [][]byte {
	return b.fields[field].texts[:b.rows*b.fields[field].width]
}

// Position returns the file and line of one of the block's rows, counted from 0.
func (b *Block) Position(row int) Position {
	last := jump{row: 0, line: 1}
	if i := sort.Search(len(b.jumps), func(i int) bool { return b.jumps[i].row > row }); i > 0 {
		last = b.jumps[i-1]
	}
	p := b.origin
	p.Line += int64(last.line + row - last.row)
	return p
}

// reserve makes room for rows.
func (b *Block) reserve(fields []Field, rows int) {
	b.fields, b.room = resize(b.fields, len(fields)), rows
	for i, field := range fields {
		v := &b.fields[i]
		v.width = len(field.Columns)
		switch field.Kind {
		case Float64:
			v.float64s = resize(v.float64s, rows*v.width)
		case Float32:
			v.float32s = resize(v.float32s, rows*v.width)
		case Text:
			v.texts = resize(v.texts, rows*v.width)
		}
	}
}

// skipTo records that the next row is on the given line.
func (b *Block) skipTo(line int) {
	if n := len(b.jumps); n > 0 && b.jumps[n-1].row == b.rows {
		b.jumps = b.jumps[:n-1]
	}
	b.jumps = append(b.jumps, jump{b.rows, line})
}

// resize returns a slice of length n with any content, reusing s if it has the room.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow(s[:0:0], n+n/8)
	}
	return s[:n]
}
