package table

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/table/parquet"
)

// parquetFile fetches column by column, and decodes by turning those columns into rows.
type parquetFile struct {
	*input
	file      *parquet.File
	columns   *header
	plan      plan
	strands   []strand
	cursors   []*parquet.Cursor // of each strand
	blockRows int
	done      int64 // rows
}

// strand is one Parquet column, read as numbers or as text, and the targets that take it in that form.
type strand struct {
	name    string
	width   int
	numeric bool
	targets []elementTarget
}

type elementTarget struct {
	target
	column, element int // in the header, and in the list
}

// fetched holds a block's entries of one strand.
type fetched struct {
	numbers []float64
	texts   [][]byte
	arena   []byte
}

func openParquet(in *input, options Options) (file, error) {
	at, size, err := in.randomAccess()
	if err != nil {
		return nil, err
	}
	f := &parquetFile{input: in}
	if f.file, err = parquet.Open(at, size); err != nil {
		return nil, err
	}
	var names []string
	var lists []entry
	for _, c := range f.file.Columns {
		if len(names)+c.Width > MaxColumns {
			return nil, errTooWide
		}
		if !c.List() {
			names = append(names, c.Name)
			continue
		}
		lists = append(lists, entry{c.Name, len(names), c.Width})
		for i := range c.Width {
			names = append(names, elementName(c.Name, i))
		}
	}
	f.columns = newHeader(in.Name, Parquet, names, lists, options.Expected)
	f.columns.rowless = f.file.Rows == 0
	return f, nil
}

func (f *parquetFile) header() *header { return f.columns }

func (f *parquetFile) start(p plan) error {
	f.plan, f.blockRows = p, p.rowsPerBlock()
	first := 0
	for _, c := range f.file.Columns {
		numbers, texts := strand{numeric: true}, strand{}
		for element, targets := range p.targets[first : first+c.Width] {
			for _, t := range targets {
				s := &texts
				if t.plain() && c.Numeric() {
					s = &numbers
				}
				s.targets = append(s.targets, elementTarget{t, first + element, element})
			}
		}
		for _, s := range []strand{numbers, texts} {
			if len(s.targets) == 0 {
				continue
			}
			cursor, err := f.file.Cursor(c)
			if err != nil {
				return faultAt(0, c.Name, err)
			}
			s.name, s.width = c.Name, c.Width
			f.strands, f.cursors = append(f.strands, s), append(f.cursors, cursor)
			f.blockRows = min(f.blockRows, max(1, blockCells/c.Width))
		}
		first += c.Width
	}
	f.economize()
	return nil
}

func (f *parquetFile) economize() {
	var narrow, wide []*parquet.Cursor
	for i, s := range f.strands {
		switch {
		case !s.numeric:
		case slices.ContainsFunc(s.targets, func(t elementTarget) bool { return t.kind != Float32 }):
			wide = append(wide, f.cursors[i])
		default:
			narrow = append(narrow, f.cursors[i])
		}
	}
	f.file.Economize(narrow, wide)
}

func (f *parquetFile) fetch(b *Block) error {
	b.lines = int(min(int64(f.blockRows), f.file.Rows-f.done))
	if b.lines == 0 {
		f.reach(1)
		return io.EOF
	}
	b.fetched = resize(b.fetched, len(f.strands))
	for i, s := range f.strands {
		var err error
		if into := &b.fetched[i]; s.numeric {
			into.numbers = resize(into.numbers, b.lines*s.width)
			err = f.cursors[i].Numbers(into.numbers)
		} else {
			into.texts = resize(into.texts, b.lines*s.width)
			into.arena, err = f.cursors[i].Texts(into.texts, resize(into.arena, 1)[:0])
		}
		if ragged, ok := errors.AsType[*parquet.RaggedError](err); ok {
			return faultAt(int(max(ragged.Row-f.done, 0))+1, s.name, err)
		}
		if err != nil {
			return &Error{Column: s.name, Cause: err.Error(), err: err}
		}
	}
	f.done += int64(b.lines)
	f.reach(float64(f.done) / float64(f.file.Rows))
	return nil
}

// Close lets go of the pages at once, as blocks may refer to the file while the next one is read.
func (f *parquetFile) Close() error {
	f.file.Release()
	f.cursors = nil
	return f.input.Close()
}

func (f *parquetFile) decode(b *Block) error {
	b.rows = b.lines
	b.reserve(f.plan.fields, b.rows)
	// A tile's rows stay in the nearest cache while each column adds its values to them.
	tile := max(16, f.blockRows/32)
	for from := 0; from < b.rows; from += tile {
		var first *Error
		for i, s := range f.strands {
			for j := range s.targets {
				t, to := &s.targets[j], min(from+tile, b.rows)
				place := placeTexts
				if s.numeric {
					place = placeNumbers
				}
				row, err := place(b, t, &b.fetched[i], s.width, from, to)
				if err != nil && (first == nil || int64(row+1) < first.Line) {
					first = faultAt(row+1, f.columns.names[t.column], err)
				}
			}
		}
		if first != nil {
			return first
		}
	}
	return nil
}

var errNull = errors.New("the value is null or NaN, " + needsValue)

// placeNumbers stores some rows of one target. An error comes with its row.
func placeNumbers(b *Block, t *elementTarget, source *fetched, width, from, to int) (int, error) {
	numbers, at := source.numbers[from*width+t.element:to*width], from*t.stride+t.offset
	if t.kind == Float32 {
		scatter(b.fields[t.field].float32s[at:], t.stride, numbers, width)
	} else {
		scatter(b.fields[t.field].float64s[at:], t.stride, numbers, width)
	}
	for i := 0; t.required && i < len(numbers); i += width {
		if math.IsNaN(numbers[i]) {
			return from + i/width, errNull
		}
	}
	return 0, nil
}

func scatter[F float32 | float64](dst []F, dstStride int, src []float64, srcStride int) {
	for i, j := 0, 0; j < len(src); i, j = i+dstStride, j+srcStride {
		dst[i] = F(src[j])
	}
}

// placeTexts is placeNumbers for values that come as text.
func placeTexts(b *Block, t *elementTarget, source *fetched, width, from, to int) (int, error) {
	for row := from; row < to; row++ {
		text := source.texts[row*width+t.element]
		switch {
		case text == nil && t.required:
			return row, errNull
		case text == nil && t.kind != Text:
			t.setNumber(b, row, math.NaN())
			continue
		case len(text) == 0 && t.codes != nil:
			// Unlike in CSV, the empty name differs from null.
			if code, ok := t.codes.Lookup(""); ok {
				t.setNumber(b, row, float64(code))
				continue
			}
		}
		if err := t.setCell(b, row, cell{text: text, quoted: true}, pointStyle); err != nil {
			return row, err
		}
	}
	return 0, nil
}
