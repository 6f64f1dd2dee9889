//go:build purego || !wasm

package simd

// Fuses says whether this build has kernels for SumLosses.
const Fuses = false

func runFused(uintptr, kernel, bool, *call) bool { return false }
