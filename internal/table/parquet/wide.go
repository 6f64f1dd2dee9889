package parquet

import (
	"slices"
	"sync"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"
)

// A page or dictionary for each of hundreds of columns is too much memory. Such columns take turns with one pair of
// buffers instead: each reads as far ahead as its share of a budget allows, and loads its pages again on its next turn.
const (
	usualPageBytes  = 1 << 20 // where pyarrow and Spark end a page or a dictionary
	ownPagesBudget  = 52 << 20
	aheadBudget     = 40 << 20
	leastAheadBytes = 8 << 10 // bounds how often a page is loaded
	sharedPageBytes = 4 << 20 // a larger page gets a buffer of its own
)

// commons is the memory of the cursors that take turns.
type commons struct {
	valuePage, indexPage []byte
	ahead                []float64
	piece                [1024]float64
}

// releasedCommons serves as releasedPages does.
var releasedCommons = sync.Pool{New: func() any {
	return &commons{valuePage: make([]byte, sharedPageBytes), indexPage: make([]byte, sharedPageBytes)}
}}

// Economize bounds the memory of new cursors that will be read by Numbers. The caller is going to round the narrow
// ones to float32, so those can read twice as far ahead.
func (f *File) Economize(narrow, wide []*Cursor) {
	cursors, total := slices.Concat(narrow, wide), int64(0)
	for _, c := range cursors {
		total += c.pageBytes()
	}
	if total <= ownPagesBudget {
		return
	}
	words := max(aheadBudget/len(cursors), leastAheadBytes) / 8
	f.commons = releasedCommons.Get().(*commons)
	f.commons.ahead = sized(f.commons.ahead, words*len(cursors))
	for i, c := range cursors {
		if c.pageBytes() > int64(8*words) && c.canTakeTurns() {
			c.takeTurns(f.commons.ahead[i*words:][:words:words], i < len(narrow))
		}
	}
}

// pageBytes estimates what the cursor would hold on its own.
func (c *Cursor) pageBytes() (size int64) {
	for _, group := range c.groups {
		size = max(size, group.Chunks[c.column.index].Meta.PlainBytes)
	}
	return min(size, usualPageBytes)
}

// canTakeTurns leaves out booleans, which are small and whose dictionary is no page.
func (c *Cursor) canTakeTurns() bool { return c.column.physical != format.Boolean }

func (c *Cursor) takeTurns(room []float64, narrow bool) {
	c.valuePage, c.indexPage = c.file.commons.valuePage, c.file.commons.indexPage
	if c.ahead = readAhead(c, room); narrow {
		c.ahead = readAhead(c, unsafecast.Slice[float32](room))
	}
}

// readAhead returns a function that hands out the cursor's numbers from room, and fills that when it is empty.
func readAhead[F float32 | float64](c *Cursor, room []F) func(dst []float64) error {
	var ready []F
	return func(dst []float64) error {
		for len(dst) > 0 {
			if len(ready) == 0 {
				ready = room[:min(int64(len(room)), max(1, c.entries()-c.done))]
				if err := takeTurn(c, ready); err != nil {
					return err
				}
			}
			n := convert(dst, ready)
			dst, ready = dst[n:], ready[n:]
		}
		return nil
	}
}

func takeTurn[F float32 | float64](c *Cursor, dst []F) error {
	err := c.reload()
	for err == nil && len(dst) > 0 {
		piece := c.file.commons.piece[:min(len(dst), len(c.file.commons.piece))]
		err = c.readNumbers(piece)
		dst = dst[convert(dst, piece):]
	}
	return err
}

// reload puts the cursor's pages back where they were, so that all its slices of them hold again.
func (c *Cursor) reload() (err error) {
	switch {
	case c.left == 0:
		c.loaded = false
	case c.indexed:
		if _, err = c.file.body(c.indexPage, c.page, c.chunk); err == nil {
			_, err = c.file.body(c.valuePage, c.dictionary, c.chunk)
		}
	default:
		_, err = c.file.body(c.valuePage, c.page, c.chunk)
	}
	return err
}

// convert is copy between widths.
func convert[To, From float32 | float64](dst []To, src []From) int {
	n := min(len(dst), len(src))
	for i, x := range src[:n] {
		dst[i] = To(x)
	}
	return n
}
