package table

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind is the type that a field's cells are read as.
type Kind int

// The kinds of field. Float32 rounds the nearest float64, as pandas followed by XGBoost does.
const (
	Float64 Kind = iota
	Float32
	Text
)

// Field asks for some columns as one row-major matrix. A column may appear in several fields.
type Field struct {
	Columns []int
	Kind    Kind
	// Required makes a missing value an error. Otherwise it is NaN, or empty text.
	Required bool
	// Codes is empty, or has an entry for each column: nil for numbers, else the names that its cells hold.
	Codes []*Codes
}

// Codes turns the names of categories or classes into numbers.
//
// A cell is looked up as it stands, so NA can be a name and 01234 is not 1234, and then without its padding.
// Only after that can it mean a missing value. If the empty text is a name, an empty cell is an error.
type Codes struct {
	// Lookup returns a name's code. It is called from several goroutines and must not keep its argument.
	Lookup func(name string) (code int, ok bool)
	// Integers says that the names are whole numbers, so that the cell 2.0 is looked up as "2".
	Integers bool
	// Unknown completes the error for a cell that is no name: `"x" is not …`.
	Unknown string
	// UnknownIsMissing reads such a cell as missing instead.
	UnknownIsMissing bool
}

// Classes returns the codes 0, 1, … for the given class names.
func Classes(names []string) *Codes {
	codes := make(map[string]int, len(names))
	integers := true
	for code, name := range names {
		codes[name] = code
		n, err := strconv.Atoi(name)
		integers = integers && err == nil && strconv.Itoa(n) == name
	}
	return &Codes{
		Lookup:   func(name string) (int, bool) { code, ok := codes[name]; return code, ok },
		Integers: integers,
		Unknown:  "one of the classes " + strings.Join(names, ", "),
	}
}

var errEmptyName = errors.New(`an empty cell is ambiguous, as "" is also a name here; write NA for a missing value`)

// code returns a cell's code, or NaN if it is missing.
func (c *Codes) code(cell string, style numberStyle) (float64, error) {
	if code, ok := c.Lookup(cell); ok {
		if cell == "" {
			return 0, errEmptyName
		}
		return float64(code), nil
	}
	name := strings.TrimSpace(cell)
	if name != cell {
		return c.code(name, style)
	}
	if isMissing(name) {
		return math.NaN(), nil
	}
	if c.Integers {
		if v, err := style.parse(name); err == nil && v == math.Trunc(v) && math.Abs(v) < 1<<53 {
			if code, ok := c.Lookup(strconv.FormatInt(int64(v), 10)); ok {
				return float64(code), nil
			}
		}
	}
	return c.unknown(name)
}

func (c *Codes) unknown(name string) (float64, error) {
	switch {
	case !utf8.ValidString(name):
		return 0, fmt.Errorf("%s is not %s; %s", quote(name), c.Unknown, notUTF8)
	case c.UnknownIsMissing:
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("%s is not %s", quote(name), c.Unknown)
}

// plan says where the columns of one file go.
type plan struct {
	fields  []Field
	targets [][]target // by column of the file
}

// blockCells bounds the values in a block of a format whose rows can be far wider than their bytes.
const blockCells = 128 << 10

// rowsPerBlock keeps a block within blockCells, unless one row is more than that.
func (p plan) rowsPerBlock() int {
	width := 0
	for _, field := range p.fields {
		width += len(field.Columns)
	}
	return max(1, blockCells/max(width, 4))
}

// target is one column of one field.
type target struct {
	field, offset, stride int
	kind                  Kind
	required              bool
	codes                 *Codes
}

func newTarget(field Field, index, offset int) target {
	t := target{field: index, offset: offset, stride: len(field.Columns), kind: field.Kind, required: field.Required}
	if len(field.Codes) > 0 {
		t.codes = field.Codes[offset]
	}
	return t
}

// plain reports whether the target takes numbers as they are.
func (t *target) plain() bool { return t.kind != Text && t.codes == nil }

// setNumber stores a value in a numeric target.
func (t *target) setNumber(b *Block, row int, v float64) {
	if t.kind == Float32 {
		b.fields[t.field].float32s[row*t.stride+t.offset] = float32(v)
	} else {
		b.fields[t.field].float64s[row*t.stride+t.offset] = v
	}
}

// setCell converts a cell's text and stores it. A Text target keeps the slice.
func (t *target) setCell(b *Block, row int, c cell, style numberStyle) error {
	if t.kind == Text {
		text := c.trimmed()
		if t.required && (len(text) == 0 || !c.quoted && isMissing(view(text))) {
			return missingValue(view(text))
		}
		b.fields[t.field].texts[row*t.stride+t.offset] = text
		return nil
	}
	v, err := t.convert(view(c.text), style)
	if err == nil {
		t.setNumber(b, row, v)
	}
	return err
}

func (t *target) convert(text string, style numberStyle) (v float64, err error) {
	if t.codes != nil {
		v, err = t.codes.code(text, style)
	} else {
		v, err = style.parse(text)
	}
	if err == nil && t.required && math.IsNaN(v) {
		err = missingValue(text)
	}
	return v, err
}

const needsValue = "but this column needs a value in every row; fill it in or remove the row"

func missingValue(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("the cell is empty, " + needsValue)
	}
	return fmt.Errorf("%s means missing, %s", quote(text), needsValue)
}
