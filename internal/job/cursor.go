package job

import (
	"context"
	"errors"
	"io"
	"slices"
	"sort"

	"github.com/xgeval/xgeval/internal/table"
	"github.com/xgeval/xgeval/metric"
)

// A cursor hands out the rows of a table in pieces of any size, and remembers where a batch's rows came from.
type cursor struct {
	*table.Table
	name   string // of the first file
	fields []table.Field

	block    *table.Block
	from, to int   // the current piece of the block
	rows     int64 // up to the end of that piece
	runs     []run
}

// A run is rows of a batch that stand on consecutive lines.
type run struct {
	row   int
	place table.Position
}

func openCursor(ctx context.Context, sources []table.Source, options table.Options) (*cursor, error) {
	t, err := table.Open(ctx, sources, options)
	if err != nil {
		return nil, err
	}
	return &cursor{Table: t, name: sources[0].Name}, nil
}

// available returns the number of rows that the next piece can have, which is 0 at the end of the table.
func (c *cursor) available() (int, error) {
	if c.block == nil || c.to == c.block.Rows() {
		block, err := c.Next()
		c.block, c.from, c.to = block, 0, 0
		if errors.Is(err, io.EOF) {
			return 0, nil
		}
		if err != nil {
			return 0, err
		}
	}
	return c.block.Rows() - c.to, nil
}

// take moves on to a piece of n rows, which goes into the batch from the given row on.
func (c *cursor) take(n, batchRow int) {
	c.from, c.to, c.rows = c.to, c.to+n, c.rows+int64(n)
	if batchRow == 0 {
		c.runs = c.runs[:0]
	}
	for from := c.from; from < c.to; {
		place := c.block.Position(from)
		c.runs = append(c.runs, run{batchRow + from - c.from, place})
		from += sort.Search(c.to-from, func(i int) bool { return c.block.Position(from+i).Line != place.Line+int64(i) })
	}
}

// position returns the file and line of a row of the batch.
func (c *cursor) position(row int) table.Position {
	r := c.runs[sort.Search(len(c.runs), func(i int) bool { return c.runs[i].row > row })-1]
	r.place.Line += int64(row - r.row)
	return r.place
}

// count reads to the end, and returns the number of rows in the table.
func (c *cursor) count() (int64, error) {
	for {
		n, err := c.available()
		if n == 0 {
			return c.rows, err
		}
		c.take(n, 0)
	}
}

// A field is some columns of a cursor. The zero value is a field that is not read.
type field struct {
	cursor  *cursor
	index   int
	columns []int
}

func (c *cursor) add(f table.Field) field {
	c.fields = append(c.fields, f)
	return field{c, len(c.fields) - 1, f.Columns}
}

func (f field) width() int { return len(f.columns) }

func (f field) name(i int) string { return f.cursor.Names()[f.columns[i]] }

func (f field) names() []string {
	names := make([]string, f.width())
	for i := range names {
		names[i] = f.name(i)
	}
	return names
}

// fault returns an error about a row of the batch and the field's i-th column, or all of them if i is negative.
func (f field) fault(row, i int, cause string) error {
	err := &table.Error{Position: f.cursor.position(row), Cause: cause}
	if i >= 0 || f.width() == 1 {
		err.Column = f.name(min(max(i, 0), f.width()-1))
	}
	return err
}

func kindOf[F metric.Float]() table.Kind {
	if _, narrow := any(F(0)).(float32); narrow {
		return table.Float32
	}
	return table.Float64
}

// numbers is a field with room to join its pieces.
type numbers[F metric.Float] struct {
	field
	joined []F
}

// extend returns the batch's values so far followed by the current piece. A piece that has the least rows of a
// batch by itself is not copied.
func (n *numbers[F]) extend(sofar []F, least int) []F {
	c := n.cursor
	if c == nil {
		return nil
	}
	var piece []F
	switch typed := any(&piece).(type) {
	case *[]float32:
		*typed = c.block.Float32(n.index)
	case *[]float64:
		*typed = c.block.Float64(n.index)
	}
	piece = piece[c.from*n.width() : c.to*n.width()]
	missing := least*n.width() - len(sofar)
	if n.joined = n.joined[:len(sofar)]; len(sofar) > 0 {
		n.joined = slices.Grow(n.joined, missing) // in one step, but not for a file of one piece
	} else if len(piece) >= missing {
		return piece
	}
	n.joined = append(n.joined, piece...)
	return n.joined
}

// texts is numbers for a field of text.
type texts struct {
	field
	joined [][]byte
	bytes  []byte
}

func (t *texts) piece() [][]byte {
	return t.cursor.block.Text(t.index)[t.cursor.from*t.width() : t.cursor.to*t.width()]
}

func (t *texts) extend(sofar [][]byte, least int) [][]byte {
	if t.cursor == nil {
		return nil
	}
	if len(sofar) == 0 {
		if t.joined, t.bytes = t.joined[:0], t.bytes[:0]; len(t.piece()) >= least*t.width() {
			return t.piece()
		}
	}
	for _, cell := range t.piece() {
		t.bytes = append(t.bytes, cell...)
		t.joined = append(t.joined, t.bytes[len(t.bytes)-len(cell):])
	}
	return t.joined
}
