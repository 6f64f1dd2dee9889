package predict

import (
	"slices"

	"github.com/xgeval/xgeval/metric"
)

// Features is a table of rows to predict for: a small value that refers to the caller's slices.
// Values are rounded to float32, as in XGBoost. NaN is missing, and categories are codes.
// Sizes are checked when the table is used.
type Features struct {
	narrow     []float32
	wide       []float64
	sparse     sparseRows
	columns    int
	names      []string
	baseMargin []float32
	cached     *dataset
}

// Dense returns the table whose rows follow one another in values, each of that many columns.
func Dense[F metric.Float](values []F, columns int) Features {
	narrow, _ := any(values).([]float32)
	wide, _ := any(values).([]float64)
	return Features{narrow: narrow, wide: wide, columns: columns}
}

// WithNames returns the table with its columns named. Features are then found by name: in any
// order, among other columns, and as f0, f1, … if the model stores no names.
func (x Features) WithNames(names ...string) Features {
	x.names, x.cached = names, nil
	return x
}

// WithBaseMargin returns the table with starting margins, rows × outputs. They replace the model's
// base score and are not transformed.
func (x Features) WithBaseMargin(margins []float32) Features {
	x.baseMargin, x.cached = margins, nil
	return x
}

// rowCount checks that the table is well formed.
func (x *Features) rowCount() (int, error) {
	size := len(x.narrow) + len(x.wide)
	switch {
	case x.columns < 1:
		return 0, badInput("the table has %d columns; give the number of values in a row", x.columns)
	case x.names != nil && len(x.names) != x.columns:
		return 0, badInput("%d names do not fit %d columns", len(x.names), x.columns)
	case x.sparse != nil:
		return x.sparse.check(x.columns)
	case size%x.columns != 0:
		return 0, badInput("%d values do not make whole rows of %d columns", size, x.columns)
	}
	return size / x.columns, nil
}

func (x *Features) clone() Features {
	c := Features{
		narrow: slices.Clone(x.narrow), wide: slices.Clone(x.wide), columns: x.columns,
		names: slices.Clone(x.names), baseMargin: slices.Clone(x.baseMargin),
	}
	if x.sparse != nil {
		c.sparse = x.sparse.clone()
	}
	return c
}

func (x *Features) bytes() int64 {
	size := 4*int64(len(x.narrow)+len(x.baseMargin)) + 8*int64(len(x.wide))
	if x.sparse != nil {
		size += x.sparse.bytes()
	}
	return size
}
