// Command postlink makes a module from Go's linker smaller and quicker:
//
//	go run ./wasm/internal/postlink IN.wasm OUT.wasm
//
// Go's compiler sends every jump through a table at the top of its function, so that a goroutine can
// resume anywhere. Postlink keeps the table for the places where one does resume, and makes the other
// jumps plain branches and loops (flow.go, layout.go, emit.go). It copies small structs with vectors
// (moves.go), takes vector constants out of loops (constants.go), and drops what only a printed stack trace
// would use (symbols.go). A failed bounds or nil check becomes a trap, after which the host starts a new
// instance.
//
// It knows the output of one Go release, which the Makefile pins.
package main

import (
	"log"
	"os"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: postlink IN.wasm OUT.wasm")
	}
	module, err := os.ReadFile(os.Args[1])
	if err == nil {
		module, err = rewrite(module)
	}
	if err == nil {
		err = os.WriteFile(os.Args[2], module, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
