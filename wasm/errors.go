//go:build wasip1

package main

import (
	"errors"
	"fmt"

	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

// A refusal is an error that has its code already.
type refusal struct{ code, message string }

func (r *refusal) Error() string { return r.message }

// refuse ends the export that is running with an error.
func refuse(code, format string, args ...any) { panic(&refusal{code, fmt.Sprintf(format, args...)}) }

// check ends the export that is running if there is an error.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// attempt returns the error that f gave up with.
func attempt(f func()) (err error) {
	defer func() { err = asError(recover()) }()
	f()
	return nil
}

// report ends every export. It tells the host of the error that the export gave up with, if any.
func report() {
	clearWindow()
	if recovered := recover(); recovered != nil {
		err := asError(recovered)
		text := fmt.Appendf(nil, "%s\n%s\n%v", codeOf(err), rowOf(err), err)
		hostFail(position(text), float64(len(text)))
	}
}

func asError(recovered any) error {
	if err, ok := recovered.(error); ok || recovered == nil {
		return err
	}
	return fmt.Errorf("%v", recovered)
}

func codeOf(err error) string {
	switch r, refused := errors.AsType[*refusal](err); {
	case refused:
		return r.code
	case errors.Is(err, metric.ErrInput), errors.Is(err, metric.ErrState):
		return abi.CodeInput
	case errors.Is(err, metric.ErrConfig):
		return abi.CodeConfig
	case errors.Is(err, metric.ErrUndefined):
		return abi.CodeUndefined
	}
	return abi.CodeInternal
}

func rowOf(err error) string {
	if row := rowIn(err); row != nil {
		return fmt.Sprint(*row)
	}
	return ""
}

// rowIn returns the place where an error holds its row, or nil.
func rowIn(err error) *int64 {
	if e, ok := errors.AsType[*metric.RowError](err); ok {
		return &e.Row
	}
	if e, ok := errors.AsType[*predict.FeatureError](err); ok {
		return &e.Row
	}
	return nil
}
