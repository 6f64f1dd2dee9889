package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

// openFile tells a source's format and reads its header.
func openFile(source Source, options Options, bytesRead *atomic.Int64) (f file, err error) {
	raw, err := source.Open()
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			raw.Close()
		}
	}()
	content, magic, err := unpack(countingReader{raw, bytesRead})
	if err != nil {
		return nil, err
	}
	for _, foreign := range foreignFormats {
		if bytes.HasPrefix(magic, []byte(foreign.magic)) {
			return nil, fmt.Errorf("the file is %s", foreign.advice)
		}
	}
	chunks, err := newChunker(transform.NewReader(content, unicode.BOMOverride(transform.Nop)), raw)
	if err != nil {
		return nil, err
	}
	return openCSV(source.Name, chunks, options)
}

// unpack undoes gzip, if it was used, and returns the content with its first bytes.
func unpack(r io.Reader) (content io.Reader, magic []byte, err error) {
	content, magic, err = peek(r)
	if err != nil || !bytes.HasPrefix(magic, []byte("\x1f\x8b")) {
		return content, magic, err
	}
	unzipped, err := gzip.NewReader(content)
	if err != nil {
		return nil, nil, err
	}
	return peek(unzipped)
}

func peek(r io.Reader) (content io.Reader, magic []byte, err error) {
	buffered := bufio.NewReader(r)
	magic, err = buffered.Peek(8)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffered, magic, err
}

type countingReader struct {
	io.Reader
	count *atomic.Int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count.Add(int64(n))
	return n, err
}
