//go:build go1.27 && !purego

package simd

func detect() []ISA { return []ISA{Wasm} }
