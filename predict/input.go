package predict

import (
	"math"
	"slices"

	"github.com/xgeval/xgeval/metric"
)

// An input is a table that has been checked against a model.
type input struct {
	Features
	*engine
	walker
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
	if in.walker = in.engine.walker; in.chooser != nil {
		in.walker = walkerOf(in.chooser.For(in.rows))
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
	if in.namesAreTheModels() {
		return nil
	}
	const absent = -1
	// With too few columns, one of the first features is absent; the model's count may be a huge claim.
	in.columnOf = slices.Repeat([]int{absent}, min(in.features, in.columns+1))
	in.featureOf = slices.Repeat([]int{absent}, in.columns)
	for column, name := range in.names {
		feature, known := in.model.FeatureIndex(name)
		if !known || feature >= len(in.columnOf) {
			continue
		}
		if in.columnOf[feature] != absent {
			return badInput("several columns are named %q, which is a feature of the model", name)
		}
		in.columnOf[feature], in.featureOf[column] = column, feature
	}
	if feature := slices.Index(in.columnOf, absent); feature >= 0 {
		return badInput("no column is named %q, which is a feature of the model", in.model.FeatureName(feature))
	}
	return nil
}

func (in *input) namesAreTheModels() bool {
	return in.columns == in.features &&
		slices.EqualFunc(in.names, in.described(), func(name string, f feature) bool { return name == f.name })
}

func (in *input) checkBaseMargin() error {
	if len(in.baseMargin) != in.rows*in.outputs {
		return badInput("the base margin has %d values, but %d rows of %d outputs need %d",
			len(in.baseMargin), in.rows, in.outputs, in.rows*in.outputs)
	}
	if i := firstNotFinite(in.baseMargin); i >= 0 {
		return in.badMargin("base margin", i, in.baseMargin[i], "is not finite")
	}
	return nil
}

func (in *input) badMargin(field string, index int, value float32, cause string) error {
	err := &metric.RowError{
		Metric: "predict", Row: in.firstRow + int64(index/in.outputs), Field: field, Column: index % in.outputs,
		Value: float64(value), Cause: cause,
	}
	if in.outputs == 1 {
		err.Column = -1
	}
	return err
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
