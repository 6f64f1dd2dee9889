// Package refusal makes errors that match a sentinel under errors.Is but speak in words of their own.
package refusal

import "fmt"

type refusal struct {
	kind error
	text string
}

func (r *refusal) Error() string { return r.text }
func (r *refusal) Unwrap() error { return r.kind }

// New returns an error of a kind, whose message is formatted as by fmt.Sprintf.
func New(kind error, format string, args ...any) error {
	return &refusal{kind, fmt.Sprintf(format, args...)}
}
