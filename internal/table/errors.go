package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
)

// Position is where a row stands in its file.
type Position struct {
	File string
	// Line counts from 1; 0 means the file as a whole. In a Parquet file it counts rows.
	Line   int64
	Format Format
}

// String returns "data.csv, line 7" or "data.parquet, row 7".
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s, %s %d", p.File, p.Unit(), p.Line)
}

// Unit returns what Line counts: "line" or "row".
func (p Position) Unit() string {
	if p.Format == Parquet {
		return "row"
	}
	return "line"
}

// Error is a fault in a file.
type Error struct {
	Position
	Column string // empty if the fault is not in one column
	Cause  string // quotes the value, and gives the likely fix
	err    error
}

// Error returns the place and the cause.
func (e *Error) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("%s: %s", e.Position, e.Cause)
	}
	return fmt.Sprintf("%s, column %s: %s", e.Position, quote(e.Column), e.Cause)
}

// Unwrap returns the error of the system or of a decoder, if one was the cause.
func (e *Error) Unwrap() error { return e.err }

// NotANumber reports whether the cause is a cell of text where a number is needed.
func (e *Error) NotANumber() bool { return errors.Is(e.err, errNotNumber) }

// errEmpty marks a file without a header or rows, such as Spark writes for an empty partition.
var errEmpty = errors.New("empty file")

// faultAt returns an error whose file is filled in by inFile.
func faultAt(line int, column string, cause error) *Error {
	return &Error{Line: int64(line), Column: column, Cause: cause.Error(), err: cause}
}

// inFile makes any error but nil an *Error of the named file.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		fault = &Error{Cause: err.Error(), err: err}
		if path, ok := errors.AsType[*fs.PathError](err); ok && path.Path == name {
			fault.Cause = path.Err.Error()
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			fault.Cause = "the file is cut off; copy or write it again"
		}
	}
	fault.File = name
	return fault
}

// quote makes a user's text safe and short enough for a message.
func quote(text string) string {
	const longest = 60
	if len(text) > longest {
		return fmt.Sprintf("%.*q…", longest, text)
	}
	return strconv.Quote(text)
}
