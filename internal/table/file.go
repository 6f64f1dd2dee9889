package table

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/xgeval/xgeval/internal/table/parquet"
)

// file is an open source of one format.
type file interface {
	header() *header
	// start is called once, before the first fetch.
	start(plan) error
	// fetch takes the next stretch of the file into a block, or returns io.EOF. Calls take turns.
	fetch(*Block) error
	// decode turns what was fetched into values. Calls for different blocks run at once, also after Close.
	// Lines, in the block and in errors, count from 1 at the block's start.
	decode(*Block) error
	io.Closer
}

// foreignFormats are files that people hand over by mistake, by their first bytes.
var foreignFormats = []struct{ magic, advice string }{
	{"PK\x03\x04", "a zip archive or an Excel workbook; unpack it, or save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"},
	{"\xfd7zXZ", "compressed with xz; unpack it, or use gzip"},
	{"BZh91AY", "compressed with bzip2; unpack it, or use gzip"},
	{"ARROW1", "a Feather file; save it as Parquet or CSV"},
	{"\x93NUMPY", "a NumPy array; save it as Parquet or CSV"},
	{`{"`, "JSON, not a table; if it is a model, name it before the data"},
}

// openFile reads a source's header.
func openFile(source Source, options Options, bytesRead *atomic.Int64) (file, error) {
	raw, err := source.Open()
	if err != nil {
		return nil, err
	}
	in := &input{Source: source, raw: raw, total: bytesRead}
	f, err := openByContent(in, options)
	if err != nil {
		in.Close()
	}
	return f, err
}

func openByContent(in *input, options Options) (file, error) {
	magic, err := in.unpack()
	if err != nil {
		return nil, err
	}
	// A column may be called PAR1 too. In Parquet, Thrift's tag of a first field follows.
	if bytes.HasPrefix(magic, []byte(parquet.Magic+"\x15")) {
		return openParquet(in, options)
	}
	for _, foreign := range foreignFormats {
		if bytes.HasPrefix(magic, []byte(foreign.magic)) {
			return nil, fmt.Errorf("the file is %s", foreign.advice)
		}
	}
	text := in.content
	if len(magic) > 0 && magic[0] >= 0xef { // the decoder copies in small steps, so it is kept to files that may have a byte-order mark
		text = transform.NewReader(text, unicode.BOMOverride(transform.Nop))
	}
	chunks, err := newChunker(text, in)
	if err != nil {
		return nil, err
	}
	if isLIBSVM(chunks.head()) {
		return openLIBSVM(in.Name, chunks, options), nil
	}
	return openCSV(in.Name, chunks, options)
}
