package metric

import (
	"errors"
	"fmt"
	"strconv"
	"unsafe"
)

// Every error of this package matches one of these under errors.Is, unless it comes from a context or a device.
var (
	// ErrInput is data that cannot be scored. If one row is at fault, the error is a *RowError.
	ErrInput = errors.New("bad input")
	// ErrConfig is an unknown metric, a bad argument or parameter, or accumulators that do not match.
	ErrConfig = errors.New("bad metric configuration")
	// ErrUndefined is a result that does not exist for the rows seen, such as a mean of none.
	ErrUndefined = errors.New("undefined result")
	// ErrState is bytes that are not a saved accumulator.
	ErrState = errors.New("bad saved state")
	// ErrUnavailable is a back end that this build or machine lacks.
	ErrUnavailable = errors.New("back end unavailable")
)

// The values of RowError.Field.
const (
	FieldPrediction = "prediction"
	FieldLabel      = "label"
	FieldWeight     = "weight"
	FieldLower      = "lower bound"
	FieldUpper      = "upper bound"
)

// RowError is a value that a metric cannot score.
type RowError struct {
	Metric string
	// Row counts from 0 over all batches, or from the number given to StartAt.
	Row   int64
	Field string
	// Column is the place among the row's predictions or labels. It is −1 if there is only one, or if the
	// fault lies with all of them together.
	Column int
	// Value is the number as it would be typed: a float32 2.3 is 2.3, not 2.299999952316284.
	Value float64
	// Cause continues the sentence that Field and Value begin.
	Cause string
}

func (e *RowError) Error() string {
	if e.Column >= 0 {
		return fmt.Sprintf("%s: row %d, column %d: %s", e.Metric, e.Row, e.Column, e.Problem())
	}
	return fmt.Sprintf("%s: row %d: %s", e.Metric, e.Row, e.Problem())
}

// Problem is the message without the metric and the place, for callers that know the place better.
func (e *RowError) Problem() string { return fmt.Sprintf("%s %v %s", e.Field, e.Value, e.Cause) }

// Unwrap returns ErrInput.
func (e *RowError) Unwrap() error { return ErrInput }

// fault is a RowError that does not know its metric and row yet. The zero value is none.
type fault struct {
	field  string
	column int
	value  float64
	cause  string
}

func rowError[F Float](m *Metric, row int64, f fault) *RowError {
	typed, _ := strconv.ParseFloat(strconv.FormatFloat(f.value, 'g', -1, widthOf[F]()), 64)
	return &RowError{m.Name(), row, f.field, f.column, typed, f.cause}
}

// widthOf returns 32 or 64.
func widthOf[F Float]() int { return 8 * int(unsafe.Sizeof(F(0))) }
