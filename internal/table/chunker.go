package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	// chunkBytes is small enough to be parsed from a core's own cache.
	chunkBytes = 512 << 10
	// headBytes is how much of a file is examined to learn its layout.
	headBytes = 64 << 10
	// padding follows every chunk, so that the number scanner can load whole words near the end.
	padding = 48
)

var errLongLine = fmt.Errorf("the row is longer than the limit of %d MiB; is a quote left open, or is this not a table?", MaxLineBytes>>20)

// chunker cuts text into pieces that hold whole rows.
type chunker struct {
	io.Closer
	text    io.Reader
	pending []byte // read but not handed out
	ended   bool
}

// newChunker reads the head of a text into pending: at least a few lines, however long they are.
func newChunker(text io.Reader, closer io.Closer) (*chunker, error) {
	c := &chunker{Closer: closer, text: text}
	for size := headBytes; ; size = doubled(size) {
		var err error
		if c.pending, err = c.fill(c.pending, size); err != nil {
			return nil, err
		}
		if first, _, _ := bytes.Cut(c.pending, newline); bytes.IndexByte(first[:min(len(first), 512)], 0) >= 0 {
			return nil, errors.New("the file is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as CSV in UTF-8")
		}
		if bytes.Count(c.pending, []byte{'\r'}) > bytes.Count(c.pending, newline) && endsLinesWithCR(c.pending) {
			c.text = crReader{text}
			replaceCR(c.pending)
		}
		if c.ended || size > MaxLineBytes || bytes.Count(c.pending, newline) >= 8 {
			return c, nil
		}
	}
}

// doubled grows a buffer's size up to that of the longest row, its line feed and a byte of the next.
func doubled(size int) int { return min(2*size, MaxLineBytes+2) }

var newline = []byte{'\n'}

// endsLinesWithCR reports whether the first line ends as Excel's "CSV (Macintosh)" ends it.
func endsLinesWithCR(text []byte) bool {
	i := bytes.IndexAny(text, "\r\n")
	return i >= 0 && text[i] == '\r' && !bytes.HasPrefix(bytes.TrimLeft(text[i:], "\r"), newline) &&
		!bytes.Contains(text, []byte("\r\n"))
}

type crReader struct{ io.Reader }

func (r crReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	replaceCR(p[:n])
	return n, err
}

func replaceCR(text []byte) {
	for i, c := range text {
		if c == '\r' {
			text[i] = '\n'
		}
	}
}

// fill reads until buf has the given size or the text ends.
func (c *chunker) fill(buf []byte, size int) ([]byte, error) {
	if !c.ended {
		buf = slices.Grow(buf, max(size-len(buf), 0)+1+padding)
	}
	for !c.ended && len(buf) < size {
		n, err := c.text.Read(buf[len(buf):size])
		buf = buf[:len(buf)+n]
		if c.ended = errors.Is(err, io.EOF); err != nil && !c.ended {
			return nil, err
		}
	}
	return buf, nil
}

// head returns the whole lines at the start of the text, without using them up.
func (c *chunker) head() []byte {
	if c.ended {
		return append(slices.Clip(c.pending), '\n')
	}
	return c.pending[:bytes.LastIndexByte(c.pending, '\n')+1]
}

// skip uses up the start of the head.
func (c *chunker) skip(n int) { c.pending = c.pending[min(n, len(c.pending)):] }

// next returns a chunk, in buf if that has room, or io.EOF. A chunk ends in a line feed, and has padding as spare
// capacity. Empty lines at the end of the text are dropped, so any in a chunk are followed by something.
// cut returns the length of some whole rows at the start of its argument, or 0 if there is none;
// if final is set, no more text follows.
func (c *chunker) next(buf []byte, cut func(text []byte, final bool) int) ([]byte, error) {
	buf = append(buf[:0], c.pending...)
	for size := chunkBytes; ; size = doubled(size) {
		var err error
		if buf, err = c.fill(buf, size); err != nil {
			return nil, err
		}
		text := bytes.TrimRight(buf, "\r\n")
		if c.ended {
			if len(text) == 0 {
				return nil, io.EOF
			}
			buf = append(text, '\n') //nolint:gocritic // text is a prefix of buf
			text = buf
		}
		n := cut(text, c.ended)
		if n > 0 {
			c.pending = append(c.pending[:0], buf[n:]...)
			return slices.Grow(buf[:n], padding), nil
		}
		if size > MaxLineBytes {
			return nil, faultAt(1, "", errLongLine)
		}
	}
}
