//go:build wasip1

// Command wasm is the guest program: xgeval's core as a WebAssembly module, which the npm package
// and backend/wasm both run. `make wasm` builds it. Package abi describes the protocol.
//
// Only one export runs at a time. Each defers report, and gives up by way of check or refuse.
package main

import (
	"context"

	"github.com/xgeval/xgeval/backend/cpu"
)

var (
	backend = cpu.Default()
	ctx     = context.Background()
)

func main() {}

// objects holds what the host has handles to. Handle 0 is never given out.
var (
	objects     = []any{nil}
	freeHandles []int32
)

func keep(object any) int32 {
	last := len(freeHandles) - 1
	if last < 0 {
		objects = append(objects, object)
		return int32(len(objects) - 1)
	}
	handle := freeHandles[last]
	objects[handle], freeHandles = object, freeHandles[:last]
	return handle
}

//go:wasmexport free
func free(handle int32) {
	objects[handle], freeHandles = nil, append(freeHandles, handle)
}
