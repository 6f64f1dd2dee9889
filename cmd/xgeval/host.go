//go:build !wasip1

package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/xgeval/xgeval"
	"github.com/xgeval/xgeval/backend/wasm"
)

// interruptible returns a context that Ctrl-C ends. Work that cannot notice, such as a write to a full pipe,
// gets a moment before the process ends without it.
func interruptible() context.Context {
	const patience = 2 * time.Second
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(patience)
		os.Exit(exitInterrupted)
	})
	return ctx
}

func openWasm() (xgeval.Backend, error) { return wasm.Open(wasm.Options{}) }
