//go:build purego || !(amd64 || wasm)

package simd

// Fuses says whether an instruction set has kernels for SumLosses.
func (ISA) Fuses() bool { return false }

func runFused(uintptr, kernel, bool, *call) bool { return false }
