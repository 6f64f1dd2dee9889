package model

import (
	"errors"

	"github.com/xgeval/xgeval/internal/refusal"
)

// Every error about a model's content matches one of these with [errors.Is].
var (
	// ErrFormat means that the file is something else than a JSON or UBJSON model, such as a pickle.
	ErrFormat = errors.New("model: not a JSON or UBJSON model")
	// ErrDamaged means that the model is cut off or contradicts itself.
	ErrDamaged = errors.New("model: damaged")
	// ErrUnsupported means that the model has an objective or a booster that XGBoost 3.4 does not have.
	ErrUnsupported = errors.New("model: unsupported")
	// ErrLimit means that the model is past one of the stated limits.
	ErrLimit = errors.New("model: past a limit")
)

func damaged(format string, args ...any) error { return refusal.New(ErrDamaged, format, args...) }

func pastLimit(what string, limit int) error {
	return refusal.New(ErrLimit, "the model is past the limit of %d %s", limit, what)
}
