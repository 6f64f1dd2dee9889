// Package table reads CSV, TSV, Parquet and LIBSVM files as one table, in blocks of the columns asked for.
//
// A file as a spreadsheet, pandas, R or Spark saves it gives the same values as a clean one. Where a file can be
// read in two ways, the result is an [Error] that names the place and the cause, never a guess.
package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
)

// Limits on input. Files past them are refused before they can exhaust memory.
const (
	MaxLineBytes = 16 << 20 // of one row of a text file
	MaxColumns   = 1 << 18
	MaxTitleRows = 100 // filled rows above the header
)

// Format is a kind of file. It is told from the content, not the name.
type Format int

// The formats that Open reads.
const (
	CSV Format = iota // with any separator
	Parquet
	LIBSVM
)

// Options settle what a file does not say about itself. The zero value suits most files.
type Options struct {
	// Expected lists column names that the caller may ask for. They help to tell the header from a title or data.
	Expected []string
	// Features names a model's features in order. They count as expected, and they name the indices of LIBSVM files.
	Features []string
	// Header is "yes" or "no" to say whether CSV files have a line of names; errors call it --header.
	Header string
	// Decimal is "." or "," to give the decimal mark of CSV files; errors call it --decimal.
	Decimal string
	// Threads bounds the goroutines that parse; 0 means one for each CPU.
	Threads int
	// First, if not nil, stands in for the first file. It lets a worker read some files of a table as all would be read.
	First *Columns
}

func (o Options) check() error {
	if !slices.Contains([]string{"", "yes", "no"}, o.Header) {
		return fmt.Errorf("--header is %q; use yes or no", o.Header)
	}
	if !slices.Contains([]string{"", ".", ","}, o.Decimal) {
		return fmt.Errorf(`--decimal is %q; use "." or ","`, o.Decimal)
	}
	return nil
}

// Table is a sequence of files whose columns are matched by name. The first file gives the header.
type Table struct {
	*header
	options   Options
	first     file
	rest      []Source
	bytesRead atomic.Int64
	size      int64 // negative if unknown
	pipeline  *pipeline
}

// Open reads the header of the first source that is not empty. The others are opened when their rows are due.
func Open(ctx context.Context, sources []Source, options Options) (*Table, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if len(sources) == 0 {
		return nil, errors.New("no input files")
	}
	options.Expected = slices.Concat(options.Expected, options.Features)
	t := &Table{options: options, rest: sources, size: totalSize(sources)}

	// A read from a pipe cannot be interrupted, so it is left behind when the context ends.
	opened := make(chan error)
	go func() {
		var err error
		t.first, err = t.openFirst()
		select {
		case opened <- err:
		case <-ctx.Done():
			t.Close()
		}
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-opened:
		if errors.Is(err, io.EOF) {
			return nil, &Error{File: sources[0].Name, Cause: "the file is empty"}
		}
		if err != nil {
			return nil, err
		}
	}
	t.header = t.first.header()
	if t.headerless {
		t.options.Header = "no"
	}
	return t, nil
}

// openFirst passes over files without rows, unless they are all there is.
func (t *Table) openFirst() (file, error) {
	if t.options.First != nil {
		return t.options.First.open(t.options), nil
	}
	f, err := t.openNext()
	for err == nil && f.header().rowless && len(t.rest) > 0 {
		f.Close()
		f, err = t.openNext()
	}
	return f, err
}

// openNext returns the next file that is not empty, or io.EOF.
func (t *Table) openNext() (file, error) {
	for len(t.rest) > 0 {
		source := t.rest[0]
		t.rest = t.rest[1:]
		if f, err := openFile(source, t.options, &t.bytesRead); !errors.Is(err, errEmpty) {
			return f, inFile(source.Name, err)
		}
	}
	return nil, io.EOF
}

// Format returns the format of the first file. A LIBSVM file has the columns "label", "weight" and "qid",
// the last two only if its rows hold them, followed by Options.Features.
func (t *Table) Format() Format { return t.format }

// Names returns the column names as the first file spells them. Without a header they are column1, column2, …;
// a Parquet list p has a column for each element: p[0], p[1], …. The caller must not change the slice.
func (t *Table) Names() []string { return t.names }

// Unnamed reports whether a column is a data frame's row index or has no name. It is never a feature by position.
func (t *Table) Unnamed(column int) bool { return t.unnamed(column) }

// Has reports whether any column answers to the name.
func (t *Table) Has(name string) bool { return len(t.matches(name)) > 0 }

// Find returns the columns with these names, in order; the name of a Parquet list gives all its elements.
// An exact match comes first; failing that, letter case and spacing are ignored.
// The error for a name that no column has lists those that there are.
func (t *Table) Find(names ...string) ([]int, error) {
	var columns []int
	for _, name := range names {
		found, err := t.find(name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, found...)
	}
	return columns, nil
}

// Read starts reading the fields, whose rows then come from Next. A table is read once.
func (t *Table) Read(ctx context.Context, fields ...Field) error {
	if t.pipeline != nil {
		return errors.New("table: Read was called twice")
	}
	if err := t.bind(t.first, fields); err != nil {
		return err
	}
	t.pipeline = startPipeline(ctx, t.first, t.options.Threads, func() (file, error) {
		f, err := t.openNext()
		if err != nil {
			return nil, err
		}
		if err := t.bind(f, fields); err != nil {
			f.Close()
			return nil, err
		}
		return f, nil
	})
	return nil
}

// bind tells a file where each of its columns goes.
func (t *Table) bind(f file, fields []Field) error {
	h := f.header()
	if h.rowless {
		return nil
	}
	p := plan{fields: fields, targets: make([][]target, len(h.names))}
	for i, field := range fields {
		for offset, column := range field.Columns {
			own, err := h.counterpart(t.header, column)
			if err != nil {
				return err
			}
			p.targets[own] = append(p.targets[own], newTarget(field, i, offset))
		}
	}
	return inFile(h.file, f.start(p))
}

// Next returns the next rows, at least one, in file order, or io.EOF after the last.
// The block and its slices are valid until the following call.
func (t *Table) Next() (*Block, error) { return t.pipeline.next() }

// Progress returns the bytes taken from the sources so far, and their total size, which is negative if unknown.
// Any goroutine may call it.
func (t *Table) Progress() (read, size int64) { return t.bytesRead.Load(), t.size }

// Close stops reading and releases the files.
func (t *Table) Close() {
	switch {
	case t.pipeline != nil:
		t.pipeline.stop(t.size >= 0) // a pipe may never answer, so only files are waited for
	case t.first != nil:
		t.first.Close()
	}
}
