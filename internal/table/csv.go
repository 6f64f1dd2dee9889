package table

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// csvFile is a text file of separated cells.
type csvFile struct {
	*chunker
	columns   *header
	separator separator
	style     numberStyle
	plan      plan
	steps     []step
	// fewest is the least number of cells in a row: spreadsheets pad some rows with columns that have no name.
	fewest int
	// keepsBlankRows is set if a row of nothing but separators is a row of missing values.
	keepsBlankRows bool
}

func openCSV(name string, chunks *chunker, options Options) (file, error) {
	head := chunks.head()
	separators, from := declaredSeparator(head)
	l := findLayout(head, from, separators, options)
	switch {
	case len(l.records) > 0 && (l.matches > 0 || !errors.Is(l.err, errTooWide)):
	case l.err != nil:
		return nil, faultAt(lineAt(head, l.errOffset), "", l.err)
	case chunks.ended:
		return nil, errEmpty
	case len(chunks.pending)-len(head) > MaxLineBytes:
		return nil, faultAt(lineAt(head, len(head)), "", errLongLine)
	default:
		return nil, fmt.Errorf("the first %d KiB hold only empty rows", len(head)>>10)
	}
	names, err := l.names(options.Header)
	if err != nil {
		return nil, faultAt(lineAt(head, l.first().start), "", err)
	}
	f := &csvFile{chunker: chunks, separator: l.separator, fewest: len(names)}
	f.columns = newHeader(name, CSV, names, nil, options.Expected)
	if options.Decimal != "" {
		f.style = numberStyle{point: options.Decimal[0], grouping: true}
	}
	for f.fewest > 1 && strings.TrimSpace(names[f.fewest-1]) == "" {
		f.fewest--
	}
	body := l.first().end
	if f.columns.headerless = l.header < 0; f.columns.headerless {
		if body = from; l.body > 0 {
			body = l.records[l.body-1].end
		}
	}
	f.columns.lines = lineAt(head, body) - 1
	chunks.skip(body)
	return f, nil
}

// declaredSeparator reads Excel's "sep=;" line. It returns the separators to try, and where the table starts.
func declaredSeparator(head []byte) ([]separator, int) {
	line, _, _ := bytes.Cut(head, newline)
	declared := bytes.Trim(line, "\"\r")
	for _, s := range []byte(",;\t| :^~") {
		if strings.EqualFold(view(declared), "sep="+string(s)) {
			return []separator{separator(s)}, len(line) + 1
		}
	}
	return []separator{'\t', ',', ';', '|', ' '}, 0
}

func lineAt(text []byte, offset int) int { return bytes.Count(text[:offset], newline) + 1 }

func (f *csvFile) header() *header { return f.columns }

func (f *csvFile) start(p plan) error {
	f.plan, f.steps = p, planSteps(p.targets, f.separator)
	found := f.survey()
	f.keepsBlankRows = !found.anchored
	if !f.style.grouping { // else Options.Decimal has set it
		f.style = found.style(f.separator)
	}
	return nil
}

func (f *csvFile) fetch(b *Block) (err error) {
	if b.data, err = f.next(b.data, f.separator.cut); err == nil && f.ended {
		err = f.checkFooter(b.data)
	}
	return err
}

func (f *csvFile) decode(b *Block) error {
	b.lines = bytes.Count(b.data, newline)
	b.reserve(f.plan.fields, min(b.lines, len(b.data)/f.fewest+1))
	var cells []cell
	for p, line := 0, 1; ; {
		before := b.rows
		p = f.regularRows(b, p)
		if line += b.rows - before; p == len(b.data) {
			return nil
		}
		var next int
		var err error
		if cells, next, err = f.separator.row(cells[:0], b.data, p); err != nil {
			return faultAt(line, f.nameOf(len(cells)), err)
		}
		before = b.rows
		if column, err := f.anyRow(b, cells); err != nil {
			return faultAt(line, f.nameOf(column), err)
		}
		lines := bytes.Count(b.data[p:next], newline)
		if line, p = line+lines, next; lines != b.rows-before {
			b.skipTo(line)
		}
	}
}

// anyRow adds a row of any form to the block, unless it is empty. An error comes with its column, or -1.
func (f *csvFile) anyRow(b *Block, cells []cell) (int, error) {
	width := len(f.plan.targets)
	if filled(cells) == 0 {
		switch {
		case width == 1 && !cells[0].quoted:
			return 0, errors.New("an empty line in a file of one column may be a missing value; remove it, or write NA")
		case width > 1 && (!f.keepsBlankRows || len(cells) < f.fewest || len(cells) == 1):
			return 0, nil
		}
	}
	if len(cells) < f.fewest || len(cells) > width && filled(cells[width:]) > 0 {
		return -1, f.raggedRow(cells)
	}
	for column, targets := range f.plan.targets {
		var c cell
		if column < len(cells) {
			c = cells[column]
		}
		for i := range targets {
			if err := targets[i].setCell(b, b.rows, c, f.style); err != nil {
				if strings.TrimPrefix(view(c.text), "\ufeff") == f.columns.names[column] && !c.blank() {
					err = errors.New("the header appears again; name the files one by one instead of joining them")
				}
				return column, err
			}
		}
	}
	b.rows++
	return 0, nil
}

func (f *csvFile) raggedRow(cells []cell) error {
	model, advice := "the header", "is the file cut off, or is this line not part of the table?"
	if f.columns.headerless {
		model = "the first row"
	}
	if len(cells) > len(f.plan.targets) {
		advice = fmt.Sprintf("a value that holds %q needs quotes, and every column a name", string(rune(f.separator)))
	}
	return fmt.Errorf("the row that starts with %s has %s, but %s has %d; %s",
		quote(view(cells[0].text)), plural(len(cells), "cell"), model, len(f.plan.targets), advice)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (f *csvFile) nameOf(column int) string {
	switch {
	case column < 0 || column >= len(f.columns.names):
		return ""
	case f.columns.names[column] == "":
		return fmt.Sprint("column", column+1)
	}
	return strings.TrimSpace(f.columns.names[column])
}
