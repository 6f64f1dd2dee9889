package table

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"
)

// cell is one field of a CSV row.
type cell struct {
	text   []byte
	quoted bool
}

// trimmed drops padding, which can only be outside quotes.
func (c cell) trimmed() []byte {
	if c.quoted {
		return c.text
	}
	return bytes.TrimSpace(c.text)
}

func (c cell) blank() bool { return len(bytes.TrimSpace(c.text)) == 0 }

func hasLineFeed(text []byte) bool { return bytes.IndexByte(text, '\n') >= 0 }

// view returns bytes as a string without copying them. It must not outlive their next change.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

var (
	errOpenQuote = errors.New("a quote is never closed; is the file cut off?")
	errTextAfter = errors.New(`text follows a closing quote; write a quote inside quotes as ""`)
	errTooWide   = fmt.Errorf("the row has more than the limit of %d columns", MaxColumns)
)

// separator is the byte between the cells of a row. Its methods take text that ends in a line feed.
type separator byte

// cell reads the cell that starts at p, and returns the place of the separator or line feed after it.
func (s separator) cell(text []byte, p int) (c cell, end int, err error) {
	if open := s.skipPadding(text, p); text[open] == '"' {
		return s.quotedCell(text, open)
	}
	end = p
	for text[end] != byte(s) && text[end] != '\n' {
		end++
	}
	c.text = text[p:end]
	if text[end] == '\n' && end > p && text[end-1] == '\r' {
		c.text = text[p : end-1]
	}
	return c, end, nil
}

func (s separator) skipPadding(text []byte, p int) int {
	for p < len(text) && (text[p] == ' ' && s != ' ' || text[p] == '\r') {
		p++
	}
	return p
}

func (s separator) quotedCell(text []byte, open int) (c cell, end int, err error) {
	closing, escape, err := s.closingQuote(text, open, true)
	if err != nil {
		return cell{}, 0, err
	}
	c = cell{text: text[open+1 : closing], quoted: true}
	if escape != 0 {
		c.text = unescape(c.text, escape)
	}
	return c, s.skipPadding(text, closing+1), nil
}

// closingQuote finds the end of the quoted cell that starts at open. escape is the byte that stands before quotes
// inside it, if it has any: a second quote or, where that reading fails, the backslash of Spark and write.table.
// Unless final is set, text may stop anywhere, and errOpenQuote asks for more.
func (s separator) closingQuote(text []byte, open int, final bool) (closing int, escape byte, err error) {
	backslash := false
	for p := open + 1; ; p = closing + 2 {
		i := bytes.IndexByte(text[p:], '"')
		if i < 0 {
			err = errOpenQuote
			backslash = backslash && final
			break
		}
		closing = p + i
		backslash = backslash || text[closing-1] == '\\'
		if closing+1 == len(text) || text[closing+1] != '"' {
			err = s.checkCellEnd(text, closing+1)
			break
		}
		escape = '"'
	}
	if err == nil || !backslash {
		return closing, escape, err
	}
	for p := open + 1; p < len(text); p++ {
		switch text[p] {
		case '\\':
			p++
		case '"':
			return p, '\\', s.checkCellEnd(text, p+1)
		}
	}
	return 0, 0, errOpenQuote
}

func (s separator) checkCellEnd(text []byte, p int) error {
	if p = s.skipPadding(text, p); p < len(text) && text[p] != byte(s) && text[p] != '\n' {
		return errTextAfter
	}
	return nil
}

func unescape(text []byte, escape byte) []byte {
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == escape && i+1 < len(text) && (text[i+1] == '"' || text[i+1] == escape) {
			i++
		}
		plain = append(plain, text[i])
	}
	return plain
}

// row appends the cells of the row that starts at p, and returns where the next row starts.
// After an error, the cells are those before the faulty one.
func (s separator) row(cells []cell, text []byte, p int) ([]cell, int, error) {
	for len(cells) < MaxColumns {
		c, end, err := s.cell(text, p)
		if err != nil {
			return cells, 0, err
		}
		cells, p = append(cells, c), end+1
		if text[end] == '\n' {
			return cells, p, nil
		}
	}
	return cells, 0, errTooWide
}

// cut returns the length of the whole rows at the start of text.
func (s separator) cut(text []byte, final bool) int {
	if final {
		return len(text)
	}
	if p := s.outsideQuotes(text); p > 0 {
		if whole := s.cutFrom(text, p); whole > 0 {
			return whole
		}
	}
	return s.cutFrom(text, 0)
}

// outsideQuotes returns a place shortly before the last line feed that no quoted cell covers, or 0.
// A quote that neither starts a cell nor is escaped leaves none open, whatever came before it.
func (s separator) outsideQuotes(text []byte) int {
	end := bytes.LastIndexByte(text, '\n')
	for p := end - 1; p > max(end-4096, 0); p-- {
		if text[p] == '"' && text[p+1] != '"' && text[p-1] != '"' && text[p-1] != '\\' && !s.startsCell(text, p) {
			return p + 1
		}
	}
	return 0
}

// cutFrom is cut from a place outside quotes. Only quotes can hide a line feed, so it hops from one to the next.
func (s separator) cutFrom(text []byte, p int) (whole int) {
	for {
		i := bytes.IndexByte(text[p:], '"')
		if i < 0 {
			i = len(text) - p
		}
		if last := bytes.LastIndexByte(text[p:p+i], '\n'); last >= 0 {
			whole = p + last + 1
		}
		open := p + i
		if open == len(text) {
			return whole
		}
		if p = open + 1; !s.startsCell(text, open) {
			continue
		}
		closing, _, err := s.closingQuote(text, open, false)
		if errors.Is(err, errTextAfter) {
			return bytes.LastIndexByte(text, '\n') + 1 // far enough for the parser to meet the fault
		}
		if err != nil {
			return whole
		}
		p = closing + 1
	}
}

// startsCell reports whether only padding stands between the start of a cell and p.
func (s separator) startsCell(text []byte, p int) bool {
	for p > 0 && (text[p-1] == ' ' && s != ' ' || text[p-1] == '\r') {
		p--
	}
	return p == 0 || text[p-1] == byte(s) || text[p-1] == '\n'
}
