package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
)

// input is the bytes of an open source.
type input struct {
	Source
	raw        io.ReadCloser
	content    io.Reader // raw, unpacked
	compressed bool
	spool      *os.File
	counted    int64
	total      *atomic.Int64 // counted, over all of a table's inputs
}

// Read reads raw bytes and counts them as progress.
func (in *input) Read(p []byte) (int, error) {
	n, err := in.raw.Read(p)
	in.count(int64(n))
	return n, err
}

func (in *input) count(n int64) {
	in.counted += n
	in.total.Add(n)
}

// reach counts a share of the source as read, for a format that skips what it does not need.
func (in *input) reach(share float64) { in.count(max(int64(share*float64(in.Size))-in.counted, 0)) }

// unpack sets content, undoing gzip if that was used, and returns its first bytes.
func (in *input) unpack() ([]byte, error) {
	magic, err := in.peek(in)
	if in.compressed = bytes.HasPrefix(magic, []byte("\x1f\x8b")); err != nil || !in.compressed {
		return magic, err
	}
	unzipped, err := gzip.NewReader(bufio.NewReaderSize(in.content, 64<<10))
	if err != nil {
		return nil, err
	}
	return in.peek(unzipped)
}

func (in *input) peek(r io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(r)
	in.content = buffered
	magic, err := buffered.Peek(8)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return magic, err
}

// randomAccess returns the content and its size, from a temporary copy if the source can only be streamed.
func (in *input) randomAccess() (_ io.ReaderAt, size int64, err error) {
	if at, ok := in.raw.(io.ReaderAt); ok && in.Size >= 0 && !in.compressed {
		return at, in.Size, nil
	}
	if in.spool, err = os.CreateTemp("", "xgeval-*"); err != nil {
		return nil, 0, err
	}
	// Where an open file can be removed, not even a killed process leaves it behind.
	_ = os.Remove(in.spool.Name())
	size, err = io.Copy(in.spool, in.content)
	return in.spool, size, err
}

// Close closes the source and removes any copy.
func (in *input) Close() error {
	if in.spool != nil {
		in.spool.Close()
		_ = os.Remove(in.spool.Name())
	}
	return in.raw.Close()
}
