package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// header holds one file's column names, and finds columns by name.
type header struct {
	file       string
	format     Format
	names      []string
	headerless bool
	rowless    bool // known to have no rows, so that the length of its lists is not known
	lines      int  // of the file, before its first row
	// entries are what a name can stand for: each column, and each Parquet list.
	entries       []entry
	exact, folded map[string][]int // indices into entries
}

type entry struct {
	name         string
	first, count int // the columns it covers
}

func newHeader(file string, format Format, names []string, lists []entry, expected []string) *header {
	h := &header{file: file, format: format, names: names, exact: map[string][]int{}, folded: map[string][]int{}}
	for column, name := range names {
		h.entries = append(h.entries, entry{name, column, 1})
	}
	h.entries = append(h.entries, lists...)
	taken := make(map[string]bool, len(expected))
	for _, name := range expected {
		taken[name] = true
	}
	for i, e := range h.entries {
		h.exact[e.name] = append(h.exact[e.name], i)
		// If a model has the features x and X, the column x must not stand in for a missing X.
		if key := fold(e.name); key != "" && !taken[e.name] {
			h.folded[key] = append(h.folded[key], i)
		}
	}
	return h
}

// fold evens out what people and tools change in a name: letter case, padding, and the mark between words,
// which R turns into a dot and Spark into an underscore. NumPy starts its header with a "# ".
func fold(name string) string {
	words := strings.FieldsFunc(strings.TrimPrefix(name, "# "), func(r rune) bool {
		return unicode.IsSpace(r) || r == '_' || r == '.' || r == '\ufeff' || r == '\u200b'
	})
	return strings.ToLower(strings.Join(words, " "))
}

func (h *header) matches(name string) []int {
	if found := h.exact[name]; found != nil {
		return found
	}
	return h.folded[fold(name)]
}

func (h *header) find(name string) ([]int, error) {
	found := h.matches(name)
	switch len(found) {
	case 0:
		return nil, inFile(h.file, fmt.Errorf("there is no column %s; %s", quote(name), h.describe()))
	case 1:
		e := h.entries[found[0]]
		columns := make([]int, e.count)
		for i := range columns {
			columns[i] = e.first + i
		}
		return columns, nil
	}
	a, b := h.entries[found[0]], h.entries[found[1]]
	return nil, inFile(h.file, fmt.Errorf("the name %s is ambiguous: column %d is %s and column %d is %s; rename one",
		quote(name), a.first+1, quote(a.name), b.first+1, quote(b.name)))
}

// describe lists the columns, for someone who asked for a wrong one.
func (h *header) describe() string {
	if h.headerless {
		return fmt.Sprintf("the file has no header, as its first row holds values, so the columns are called column1 to column%d"+
			" (if that row is the header, pass --header yes)", len(h.names))
	}
	const longest = 100
	var listed []string
	for _, name := range h.names[:min(len(h.names), longest)] {
		listed = append(listed, quote(name))
	}
	text := "the columns are " + strings.Join(listed, ", ")
	if len(h.names) > longest {
		text += fmt.Sprintf(" and %d more", len(h.names)-longest)
	}
	if slices.ContainsFunc(h.names, func(name string) bool { return !utf8.ValidString(name) }) {
		text += "; " + notUTF8
	}
	return text
}

const notUTF8 = "the file is not UTF-8, so save it again as that"

// counterpart returns the column of h that has the name of a column of the table's first file.
func (h *header) counterpart(first *header, column int) (int, error) {
	if h == first {
		return column, nil
	}
	if len(h.names) != len(first.names) && (first.headerless || h.hasLongerListThan(first, column)) {
		return 0, inFile(h.file, fmt.Errorf("the file has %d columns, but %s has %d", len(h.names), first.file, len(first.names)))
	}
	found, err := h.find(first.names[column])
	if err != nil {
		return 0, err
	}
	if len(found) != 1 {
		return 0, inFile(h.file, fmt.Errorf("%s is a list here, but not in %s", quote(first.names[column]), first.file))
	}
	return found[0], nil
}

// hasLongerListThan reports whether the column ends a list in first that goes on in h.
func (h *header) hasLongerListThan(first *header, column int) bool {
	return slices.ContainsFunc(first.entries[len(first.names):], func(list entry) bool {
		return list.first+list.count-1 == column && h.exact[elementName(list.name, list.count)] != nil
	})
}

func elementName(list string, i int) string { return list + "[" + strconv.Itoa(i) + "]" }

// unnamed knows the names that pandas, pyarrow and readr make up for a row index.
func (h *header) unnamed(column int) bool {
	name := strings.TrimSpace(h.names[column])
	return name == "" || name == "...1" || strings.HasPrefix(name, "Unnamed: ") || strings.HasPrefix(name, "__index_level_")
}
