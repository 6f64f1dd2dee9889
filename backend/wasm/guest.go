package wasm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/metric"
)

// A guest is a running instance of the module, with the arrays of the call in progress.
type guest struct {
	ctx       context.Context // leads the imports back here
	module    api.Module
	functions map[string]api.Function
	stderr    strings.Builder
	crashed   bool

	arrays
	failure error
	stack   [5]uint64
}

// arrays are what a call reads and writes. The caller knows the size of the output beforehand.
type arrays struct {
	inputs [abi.InputCount]input
	output []byte
}

type input struct {
	bytes  []byte
	length int
}

func inputOf[T abi.Element](values []T) input { return input{abi.AsBytes(values), len(values)} }

type guestKey struct{}

func (p *program) start(limit int64) (*guest, error) {
	g := &guest{functions: map[string]api.Function{}}
	g.ctx = context.WithValue(context.Background(), guestKey{}, g)
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").WithSysNanotime().WithStderr(&g.stderr)
	var err error
	if g.module, err = p.runtime.InstantiateModule(g.ctx, p.compiled, config); err != nil {
		return nil, fmt.Errorf("wasm: %w: %w", metric.ErrUnavailable, err)
	}
	if _, err = g.invoke(abi.Start, api.EncodeF64(float64(limit))); err != nil {
		return nil, errors.Join(err, g.module.Close(g.ctx))
	}
	return g, nil
}

// call runs an export whose parameters are all int32 on some arrays, and returns its handle, if any.
func (g *guest) call(export string, with arrays, parameters ...int) (handle int, err error) {
	var words [len(g.stack)]uint64
	for i, parameter := range parameters {
		words[i] = api.EncodeI32(int32(parameter))
	}
	g.arrays = with
	result, err := g.invoke(export, words[:]...)
	g.arrays = arrays{}
	return int(api.DecodeI32(result)), err
}

func (g *guest) invoke(export string, parameters ...uint64) (uint64, error) {
	if g.functions[export] == nil {
		g.functions[export] = g.module.ExportedFunction(export)
	}
	g.failure = nil
	copy(g.stack[:], parameters)
	if err := g.functions[export].CallWithStack(g.ctx, g.stack[:]); err != nil {
		g.crashed = true
		lastWords, _, _ := strings.Cut(g.stderr.String(), "\n\n")
		if strings.Contains(lastWords, "out of memory") {
			return 0, ErrMemory
		}
		return 0, fmt.Errorf("wasm: the guest crashed: %s: %w", lastWords, err)
	}
	return g.stack[0], g.failure
}

// free gives up a handle. That cannot fail, short of a crash, which the back end notices.
func (g *guest) free(handle int) {
	if !g.crashed {
		_, _ = g.call("free", arrays{}, handle)
	}
}
