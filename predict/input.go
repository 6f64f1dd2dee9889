package predict

import (
	"math"
	"slices"
	"sync"

	"github.com/xgeval/xgeval/metric"
)

// An input is a table that has been checked against a model.
type input struct {
	Features
	*engine
	rows      int
	firstRow  int64 // the number that messages give the first row
	columnOf  []int // by feature; nil if the columns are the model's
	featureOf []int // by column, −1 for one that is ignored; nil likewise
}

// bind checks in.Features, so that nothing is written for a table that is refused.
func (in *input) bind() (err error) {
	if in.closed.Load() {
		return errClosed
	}
	if in.rows, err = in.rowCount(); err != nil {
		return err
	}
	if in.names != nil {
		err = in.findFeatures()
	} else if in.columns != in.features {
		err = in.wrongWidth(in.columns)
	}
	if err != nil || len(in.baseMargin) == 0 {
		return err
	}
	return in.checkBaseMargin()
}

func (e *engine) wrongWidth(columns int) error {
	return badInput("the rows have %d columns, but the model has %d features; give exactly those, in the order of training",
		columns, e.features)
}

func (in *input) findFeatures() error {
	const repeated = -1
	columns := make(map[string]int, len(in.names))
	for column, name := range in.names {
		if _, seen := columns[name]; seen {
			column = repeated
		}
		columns[name] = column
	}
	in.featureOf = slices.Repeat([]int{-1}, in.columns)
	for feature := range in.features {
		name := in.model.FeatureName(feature)
		column, found := columns[name]
		if !found {
			return badInput("no column is named %q, which is a feature of the model", name)
		}
		if column == repeated {
			return badInput("several columns are named %q, which is a feature of the model", name)
		}
		in.columnOf, in.featureOf[column] = append(in.columnOf, column), feature
	}
	if in.columns == in.features && slices.IsSorted(in.columnOf) {
		in.columnOf, in.featureOf = nil, nil
	}
	return nil
}

func (in *input) layout() layout { return layout{in.features, in.featureOf, in.missing} }

func (in *input) checkBaseMargin() error {
	if len(in.baseMargin) != in.rows*in.outputs {
		return badInput("the base margin has %d values, but %d rows of %d outputs need %d",
			len(in.baseMargin), in.rows, in.outputs, in.rows*in.outputs)
	}
	if i := firstNotFinite(in.baseMargin); i >= 0 {
		return in.badMargin("base margin", i, in.baseMargin[i], "a starting margin must be finite")
	}
	return nil
}

func (in *input) badMargin(field string, index int, value float32, cause string) error {
	return &metric.RowError{
		Metric: "predict", Row: in.firstRow + int64(index/in.outputs), Field: field, Column: index % in.outputs,
		Value: float64(value), Cause: cause,
	}
}

func firstNotFinite(values []float32) int {
	const exponent = 0x7f800000
	return slices.IndexFunc(values, func(v float32) bool { return math.Float32bits(v)&exponent == exponent })
}

// start sets the margins of some rows to their starting values.
func (in *input) start(margins []float32, rows span) {
	if len(in.baseMargin) > 0 {
		copy(margins, of(in.baseMargin, rows, in.outputs))
	} else {
		repeatInto(margins, in.intercepts)
	}
}

func repeatInto(dst, pattern []float32) {
	for n := copy(dst, pattern); n < len(dst); {
		n += copy(dst[n:], dst[:n])
	}
}

// direct reports whether a forest can read the caller's values as they are.
func (in *input) direct() bool {
	return in.narrow != nil && in.columnOf == nil && math.IsNaN(float64(in.missing))
}

// values returns some rows as a [Forest] takes them, converting into s if need be.
func (in *input) values(rows span, s *scratch) []float32 {
	size := rows.len() * in.features
	switch {
	case in.direct():
		return of(in.narrow, rows, in.columns)
	case in.sparse != nil:
		if len(s.blank) < size {
			s.blank = slices.Repeat([]float32{nan()}, size)
		}
		in.sparse.scatter(s.blank, rows, in.layout())
		return s.blank[:size]
	case in.wide != nil:
		s.values = resized(s.values, size)
		convert(s.values, of(in.wide, rows, in.columns), in)
	default:
		s.values = resized(s.values, size)
		convert(s.values, of(in.narrow, rows, in.columns), in)
	}
	return s.values
}

// recycle returns to the pool a scratch that values has filled with these rows.
func (in *input) recycle(s *scratch, rows span) {
	if in.sparse != nil {
		in.sparse.erase(s.blank, rows, in.layout())
	}
	scratches.Put(s)
}

func convert[F metric.Float](dst []float32, src []F, in *input) {
	if in.columnOf == nil {
		for i, v := range src[:len(dst)] {
			dst[i] = float32(v)
		}
	} else {
		for rest := dst; len(rest) > 0; rest, src = rest[in.features:], src[in.columns:] {
			for feature, column := range in.columnOf {
				rest[feature] = float32(src[column])
			}
		}
	}
	if !math.IsNaN(float64(in.missing)) {
		blankOut(dst, in.missing)
	}
}

// blankOut turns a value into NaN, without a branch: where 0 is missing, it is also common.
func blankOut(values []float32, missing float32) {
	const quietNaN = 0x7fc00000
	want, compared := math.Float32bits(missing), ^uint32(0)
	if missing == 0 {
		want, compared = 0, compared>>1 // −0 too
	}
	for i, v := range values {
		bits := math.Float32bits(v)
		if bits&compared == want {
			bits = quietNaN
		}
		values[i] = math.Float32frombits(bits)
	}
}

// scratch is the working memory for one block of rows.
type scratch struct {
	values, margins []float32
	blank           []float32 // all NaN between uses, so a sparse row costs its entries and not its width
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// resized returns a slice of n elements, which is s if that has the room.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
