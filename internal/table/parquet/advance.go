package parquet

import (
	"math/bits"

	"github.com/parquet-go/parquet-go/format"
)

// nextPage reads a page of any kind, or moves on to the next row group.
func (c *Cursor) nextPage() error {
	if c.unread == 0 {
		return c.nextChunk()
	}
	p, err := c.file.pageAt(c.offset, c.end)
	if err != nil {
		return err
	}
	c.offset = p.offset + int64(p.CompressedPageSize)
	switch p.Type {
	case format.DictionaryPage:
		c.loaded = false
		c.dictionary = p
	case format.DataPage:
		return c.loadPage(p, p.DataPageHeader.V.NumValues, p.DataPageHeader.V.Encoding)
	case format.DataPageV2:
		return c.loadPage(p, p.DataPageHeaderV2.V.NumValues, p.DataPageHeaderV2.V.Encoding)
	}
	return nil
}

func (c *Cursor) nextChunk() error {
	if len(c.groups) == 0 {
		return &RaggedError{Row: c.file.Rows - 1} // other columns have an entry for each row
	}
	c.chunk, c.groups = c.groups[0].Chunks[c.column.index].Meta, c.groups[1:]
	if c.offset = c.chunk.DataOffset; c.chunk.DictionaryOffset > 0 && c.chunk.DictionaryOffset < c.offset {
		c.offset = c.chunk.DictionaryOffset
	}
	c.end, c.unread, c.dictionary = c.offset+c.chunk.Bytes, c.chunk.Entries, page{}
	c.loaded = false
	return nil
}

func (c *Cursor) loadPage(p page, entries int32, encoding format.Encoding) (err error) {
	if entries < 0 || int64(entries) > c.unread {
		return damaged("a page claims %d values", entries)
	}
	c.page, c.left, c.unread, c.next = p, int(entries), c.unread-int64(entries), 0
	buf := &c.indexPage
	//nolint:staticcheck // Spark still writes PlainDictionary
	if c.indexed = encoding == format.RLEDictionary || encoding == format.PlainDictionary; !c.indexed {
		c.loaded = false
		buf = &c.valuePage
	}
	if *buf, err = c.file.body(*buf, p, c.chunk); err != nil {
		return err
	}
	data, err := c.cutLevels(p, *buf)
	if err != nil {
		return err
	}
	if c.column.physical == format.Boolean {
		return c.indexBooleans(encoding, data)
	}
	if !c.indexed {
		return c.values.decode(&c.column, encoding, data, c.left)
	}
	if c.indices = (runs{}); len(data) > 0 {
		c.indices = runs{width: uint(data[0]), data: data[1:]}
	}
	return c.loadDictionary()
}

// indexBooleans reads bits as indices into a dictionary of 0 and 1, both int32.
func (c *Cursor) indexBooleans(encoding format.Encoding, data []byte) (err error) {
	c.indexed, c.values = true, values{count: 2, data: []byte{0, 0, 0, 0, 1, 0, 0, 0}}
	switch {
	case encoding == format.Plain || len(data) == 0:
		c.indices = runs{data: data, width: 1, groups: len(data)}
	case encoding == format.RLE:
		c.indices, _, err = cutRuns(data, 1)
	default:
		err = unsupported(encoding)
	}
	return err
}

// cutLevels takes the levels off the start of a page.
func (c *Cursor) cutLevels(p page, data []byte) (_ []byte, err error) {
	width := uint(bits.Len(uint(c.column.definition)))
	if v2, ok := p.DataPageHeaderV2.Get(); ok {
		repetitions, data := data[:v2.RepetitionLevelsByteLength], data[v2.RepetitionLevelsByteLength:]
		c.repetitions = runs{data: repetitions, width: 1}
		c.definitions = runs{data: data[:v2.DefinitionLevelsByteLength], width: width}
		return data[v2.DefinitionLevelsByteLength:], nil
	}
	if c.column.List() {
		if c.repetitions, data, err = cutRuns(data, 1); err != nil {
			return nil, err
		}
	}
	if width > 0 {
		if encoding := p.DataPageHeader.V.DefinitionLevelEncoding; encoding != format.RLE {
			return nil, unsupported(encoding)
		}
		c.definitions, data, err = cutRuns(data, width)
	}
	return data, err
}

func (c *Cursor) loadDictionary() (err error) {
	if c.loaded {
		return nil
	}
	if c.valuePage, err = c.file.body(c.valuePage, c.dictionary, c.chunk); err != nil {
		return err
	}
	c.loaded = true
	return c.values.decode(&c.column, format.Plain, c.valuePage, int(c.dictionary.DictionaryPageHeader.V.NumValues))
}
