// Command shrink makes a module from Go's linker smaller to download, and leaves its code alone:
//
//	go run ./wasm/internal/shrink IN.wasm OUT.wasm
//
// It drops what only a printed stack trace would use, and joins the tens of thousands of data
// segments that the linker writes, whose headers compress far worse than the zeros between them.
package main

import (
	"log"
	"os"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: shrink IN.wasm OUT.wasm")
	}
	module, err := os.ReadFile(os.Args[1])
	if err == nil {
		module, err = shrink(module)
	}
	if err == nil {
		err = os.WriteFile(os.Args[2], module, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
