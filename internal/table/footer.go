package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// summaryWords start the row that a spreadsheet adds below its data.
var summaryWords = []string{"total", "totals", "total:", "grand total", "subtotal", "sum", "average", "mean"}

// checkFooter looks at the last chunk of a file for rows that would be read as data and may well not be.
func (f *csvFile) checkFooter(chunk []byte) error {
	blankRows := 0
	for end := len(chunk); end > 0; {
		start := bytes.LastIndexByte(chunk[:end-1], '\n') + 1
		cells, _, err := f.separator.row(nil, chunk[:end], start)
		switch first := slices.IndexFunc(cells, func(c cell) bool { return !c.blank() }); {
		case err != nil:
			return nil // the end of a quoted cell, or a fault that decode reports
		case first >= 0 && f.isSummary(cells, first, chunk[:start]):
			return faultAt(lineAt(chunk, start), f.nameOf(first), fmt.Errorf(
				"the last row starts with %s, so it looks like a summary; remove it or, if it is data, put that word in quotes",
				quote(view(cells[first].text))))
		case first >= 0:
			return nil
		}
		if blankRows += btoi(len(cells) > 1 && f.keepsBlankRows); blankRows == 2 {
			return faultAt(lineAt(chunk, start), "", errors.New("the last rows hold only separators, so they may be"+
				" empty rows or rows whose values are all missing; remove them, or write NA in them"))
		}
		end = start
	}
	return nil
}

// isSummary takes a word for a category instead if the model or an earlier row has it.
func (f *csvFile) isSummary(cells []cell, first int, above []byte) bool {
	c := cells[first]
	if len(cells) < f.fewest || first >= len(f.plan.targets) || c.quoted || !slices.Contains(summaryWords, fold(view(c.text))) {
		return false
	}
	named := slices.ContainsFunc(f.plan.targets[first], func(t target) bool { return t.codes != nil })
	return !named && !bytes.Contains(above, c.text)
}
