package metric

import (
	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/metric/formula"
)

// Float is the width of the input. A metric never rounds float64 input to float32.
type Float = formula.Float

// Data is a batch of rows. Nothing keeps or changes its slices once the call it was passed to returns.
type Data[F Float] struct {
	// Predictions is row-major: rows × targets, rows × classes, or rows × alphas × targets.
	// Labels is rows × targets. Weights is empty or has one per row; with Groups, one per group.
	Predictions, Labels, Weights []F
	// Targets is the number of labels in a row. 0 means 1.
	Targets int
	// Groups holds the sizes of consecutive query groups, which must cover the batch.
	Groups []int
	// Queries is the alternative to Groups: a query id for each row. A query's rows may come in any order and
	// in any batch or shard, and must all have the same weight.
	Queries []int64
	// LabelLower and LabelUpper bound a survival time. They stand in for Labels.
	LabelLower, LabelUpper []F
}

// Shape is what the sizes of a batch say about it.
type Shape struct {
	Rows    int
	Targets int // labels in a row, at least 1
	PerRow  int // predictions in a row

	Labels, Bounds, Weights, Groups, Queries bool // which fields are there
}

// Shape checks that the sizes of the fields fit one another.
func (d *Data[F]) Shape() (Shape, error) {
	s := Shape{
		Targets: max(1, d.Targets), Labels: len(d.Labels) > 0, Bounds: len(d.LabelLower)+len(d.LabelUpper) > 0,
		Weights: len(d.Weights) > 0, Groups: len(d.Groups) > 0, Queries: len(d.Queries) > 0,
	}
	s.Rows = d.rows()
	switch {
	case d.Targets < 0 || len(d.Labels)%s.Targets != 0:
		return s, refusal.New(ErrInput, "%d labels do not make rows of %d targets", len(d.Labels), d.Targets)
	case len(d.LabelLower) != len(d.LabelUpper):
		return s, refusal.New(ErrInput, "there are %d lower bounds but %d upper bounds", len(d.LabelLower), len(d.LabelUpper))
	case s.Bounds && s.Targets > 1:
		return s, refusal.New(ErrInput, "bounds describe one target, not %d", s.Targets)
	case s.Bounds && s.Labels && len(d.Labels) != len(d.LabelLower):
		return s, refusal.New(ErrInput, "there are %d labels but %d pairs of bounds", len(d.Labels), len(d.LabelLower))
	case s.Queries && s.Groups:
		return s, refusal.New(ErrInput, "give either group sizes or query ids, not both")
	case s.Queries && len(d.Queries) != s.Rows:
		return s, refusal.New(ErrInput, "there are %d query ids for %d rows", len(d.Queries), s.Rows)
	case s.Weights && !s.Groups && len(d.Weights) != s.Rows:
		return s, refusal.New(ErrInput, "there are %d weights for %d rows", len(d.Weights), s.Rows)
	case s.Weights && s.Groups && len(d.Weights) != len(d.Groups):
		return s, refusal.New(ErrInput, "there are %d weights for %d groups; with groups, give one weight per group", len(d.Weights), len(d.Groups))
	}
	if s.Rows > 0 {
		s.PerRow = len(d.Predictions) / s.Rows
	}
	if s.Rows*s.PerRow != len(d.Predictions) || (s.Rows > 0 && s.PerRow == 0) {
		return s, refusal.New(ErrInput, "there are %d predictions for %d labels", len(d.Predictions), s.Rows*s.Targets)
	}
	if s.Groups {
		return s, checkGroups(d.Groups, s.Rows)
	}
	return s, nil
}

func (d *Data[F]) rows() int {
	if d.Targets > 1 {
		return len(d.Labels) / d.Targets
	}
	return max(len(d.Labels), len(d.LabelLower))
}

func checkGroups(sizes []int, rows int) error {
	var covered int64
	for group, size := range sizes {
		if size < 0 || size > rows {
			return refusal.New(ErrInput, "group %d has size %d, in a batch of %d rows", group, size, rows)
		}
		covered += int64(size)
	}
	if covered != int64(rows) {
		return refusal.New(ErrInput, "the group sizes add up to %d, but there are %d rows", covered, rows)
	}
	return nil
}

// Slice returns rows from to to − 1 of data whose sizes fit, without copying. Unless that is all of them, it
// leaves out Groups and their weights, which cannot be cut.
func (d *Data[F]) Slice(from, to int) Data[F] {
	rows := d.rows()
	if from == 0 && to == rows {
		return *d
	}
	part := Data[F]{
		Predictions: cut(d.Predictions, rows, from, to), Labels: cut(d.Labels, rows, from, to), Targets: d.Targets,
		Queries:    cut(d.Queries, rows, from, to),
		LabelLower: cut(d.LabelLower, rows, from, to), LabelUpper: cut(d.LabelUpper, rows, from, to),
	}
	if len(d.Groups) == 0 {
		part.Weights = cut(d.Weights, rows, from, to)
	}
	return part
}

func cut[T any](values []T, rows, from, to int) []T {
	width := len(values) / rows
	return values[from*width : to*width]
}
