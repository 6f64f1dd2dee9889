package xgeval

import (
	"fmt"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

// Backend computes metrics and walks trees. Every back end gives the same bits.
type Backend interface {
	predict.Backend
	// Close frees what the back end holds outside the Go heap.
	Close() error
}

// OpenBackend returns the back end called "cpu", "cuda" or "auto". One that this build or machine lacks is an
// error that matches [metric.ErrUnavailable], never a fallback; only "auto" takes the CPU if there is no GPU.
// The wasm back end comes from its own package, so that other programs do not link a wasm runtime.
func OpenBackend(name string) (Backend, error) {
	switch name {
	case "cpu":
		return cpu.Default(), nil
	case "cuda":
		return openCUDA()
	case "auto":
		return openAuto(), nil
	}
	return nil, fmt.Errorf("%w: %q is not auto, cpu or cuda", metric.ErrUnavailable, name)
}
