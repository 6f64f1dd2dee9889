package table

import "math"

// action is what regularRows does with a cell.
type action uint8

const (
	skipCell action = iota
	readFloat32
	readFloat64
	convertCell // names, text, or several targets
)

// step handles one column of a CSV file.
type step struct {
	action action
	end    byte // what follows the cell
	target      // of a read
	all    []target
}

func planSteps(targets [][]target, s separator) []step {
	steps := make([]step, len(targets))
	for column, all := range targets {
		next := step{action: convertCell, end: byte(s), all: all}
		switch {
		case len(all) == 0:
			next.action = skipCell
		case len(all) == 1 && all[0].plain() && all[0].kind == Float32:
			next.action, next.target = readFloat32, all[0]
		case len(all) == 1 && all[0].plain():
			next.action, next.target = readFloat64, all[0]
		}
		steps[column] = next
	}
	steps[len(steps)-1].end = '\n'
	return steps
}

// regularRows adds rows from p on, while each is one line with a good cell for every column.
// It returns the start of the first row that is not, which anyRow then reads or explains.
func (f *csvFile) regularRows(b *Block, p int) int {
	s := newScanner(b.data, f.style.point)
	if f.style.point == byte(f.separator) {
		s = newScanner(b.data, 0)
	}
	separators := uint64(f.separator) * eachByte
	steps, fields := f.steps, b.fields
	for ; p < len(b.data); b.rows++ {
		start := p
		if first := s.byteAt(p); (first-'-' > '9'-'-' || b.rows == b.room) && !f.mayBeRegular(b, p) {
			return start
		}
		for i := range steps {
			step := &steps[i]
			switch step.action {
			case readFloat32, readFloat64:
				v, end := s.decimal(p)
				if end < 0 && !step.required && s.byteAt(p) == step.end {
					v, end = math.NaN(), p
				}
				if end >= 0 && s.byteAt(end) == '\r' {
					end++
				}
				if end >= 0 && s.byteAt(end) == step.end {
					if at := b.rows*step.stride + step.offset; step.action == readFloat32 {
						fields[step.field].float32s[at] = float32(v)
					} else {
						fields[step.field].float64s[at] = v
					}
					p = end + 1
					continue
				}
			case skipCell:
				if s.byteAt(p) > '"' {
					if p = s.cellEnd(p, separators) + 1; s.byteAt(p-1) != step.end {
						return start
					}
					continue
				}
				if s.byteAt(p) == '"' {
					if closing := s.cellEnd(p+1, '"'*eachByte); s.byteAt(closing) == '"' && s.byteAt(closing+1) == step.end {
						p = closing + 2
						continue
					}
				}
			}
			if p = f.regularCell(b, &s, step, p); p < 0 {
				return start
			}
		}
	}
	return p
}

// mayBeRegular reports whether the block has room for the row at p, and that row is not empty.
func (f *csvFile) mayBeRegular(b *Block, p int) bool {
	for ; b.data[p] != '\n'; p++ {
		if c := b.data[p]; c > ' ' && c < 0x80 && c != '"' && c != byte(f.separator) {
			return b.rows < b.room
		}
	}
	return false
}

// regularCell reads any cell on one line, and returns where the next starts, or -1.
func (f *csvFile) regularCell(b *Block, s *scanner, step *step, p int) int {
	c, end, err := f.separator.cell(b.data, p)
	if err != nil || b.data[end] != step.end || c.quoted && hasLineFeed(c.text) {
		return -1
	}
	text := f.separator.skipPadding(b.data, p) + btoi(c.quoted)
	for i := range step.all {
		t := &step.all[i]
		if t.plain() {
			// The number may only be in quotes, or after a space.
			if v, after := s.decimal(text); after == text+len(c.trimmed()) {
				t.setNumber(b, b.rows, v)
				continue
			}
		}
		if t.setCell(b, b.rows, c, f.style) != nil {
			return -1
		}
	}
	return end + 1
}
