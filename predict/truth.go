package predict

import (
	"iter"
	"slices"

	"github.com/xgeval/xgeval/metric"
)

// truth is what some rows are scored against, with sizes that fit them. The metrics check its values.
type truth struct {
	metric.Data[float32]
	rows int
}

func newTruth(d metric.Data[float32], rows int) (truth, error) {
	if d.Targets == 0 && rows > 0 {
		d.Targets = max(len(d.Labels)/rows, 1)
	}
	t, weighed, unit := truth{d, rows}, rows, "rows"
	if len(d.Groups) > 0 {
		weighed, unit = len(d.Groups), "groups"
	}
	absentOr := func(size, want int) bool { return size == 0 || size == want }
	switch {
	case len(d.Predictions) > 0:
		return t, badInput("the truth already has predictions; leave them out, as the model makes its own")
	case len(d.Labels)+len(d.LabelLower)+len(d.LabelUpper) == 0 && rows > 0:
		return t, badInput("the %d rows have no labels", rows)
	case d.Targets < 0 || !absentOr(len(d.Labels), rows*d.Targets):
		return t, badInput("%d labels do not fit %d rows of features", len(d.Labels), rows)
	case !absentOr(len(d.LabelLower), rows) || !absentOr(len(d.LabelUpper), rows):
		return t, badInput("%d lower and %d upper bounds do not fit %d rows of features", len(d.LabelLower), len(d.LabelUpper), rows)
	case !absentOr(len(d.Queries), rows):
		return t, badInput("%d query ids do not fit %d rows of features", len(d.Queries), rows)
	case !absentOr(len(d.Weights), weighed):
		return t, badInput("%d weights do not fit %d %s", len(d.Weights), weighed, unit)
	}
	return t, t.checkGroups()
}

func (t truth) checkGroups() error {
	total := 0
	for group, size := range t.Groups {
		if size < 0 || size > t.rows {
			return badInput("group %d has %d rows, but there are %d rows of features", group, size, t.rows)
		}
		total += size
	}
	if len(t.Groups) > 0 && total != t.rows {
		return badInput("the groups hold %d rows, but there are %d rows of features", total, t.rows)
	}
	return nil
}

// chunks cuts the rows into parts of about the given size, and never within a group.
func (t truth) chunks(size int) iter.Seq2[span, metric.Data[float32]] {
	return func(yield func(span, metric.Data[float32]) bool) {
		var rows, groups span
		for rows.to < t.rows {
			rows.from, groups.from = rows.to, groups.to
			if len(t.Groups) == 0 {
				rows.to = min(rows.to+size, t.rows)
			}
			for groups.to < len(t.Groups) && (rows.len() < size || t.Groups[groups.to] == 0) {
				rows.to += t.Groups[groups.to]
				groups.to++
			}
			if !yield(rows, t.part(rows, groups)) {
				return
			}
		}
	}
}

func (t truth) part(rows, groups span) metric.Data[float32] {
	weighed := rows
	if len(t.Groups) > 0 {
		weighed = groups
	}
	return metric.Data[float32]{
		Labels: ofAny(t.Labels, rows, t.Targets), Targets: t.Targets, Weights: ofAny(t.Weights, weighed, 1),
		Groups: ofAny(t.Groups, groups, 1), Queries: ofAny(t.Queries, rows, 1),
		LabelLower: ofAny(t.LabelLower, rows, 1), LabelUpper: ofAny(t.LabelUpper, rows, 1),
	}
}

// ofAny is of for a column that may be absent.
func ofAny[T any](values []T, rows span, width int) []T {
	if len(values) == 0 {
		return nil
	}
	return of(values, rows, width)
}

func (t truth) clone() metric.Data[float32] {
	return metric.Data[float32]{
		Labels: slices.Clone(t.Labels), Targets: t.Targets, Weights: slices.Clone(t.Weights),
		Groups: slices.Clone(t.Groups), Queries: slices.Clone(t.Queries),
		LabelLower: slices.Clone(t.LabelLower), LabelUpper: slices.Clone(t.LabelUpper),
	}
}
