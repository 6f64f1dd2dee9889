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

// provideImports is the host's side of the protocol in package abi. Nothing is converted: every
// array is given in the type that the guest reads it as.
func provideImports(ctx context.Context, runtime wazero.Runtime) error {
	const i32, f64 = api.ValueTypeI32, api.ValueTypeF64
	builder := runtime.NewHostModuleBuilder("xgeval")
	provide := func(name string, f func(*guest, []uint64), results []api.ValueType, parameters ...api.ValueType) {
		dispatch := func(ctx context.Context, stack []uint64) { f(ctx.Value(guestKey{}).(*guest), stack) }
		builder.NewFunctionBuilder().WithGoFunction(api.GoFunc(dispatch), parameters, results).Export(name)
	}
	provide("length", (*guest).length, []api.ValueType{f64}, i32)
	provide("read", (*guest).read, nil, i32, i32, f64, f64, f64)
	provide("allocate", (*guest).allocate, []api.ValueType{i32}, i32, i32, f64)
	provide("write", (*guest).write, nil, i32, i32, f64, f64, f64)
	provide("fail", (*guest).fail, nil, f64, f64)
	_, err := builder.Instantiate(ctx)
	return err
}

func (g *guest) length(stack []uint64) {
	stack[0] = api.EncodeF64(float64(g.inputs[api.DecodeI32(stack[0])].length))
}

// bytesIn converts a number of elements of a type.
func bytesIn(elementType, elements uint64) int64 {
	return int64(abi.Type(api.DecodeI32(elementType)).Size()) * int64(api.DecodeF64(elements))
}

// memory returns a view of guest memory. A panic here ends the call as a trap would.
func (g *guest) memory(elementType, at, count uint64) []byte {
	view, ok := g.module.Memory().Read(uint32(bytesIn(elementType, at)), uint32(bytesIn(elementType, count)))
	if !ok {
		panic("the guest named memory that it does not have")
	}
	return view
}

func (g *guest) read(stack []uint64) {
	source, elementType, from, count, at := g.inputs[api.DecodeI32(stack[0])], stack[1], stack[2], stack[3], stack[4]
	copy(g.memory(elementType, at, count), source.bytes[bytesIn(elementType, from):])
}

func (g *guest) allocate(stack []uint64) {
	stack[0] = uint64(number(bytesIn(stack[1], stack[2]) == int64(len(g.output))))
}

func (g *guest) write(stack []uint64) {
	elementType, to, count, at := stack[1], stack[2], stack[3], stack[4]
	copy(g.output[bytesIn(elementType, to):], g.memory(elementType, at, count))
}

var errorKinds = map[string]error{
	abi.CodeInput: metric.ErrInput, abi.CodeConfig: metric.ErrConfig,
	abi.CodeUndefined: metric.ErrUndefined, abi.CodeMemory: ErrMemory,
}

func (g *guest) fail(stack []uint64) {
	fields := strings.SplitN(string(g.memory(uint64(abi.Uint8), stack[0], stack[1])), "\n", 3)
	code, message := fields[0], fields[2]
	if kind := errorKinds[code]; kind != nil {
		g.failure = fmt.Errorf("%w: %s", kind, message)
	} else {
		g.failure = errors.New("wasm: " + message)
	}
}

func number(flag bool) int {
	if flag {
		return 1
	}
	return 0
}
