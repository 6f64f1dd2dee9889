package table

import "slices"

// survey is what the first rows of a CSV file show about the columns that are read.
type survey struct {
	points, commas bool // whether a number has been seen that can be read only with that decimal mark
	// anchored is set if real rows hold something besides features, such as a label or an id.
	// A row of nothing but separators is then a spreadsheet's empty row, and not pandas' row of missing values.
	anchored bool
}

func (f *csvFile) survey() (s survey) {
	for _, targets := range f.plan.targets {
		s.anchored = s.anchored || slices.ContainsFunc(targets, func(t target) bool { return t.required })
	}
	var cells []cell
	var err error
	head := f.head()
	for p := 0; p < len(head) && err == nil; {
		cells, p, err = f.separator.row(cells[:0], head, p)
		for column, c := range cells[:min(len(cells), len(f.plan.targets))] {
			switch targets := f.plan.targets[column]; {
			case slices.ContainsFunc(targets, func(t target) bool { return t.plain() }):
				mark := provenMark(view(c.text))
				s.points, s.commas = s.points || mark == '.', s.commas || mark == ','
			case len(targets) == 0 || targets[0].kind == Text:
				s.anchored = s.anchored || !c.blank()
			}
		}
	}
	return s
}

// style trusts a mark that was seen alone. Failing that it takes the point, except between semicolons,
// which are mostly written where the point groups thousands.
func (s survey) style(between separator) numberStyle {
	switch {
	case s.points && !s.commas:
		return numberStyle{point: '.', grouping: true}
	case s.commas && !s.points:
		return numberStyle{point: ',', grouping: true}
	case s.commas || between == ';':
		return numberStyle{}
	}
	return pointStyle
}
