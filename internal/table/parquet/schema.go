package parquet

import (
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// Column is a leaf of the schema.
type Column struct {
	Name  string // members of structs are joined by dots
	Width int    // values in a row: 1, or the usual length of a list

	index                  int
	physical               format.Type
	size                   int // of a decoded value in bytes; 0 if that varies
	meaning                meaning
	scale                  int // a decimal's digits after the point, or a timestamp's after the second
	definition, repetition int // highest levels
}

// meaning is what a column's bytes stand for, where its physical type does not say.
type meaning int

const (
	plain meaning = iota
	unsigned
	decimal
	float16
	date
	timestamp
	uuid
)

// List reports whether each row holds a list of values.
func (c Column) List() bool { return c.repetition == 1 }

// Numeric reports whether Cursor.Numbers can read the column. Cursor.Texts reads any.
func (c Column) Numeric() bool {
	return c.meaning == float16 || c.meaning <= unsigned && c.physical != format.ByteArray && c.physical != format.FixedLenByteArray
}

// leavesOf flattens the schema, which is stored as a tree in depth-first order.
func leavesOf(schema []format.SchemaElement) ([]Column, error) {
	if len(schema) == 0 {
		return nil, damaged("no schema")
	}
	w := schemaWalk{rest: schema[1:]}
	if err := w.children(schema[0], Column{}, 0, 0); err != nil {
		return nil, err
	}
	if len(w.rest) > 0 || len(w.leaves) == 0 {
		return nil, damaged("the schema is not a tree")
	}
	return w.leaves, nil
}

type schemaWalk struct {
	rest   []format.SchemaElement
	leaves []Column
}

// children walks below a group. The next few levels may be wrappers that the format puts around a list's values.
func (w *schemaWalk) children(group format.SchemaElement, parent Column, wrappers, depth int) error {
	for range group.NumChildren.V {
		if len(w.rest) == 0 || depth > maxDepth || len(parent.Name) > 1<<10 {
			return damaged("the schema is not a tree")
		}
		element, column, below := w.rest[0], parent, wrappers-1
		w.rest = w.rest[1:]
		if wrappers <= 0 || group.NumChildren.V > 1 {
			column.Name = parent.Name + element.Name
		} else {
			column.Name = strings.TrimSuffix(parent.Name, ".")
		}
		if element.RepetitionType.V != format.Required {
			column.definition++
		}
		if element.RepetitionType.V == format.Repeated {
			column.repetition++
		}
		if element.Type.Valid && element.NumChildren.V == 0 {
			if err := w.addLeaf(column, element); err != nil {
				return err
			}
			continue
		}
		if converted(element, deprecated.List) {
			below = 2
		}
		column.Name += "."
		if err := w.children(element, column, below, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (w *schemaWalk) addLeaf(c Column, element format.SchemaElement) error {
	c.index, c.physical = len(w.leaves), element.Type.V
	switch c.physical {
	case format.Boolean, format.Int32, format.Float:
		c.size = 4
	case format.Int64, format.Double:
		c.size = 8
	case format.Int96:
		c.size = 12
	case format.FixedLenByteArray:
		c.size = int(element.TypeLength.V)
	}
	const maxScale = 76 // of a decimal of 256 bits
	c.meaning, c.scale = meaningOf(element)
	if c.size <= 0 && c.physical != format.ByteArray || c.scale < 0 || c.scale > maxScale {
		return damaged("column %q has an impossible type", c.Name)
	}
	w.leaves = append(w.leaves, c)
	return nil
}

// meaningOf reads both kinds of annotation. Writers give the older one too, wherever it can say the same.
func meaningOf(element format.SchemaElement) (meaning, int) {
	switch logical := element.LogicalType.Value.(type) {
	case *format.TimestampType:
		switch logical.Unit.Value.(type) {
		case *format.MilliSeconds:
			return timestamp, 3
		case *format.MicroSeconds:
			return timestamp, 6
		}
		return timestamp, 9
	case *format.Float16Type:
		return float16, 0
	case *format.UUIDType:
		return uuid, 0
	}
	switch {
	case element.Type.V == format.Int96:
		return timestamp, 9
	case converted(element, deprecated.TimestampMillis):
		return timestamp, 3
	case converted(element, deprecated.TimestampMicros):
		return timestamp, 6
	case converted(element, deprecated.Date):
		return date, 0
	case converted(element, deprecated.Decimal):
		return decimal, int(element.Scale.V)
	case converted(element, deprecated.Uint32, deprecated.Uint64):
		return unsigned, 0
	}
	return plain, 0
}

func converted(element format.SchemaElement, types ...deprecated.ConvertedType) bool {
	return element.ConvertedType.Valid && slices.Contains(types, element.ConvertedType.V)
}

// mergeSparkVectors shows Spark ML's vectors, which are structs of four members, as plain lists if they are dense.
func mergeSparkVectors(columns []Column) []Column {
	for i := 0; i+4 <= len(columns); i++ {
		name, found := strings.CutSuffix(columns[i].Name, ".type")
		size, indices, values := columns[i+1], columns[i+2], columns[i+3]
		if found && size.Name == name+".size" && indices.Name == name+".indices" && values.Name == name+".values" &&
			indices.Width == 1 && values.Width > 1 {
			values.Name = name
			columns = slices.Replace(columns, i, i+4, values)
		}
	}
	return columns
}
