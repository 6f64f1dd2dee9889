//go:build purego || !(amd64 || arm64 || wasm)

package simd

func detect() []ISA { return nil }
