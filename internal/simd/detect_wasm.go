//go:build !purego

package simd

func detect() []ISA { return []ISA{Wasm} }
