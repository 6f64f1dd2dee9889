package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// sampleRows is how many filled rows are examined: enough to reach past the longest title.
const sampleRows = MaxTitleRows + 30

// record is a filled row from the head of a CSV file.
type record struct {
	cells      []cell
	start, end int
	err        error // of a line with stray quotes, which is then one cell. A title may have them.
}

// layout is one way to read the head of a CSV file.
type layout struct {
	separator separator
	records   []record
	header    int   // index into records; -1 if there is none
	body      int   // index of the first row of data
	matches   int   // expected names in the header
	err       error // what ended the sample early
	errOffset int
}

// findLayout tries each separator and keeps the one under which the head makes most sense. The search starts at from.
func findLayout(head []byte, from int, separators []separator, options Options) layout {
	expected := newExpectation(options.Expected)
	var best layout
	var bestRank []int
	for _, s := range separators {
		// The first also stands for no separator at all.
		if bestRank != nil && bytes.IndexByte(head[from:], byte(s)) < 0 {
			continue
		}
		l := layout{separator: s}
		l.sample(head, from)
		l.findHeader(expected, options.Header)
		if rank := l.rank(); slices.Compare(rank, bestRank) > 0 {
			best, bestRank = l, rank
		}
	}
	return best
}

func (l *layout) sample(head []byte, p int) {
	var cells []cell
	for total := 0; p < len(head) && len(l.records) < sampleRows && total < 2*MaxColumns; {
		start := p
		var err error
		if cells, p, err = l.separator.row(cells[:0], head, p); errors.Is(err, errTextAfter) {
			p = start + bytes.IndexByte(head[start:], '\n') + 1
			cells = append(cells[:0], cell{text: head[start:p]})
		} else if err != nil {
			l.err, l.errOffset = err, start
			return
		}
		if filled(cells) > 0 {
			l.records = append(l.records, record{slices.Clone(cells), start, p, err})
			total += len(cells)
		}
	}
}

// rank orders layouts: by the expected names found, then by whether the first row splits at all,
// and then by how much of the data reads as numbers, which tells 0,5;1,5 from 0,5,1,5.
func (l *layout) rank() []int {
	splits, numeric := 0, 0
	if len(l.records) > 0 {
		first := l.first().cells
		unsplit := slices.ContainsFunc(first, func(c cell) bool { return !c.quoted && bytes.ContainsAny(c.text, ",;\t|") })
		splits = btoi(len(first) > 1 && l.separator != ' ' || !unsplit)
	}
	for _, r := range l.records[l.body:min(l.body+10, len(l.records))] {
		for _, c := range r.cells {
			numeric += btoi(isValue(c)) * len(c.text)
		}
	}
	return []int{l.matches, btoi(errors.Is(l.err, errTooWide)), splits, numeric}
}

