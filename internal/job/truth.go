package job

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/xgeval/xgeval/internal/table"
	"github.com/xgeval/xgeval/metric"
)

// bindTruth finds what the predictions are scored against. ranker names a ranking model's objective, or is empty.
func (r *Reader[F]) bindTruth(metrics []*metric.Metric, ranker string) error {
	if first(metrics, func(i metric.Info) bool { return !i.Bounds }) != nil {
		if err := r.bindLabels(); err != nil {
			return err
		}
	}
	if m := first(metrics, func(i metric.Info) bool { return i.Bounds }); m != nil {
		if err := r.bindBounds(m); err != nil {
			return err
		}
	}
	if err := r.bindWeights(); err != nil {
		return err
	}
	if m := first(metrics, func(i metric.Info) bool { return i.Grouped }); m != nil {
		ranker = m.Name()
	}
	if err := r.bindGroups(ranker); err != nil {
		return err
	}
	if r.groups.cursor != nil && (r.weights.cursor != nil || first(metrics, func(i metric.Info) bool { return !i.Additive }) != nil) {
		r.queries = &queries[F]{numbers: map[string]int64{}}
	}
	return nil
}

func (r *Reader[F]) bindLabels() error {
	columns, err := r.findOrDefault(r.truth, r.spec.Label, defaultLabel)
	if err != nil {
		return err
	}
	labels := table.Field{Columns: columns, Kind: kindOf[F](), Required: true}
	if len(r.spec.Classes) > 0 {
		labels.Codes = slices.Repeat([]*table.Codes{table.Classes(r.spec.Classes)}, len(columns))
	}
	r.labels.field = r.truth.add(labels)
	for _, name := range r.labels.names() {
		r.advice[name] = "if the labels are names, list them in the order of their codes, as in --classes no,yes"
	}
	return nil
}

// findOrDefault returns the columns that the flag --fallback names, or else those called fallback.
func (r *Reader[F]) findOrDefault(c *cursor, names []string, fallback string) ([]int, error) {
	if len(names) > 0 {
		return c.find(names, r.spec.Classes)
	}
	columns, err := c.find([]string{fallback}, r.spec.Classes)
	if err == nil || c.Has(fallback) {
		return columns, err
	}
	if !r.twoFiles() {
		return nil, withAdvice(err, fmt.Sprintf("name the column with --%s, or a separate file of labels with --label-file", fallback))
	}
	// A file that was saved to hold one thing holds it, whatever the column is called.
	if spare := r.spareColumns(c); len(spare) == 1 && !c.Has(defaultLabel) && !c.Has(defaultPrediction) {
		return spare, nil
	}
	return nil, withAdvice(err, "name the column with --"+fallback)
}

// find is Table.Find, except that a name that no column has also stands for a series such as predict writes:
// name_0, name_1, … or one for each class.
func (c *cursor) find(names, classes []string) (columns []int, err error) {
	for _, name := range names {
		members := []string{name}
		if series := c.series(name, classes); !c.Has(name) && len(series) > 1 {
			members = series
		}
		found, err := c.Find(members...)
		if err != nil {
			return nil, err
		}
		columns = append(columns, found...)
	}
	return columns, nil
}

func (c *cursor) series(name string, classes []string) (members []string) {
	for _, class := range classes {
		members = append(members, name+"_"+class)
	}
	if len(members) > 0 && !slices.ContainsFunc(members, func(member string) bool { return !c.Has(member) }) {
		return members
	}
	for members = nil; c.Has(name + "_" + strconv.Itoa(len(members))); {
		members = append(members, name+"_"+strconv.Itoa(len(members)))
	}
	return members
}

// spareColumns returns the columns that are not a row index, not read already, and not claimed by a flag.
func (r *Reader[F]) spareColumns(c *cursor, alsoClaimed ...string) (spare []int) {
	claimed := make([]bool, len(c.Names()))
	claim := func(columns []int) {
		for _, column := range columns {
			claimed[column] = true
		}
	}
	for _, f := range c.fields {
		claim(f.Columns)
	}
	for _, name := range append(r.spec.named(), alsoClaimed...) {
		columns, _ := c.find([]string{name}, nil) // it may be in the other file
		claim(columns)
	}
	for column := range claimed {
		if !claimed[column] && !c.Unnamed(column) {
			spare = append(spare, column)
		}
	}
	return spare
}

// bindOne reads one column that every row needs, from the label file if that has it.
func (r *Reader[F]) bindOne(name string, kind table.Kind) (field, error) {
	c := r.truth
	if !c.Has(name) && r.main.Has(name) {
		c = r.main
	}
	columns, err := c.Find(name)
	if err != nil {
		return field{}, err
	}
	if len(columns) != 1 {
		return field{}, c.fault(fmt.Sprintf("%q is a list of %d values, where one is needed", name, len(columns)))
	}
	return c.add(table.Field{Columns: columns, Kind: kind, Required: true}), nil
}

func (r *Reader[F]) bindBounds(m *metric.Metric) (err error) {
	lower, upper := r.spec.LabelLower, r.spec.LabelUpper
	if lower == "" {
		if lower, upper = defaultLower, defaultUpper; !r.truth.Has(lower) || !r.truth.Has(upper) {
			return badSpec("%s scores against bounds; name their columns with --label-lower and --label-upper", m.Name())
		}
	}
	if r.lower.field, err = r.bindOne(lower, kindOf[F]()); err != nil {
		return err
	}
	r.upper.field, err = r.bindOne(upper, kindOf[F]())
	return err
}

// bindImplied reads the weights or query ids of a LIBSVM file, where they can mean nothing else.
func (r *Reader[F]) bindImplied(name string, kind table.Kind) field {
	column := slices.Index(r.main.Names()[:len(r.main.Names())-r.libsvmFeatures], name)
	if r.main.Format() != table.LIBSVM || column < 0 {
		return field{}
	}
	return r.main.add(table.Field{Columns: []int{column}, Kind: kind, Required: true})
}

func (r *Reader[F]) bindWeights() (err error) {
	if r.spec.Weight == "" {
		r.weights.field = r.bindImplied("weight", kindOf[F]())
	} else {
		r.weights.field, err = r.bindOne(r.spec.Weight, kindOf[F]())
	}
	return err
}

// bindGroups reads the query ids. ranker is what cannot do without them, if anything.
func (r *Reader[F]) bindGroups(ranker string) (err error) {
	switch {
	case r.spec.Group != "":
		r.groups.field, err = r.bindOne(r.spec.Group, table.Text)
	case !r.spec.OneGroup:
		if r.groups.field = r.bindImplied("qid", table.Text); r.groups.cursor == nil && ranker != "" {
			return badSpec("%s ranks rows within queries; name the column of query ids with --group, "+
				"or pass --one-group if all rows are one query", ranker)
		}
	}
	return err
}
