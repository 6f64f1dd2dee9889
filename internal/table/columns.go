package table

import "io"

// Columns is the header of a table's first file as plain data, for Options.First.
type Columns struct {
	File       string
	Format     Format
	Names      []string
	Lists      []List
	Headerless bool
}

// List is the consecutive columns that hold the elements of a Parquet list.
type List struct {
	Name         string
	First, Count int
}

// Columns returns what the other files of the table are matched against.
func (t *Table) Columns() *Columns {
	c := &Columns{File: t.file, Format: t.format, Names: t.names, Headerless: t.headerless}
	for _, list := range t.entries[len(t.names):] {
		c.Lists = append(c.Lists, List{list.name, list.first, list.count})
	}
	return c
}

func (c *Columns) open(options Options) file {
	var lists []entry
	for _, list := range c.Lists {
		lists = append(lists, entry{list.Name, list.First, list.Count})
	}
	h := newHeader(c.File, c.Format, c.Names, lists, options.Expected)
	h.headerless = c.Headerless
	return headerOnly{h}
}

// headerOnly is a file without rows.
type headerOnly struct{ columns *header }

func (f headerOnly) header() *header   { return f.columns }
func (headerOnly) start(plan) error    { return nil }
func (headerOnly) fetch(*Block) error  { return io.EOF }
func (headerOnly) decode(*Block) error { return nil }
func (headerOnly) Close() error        { return nil }
