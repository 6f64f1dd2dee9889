// Package parquet streams single columns of a Parquet file, holding at most one page and one dictionary of each.
//
// It is built on the metadata, encoding and bit-packing packages of parquet-go. That library's own page reader
// allocates whatever a damaged file claims, so the loop over pages is here, with every count checked before use.
package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/format"
)

// Magic starts and ends every Parquet file.
const Magic = "PAR1"

const (
	maxFooterBytes = 128 << 20
	maxPageBytes   = 512 << 20
	maxListItems   = 1 << 18 // in the metadata: columns, row groups
	maxDepth       = 64      // of the schema, and of the metadata itself
)

// File is an open Parquet file. It and its cursors are for one goroutine at a time.
type File struct {
	Columns []Column
	Rows    int64

	source  io.ReaderAt
	size    int64
	groups  []rowGroup
	scratch scratch
	cursors []*Cursor
	commons *commons // nil unless cursors take turns
}

// The metadata that is used, under its Thrift field numbers. Statistics, which are most of a footer, are skipped.
type (
	footer struct {
		Schema []format.SchemaElement `thrift:"2,required"`
		Rows   int64                  `thrift:"3,required"`
		Groups []rowGroup             `thrift:"4,required"`
	}
	rowGroup struct {
		Chunks []columnChunk `thrift:"1,required"`
		Rows   int64         `thrift:"3,required"`
	}
	columnChunk struct {
		Meta chunk `thrift:"3,required"`
	}
	chunk struct {
		Type             format.Type             `thrift:"1,required"`
		Codec            format.CompressionCodec `thrift:"4,required"`
		Entries          int64                   `thrift:"5,required"`
		PlainBytes       int64                   `thrift:"6,required"`
		Bytes            int64                   `thrift:"7,required"`
		DataOffset       int64                   `thrift:"9,required"`
		DictionaryOffset int64                   `thrift:"11,optional"`
	}
)

func damaged(what string, args ...any) error {
	return fmt.Errorf("the Parquet file is damaged (%s); copy or write it again", fmt.Sprintf(what, args...))
}

// asDamage turns a panic of a decoder, which trusts its input, into an error.
func asDamage(err *error) {
	if r := recover(); r != nil {
		*err = damaged("%v", r)
	}
}

// Open reads the footer of a file of the given size.
func Open(source io.ReaderAt, size int64) (_ *File, err error) {
	defer asDamage(&err)
	f := &File{source: source, size: size}
	const tailBytes = 8
	tail, err := f.read(nil, size-tailBytes, tailBytes)
	if err != nil {
		return nil, err
	}
	if string(tail[4:]) != Magic {
		return nil, errors.New("the Parquet file has no footer, so it is cut off or still being written")
	}
	length := int64(binary.LittleEndian.Uint32(tail))
	if length > maxFooterBytes {
		return nil, fmt.Errorf("the Parquet footer is larger than the limit of %d MiB", maxFooterBytes>>20)
	}
	data, err := f.read(nil, size-tailBytes-length, int(length))
	if err != nil {
		return nil, err
	}
	var meta footer
	if _, err := unmarshal(data, &meta); err != nil {
		return nil, damaged("footer: %v", err)
	}
	if f.Columns, err = leavesOf(meta.Schema); err != nil {
		return nil, err
	}
	f.groups = meta.Groups
	if err := f.measure(meta.Rows); err != nil {
		return nil, err
	}
	f.Columns = mergeSparkVectors(f.Columns)
	return f, nil
}

// measure checks the counts in the footer against each other, and derives the length of lists from them.
func (f *File) measure(rows int64) error {
	const most = 1 << 44 // keeps the sums from overflowing
	entries := make([]int64, len(f.Columns))
	for _, group := range f.groups {
		if len(group.Chunks) != len(f.Columns) || group.Rows < 0 || group.Rows > most {
			return damaged("a row group does not fit the schema")
		}
		f.Rows += group.Rows
		for i, c := range group.Chunks {
			column := f.Columns[i]
			if c.Meta.Type != column.physical || c.Meta.Entries < group.Rows || c.Meta.Entries > most ||
				column.repetition == 0 && c.Meta.Entries != group.Rows {
				return damaged("column %q does not fit its row group", column.Name)
			}
			entries[i] += c.Meta.Entries
		}
	}
	if f.Rows != rows {
		return damaged("it claims %d rows and holds %d", rows, f.Rows)
	}
	for i := range f.Columns {
		f.Columns[i].Width = 1
		if f.Columns[i].List() && rows > 0 {
			f.Columns[i].Width = int(min((entries[i]+rows/2)/rows, 1<<30))
		}
	}
	return nil
}

// read returns n bytes of the file, in buf if that has the room.
func (f *File) read(buf []byte, offset int64, n int) ([]byte, error) {
	if offset < 0 || n < 0 || int64(n) > f.size-offset {
		return nil, damaged("it points past its own end")
	}
	buf = sized(buf, n)
	if got, err := f.source.ReadAt(buf, offset); got < n {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return nil, err
	}
	return buf, nil
}

// sized returns a slice of length n with any content, reusing s if it can. Some capacity is always spare:
// bit unpacking reads past its input, and the next page is often a little longer.
func sized[T any](s []T, n int) []T {
	const spare = 32
	if n+spare > cap(s) {
		return make([]T, n, n+n/32+2*spare)
	}
	return s[:n]
}
