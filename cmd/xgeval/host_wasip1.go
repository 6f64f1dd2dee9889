package main

import (
	"context"
	"fmt"

	"github.com/xgeval/xgeval"
	"github.com/xgeval/xgeval/metric"
)

// interruptible has nothing to wait for, as WASI has no signals.
func interruptible() context.Context { return context.Background() }

func openWasm() (xgeval.Backend, error) {
	return nil, fmt.Errorf("wasm: %w: this program is WebAssembly already; use --backend cpu", metric.ErrUnavailable)
}