// first returns the header or, without one, the first row of data.
func (l *layout) first() record {
	if l.header >= 0 {
		return l.records[l.header]
	}
	return l.records[l.body]
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (l *layout) findHeader(expected expectation, option string) {
	l.header = -1
	if option == "no" || len(l.records) == 0 {
		return
	}
	if l.findByNames(expected); l.header < 0 {
		l.findByShape()
	}
	if l.header < 0 && option == "yes" {
		l.header = l.body
	}
	if l.header >= 0 {
		l.body = l.header + 1
	}
}

// findByNames takes the row with the most expected names, so long as no data stands above it.
func (l *layout) findByNames(expected expectation) {
	for i, r := range l.records[:min(len(l.records), MaxTitleRows+1)] {
		if n := expected.count(r.cells); n > l.matches && (i == 0 || !l.resemblesNext(i)) {
			l.header, l.matches = i, n
		}
		if 2*countValues(r.cells) > len(r.cells) && l.resemblesNext(i) {
			return
		}
	}
}

// resemblesNext reports whether a row has values, in the same columns as the row below.
func (l *layout) resemblesNext(i int) bool {
	return i+1 < len(l.records) && countValues(l.records[i].cells) > 0 &&
		slices.EqualFunc(l.records[i].cells, l.records[i+1].cells, func(a, b cell) bool {
			return a.blank() || b.blank() || isValue(a) == isValue(b)
		})
}

// findByShape passes over titles, which are narrower than the table, and takes the next row unless it holds values.
func (l *layout) findByShape() {
	width := l.commonWidth()
	for i, r := range l.records[:min(len(l.records), MaxTitleRows+1)] {
		values, cells := countValues(r.cells), filled(r.cells)
		switch {
		case r.cells[0].blank() && len(r.cells) > 1 && countsFromZero(r.cells[1:]):
			l.header = i // pandas, with an index and columns that were never named
		case values == cells || r.err != nil || values > 0 && len(r.cells) == width:
			l.body = i
		case values == 0 && len(r.cells) >= width-1 && (cells > 1 || width == 1 || l.headsOneColumn(i, width)):
			l.header = i
		default:
			continue
		}
		return
	}
	l.header = 0
}

// headsOneColumn tells a lone name beside an index from a title: it has values right below it, and is padded or quoted.
func (l *layout) headsOneColumn(i, width int) bool {
	cells := l.records[i].cells
	return (len(cells) == width || cells[0].quoted) && (i+1 == len(l.records) || countValues(l.records[i+1].cells) > 0)
}

func (l *layout) commonWidth() int {
	counts, width := map[int]int{}, 0
	for _, r := range l.records {
		if counts[len(r.cells)]++; counts[len(r.cells)] >= counts[width] {
			width = len(r.cells)
		}
	}
	return width
}

// names returns the column names.
func (l *layout) names(option string) ([]string, error) {
	if err := l.first().err; err != nil {
		return nil, err
	}
	var names []string
	if l.header < 0 {
		first := l.records[l.body].cells
		if option == "" && countsFromZero(first) {
			return nil, errors.New("the row counts up from 0, so it may be data or the header that pandas writes for" +
				" columns without names; pass --header yes or --header no")
		}
		for i := range first {
			names = append(names, fmt.Sprint("column", i+1))
		}
		return names, nil
	}
	if l.hasRowNames() {
		names = append(names, "")
	}
	for _, c := range l.records[l.header].cells {
		names = append(names, string(c.text))
	}
	return names, nil
}

// hasRowNames reports whether the header is one cell short because R's write.table put a name before each row.
// Unquoted decimal commas also lengthen rows, so between commas the names must be quoted, as they are by default.
func (l *layout) hasRowNames() bool {
	seen, lastFilled := map[string]bool{}, false
	for i, r := range l.records[l.body:] {
		name := view(r.cells[0].text)
		plausible := r.cells[0].quoted || l.separator != ',' && (name == strconv.Itoa(i+1) || !isValue(r.cells[0]))
		if len(r.cells) != len(l.records[l.header].cells)+1 || !plausible || seen[name] {
			return false
		}
		seen[name] = true
		lastFilled = lastFilled || !r.cells[len(r.cells)-1].blank()
	}
	return lastFilled
}

// expectation is the set of names that the caller may ask for, folded.
type expectation struct{ words, numbers map[string]bool }

func newExpectation(names []string) expectation {
	e := expectation{map[string]bool{}, map[string]bool{}}
	for _, name := range names {
		if _, err := strconv.ParseFloat(name, 64); err == nil {
			e.numbers[name] = true
		} else if key := fold(name); key != "" {
			e.words[key] = true
		}
	}
	return e
}

// count returns how many expected names a row has. Numbers, which data holds too, count only if all are there.
func (e expectation) count(cells []cell) int {
	words, numbers := 0, map[string]bool{}
	for _, c := range cells {
		if name := strings.TrimSpace(view(c.text)); e.numbers[name] {
			numbers[name] = true
		} else if !isDecimal(name) && e.words[fold(name)] {
			words++
		}
	}
	return words + len(numbers)*btoi(len(numbers) == len(e.numbers))
}

func countsFromZero(cells []cell) bool {
	for i, c := range cells {
		if view(c.trimmed()) != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// isValue reports whether a cell holds a number in any spelling, or a word for a missing one.
func isValue(c cell) bool {
	text := strings.TrimSpace(view(c.text))
	if text == "" {
		return false
	}
	_, err := numberStyle{point: '.', grouping: true}.read(text)
	return !errors.Is(err, errNotNumber)
}

func countValues(cells []cell) (n int) {
	for _, c := range cells {
		n += btoi(isValue(c))
	}
	return n
}

func filled(cells []cell) (n int) {
	for _, c := range cells {
		n += btoi(!c.blank())
	}
	return n
}
