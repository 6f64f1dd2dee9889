package parquet

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
)

// Cursor reads one column from the top. An entry is a value or a null: one for each row, or Width for a list.
type Cursor struct {
	file   *File
	column Column
	done   int64 // entries read

	groups      []rowGroup // not yet begun
	chunk       chunk
	offset, end int64 // of the chunk's unread pages
	unread      int64 // entries in those

	page                     page
	left                     int // entries in that
	repetitions, definitions runs
	indexed                  bool // whether the page holds indices into values, which is then the dictionary
	indices                  runs
	values                   values
	next                     int // in values, if not indexed

	dictionary page
	loaded     bool // whether values is that dictionary
	// Writers give up on a dictionary that grows too large, so one buffer serves first for it and then for pages of values.
	valuePage, indexPage []byte

	ahead func(dst []float64) error // serves Numbers, if the buffers are shared
}

// RaggedError reports a list that is null, or not as long as the others.
type RaggedError struct {
	Row int64 // from 0
}

// Error leaves out the row, which callers report in their own way.
func (e *RaggedError) Error() string {
	return "the list is null, or longer or shorter than in other rows; every row needs as many values"
}

// Cursor returns a cursor at the first row of a column of the file.
func (f *File) Cursor(c Column) (*Cursor, error) {
	if c.repetition > 1 {
		return nil, errors.New("lists of lists cannot be read; flatten the column")
	}
	cursor := &Cursor{file: f, column: c, groups: f.groups}
	if buf, ok := releasedPages.Get().(*[]byte); ok {
		cursor.valuePage = *buf
	}
	f.cursors = append(f.cursors, cursor)
	return cursor, nil
}

// releasedPages carries memory from one file of a folder to the next, so that the peak stays that of one file.
var releasedPages sync.Pool

// Release ends the use of the file and its cursors, and lets go of all their memory.
func (f *File) Release() {
	for _, c := range f.cursors {
		if buf := c.valuePage; c.ahead == nil {
			releasedPages.Put(&buf)
		}
		*c = Cursor{}
	}
	if f.commons != nil {
		releasedCommons.Put(f.commons)
	}
	*f = File{}
}

func (c *Cursor) entries() int64 { return c.file.Rows * int64(c.column.Width) }

// Numbers reads the next entries of a numeric column. A null is NaN.
func (c *Cursor) Numbers(dst []float64) (err error) {
	defer asDamage(&err)
	if c.ahead != nil {
		return c.ahead(dst)
	}
	return c.readNumbers(dst)
}

func (c *Cursor) readNumbers(dst []float64) error {
	for len(dst) > 0 {
		s, err := c.span(len(dst))
		if err != nil {
			return err
		}
		c.column.widen(dst[:s.values], &c.values, s)
		if s.levels != nil {
			spread(dst[:s.entries], s, int32(c.column.definition))
		}
		dst = dst[s.entries:]
	}
	return c.checkEnd()
}

// spread moves the values at the start of dst apart, to make room for the nulls between them.
func spread(dst []float64, s span, present int32) {
	last := s.values
	for i := len(dst) - 1; i >= last; i-- {
		if s.levels[i] == present {
			last--
			dst[i] = dst[last]
		} else {
			dst[i] = math.NaN()
		}
	}
}

// Texts reads the next entries of any column as text. A null or NaN is nil. The texts are appended to arena,
// which must not be nil, and which is returned for use in a later call.
func (c *Cursor) Texts(dst [][]byte, arena []byte) (_ []byte, err error) {
	defer asDamage(&err)
	for len(dst) > 0 {
		s, err := c.span(len(dst))
		if err != nil {
			return nil, err
		}
		for i, value := 0, 0; i < s.entries; i++ {
			if dst[i] = nil; s.levels != nil && s.levels[i] != int32(c.column.definition) {
				continue
			}
			start, valid := len(arena), false
			if arena, valid = c.column.appendText(arena, c.values.at(s.index(value), c.column.size)); valid {
				dst[i] = arena[start:]
			}
			if value++; len(arena) > maxPageBytes/4 {
				return nil, fmt.Errorf("the texts of a few thousand rows exceed the limit of %d MiB", maxPageBytes/4>>20)
			}
		}
		dst = dst[s.entries:]
	}
	return arena, c.checkEnd()
}

// checkEnd finds a last list that is too long.
func (c *Cursor) checkEnd() error {
	more := c.left > 0 || c.unread > 0 || slices.ContainsFunc(c.groups, func(g rowGroup) bool { return g.Rows > 0 })
	if more && c.done == c.entries() {
		return &RaggedError{Row: c.file.Rows - 1}
	}
	return nil
}

// span is some entries of one page.
type span struct {
	entries, values int
	levels          []int32 // of definition, for each entry; nil if none is null
	indices         []int32 // of each value; nil if they follow one another
	first           int
}

func (s span) index(value int) int {
	if s.indices == nil {
		return s.first + value
	}
	return int(s.indices[value])
}

// span takes at least one entry and at most n.
func (c *Cursor) span(n int) (span, error) {
	for c.left == 0 {
		if err := c.nextPage(); err != nil {
			return span{}, err
		}
	}
	n = min(n, c.left, 4096)
	scratch := &c.file.scratch
	scratch.levels, scratch.indices = sized(scratch.levels, n), sized(scratch.indices, n)
	if err := c.checkLists(scratch.levels); err != nil {
		return span{}, err
	}
	s := span{entries: n, values: n, first: c.next}
	if present := int32(c.column.definition); present > 0 && !c.definitions.skip(n, present) {
		if err := c.definitions.read(scratch.levels); err != nil {
			return span{}, err
		}
		s.levels, s.values = scratch.levels, count(scratch.levels, present)
	}
	c.left, c.done = c.left-n, c.done+int64(n)
	if c.indexed {
		s.indices = scratch.indices[:s.values]
		return s, c.indices.read(s.indices)
	}
	if c.next += s.values; c.next > c.values.count {
		return span{}, errRuns
	}
	return s, nil
}

func count(levels []int32, level int32) (n int) {
	for _, l := range levels {
		if l == level {
			n++
		}
	}
	return n
}

// checkLists checks that, among the next len(levels) entries, a row starts at every Width-th and no other.
func (c *Cursor) checkLists(levels []int32) error {
	if !c.column.List() {
		return nil
	}
	if err := c.repetitions.read(levels); err != nil {
		return err
	}
	element := int(c.done % int64(c.column.Width))
	for i, level := range levels {
		if (level == 0) != (element == 0) {
			return &RaggedError{Row: max(c.done+int64(i)-1, 0) / int64(c.column.Width)}
		}
		if element++; element == c.column.Width {
			element = 0
		}
	}
	return nil
}
