//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func detect() []ISA {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasBMI2:
		return nil
	// VBMI rules out the Skylake generation, which lowers its clock under 512-bit work.
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL && x.HasAVX512VBMI:
		return []ISA{AVX2, AVX512}
	}
	return []ISA{AVX2}
}
