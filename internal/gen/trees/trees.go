// Package trees prints the assembly kernels of internal/walk. Each kernel is written once
// (kernels.go) over a few instructions (machine.go) that every target provides.
package trees

import (
	"github.com/xgeval/xgeval/internal/gen/source"
)

const directory = "internal/walk/"

type target struct {
	isa     string // the name of a constant in internal/simd
	machine func(*source.File) machine
}

var architectures = []struct {
	name    string
	targets []target
}{
	{"amd64", []target{{"AVX2", newAVX2}, {"AVX512", newAVX512}}},
	{"arm64", []target{{"NEON", newNEON}}},
	{"wasm", []target{{"Wasm", newWasm}}},
}

// Generate returns the assembly of every architecture, and the Go that declares it.
func Generate(string) (source.Files, error) {
	files := source.Files{directory + "kernels_other.go": declarations(source.NoAssembly, nil)}
	for _, arch := range architectures {
		files[directory+"kernels_"+arch.name+".go"] = declarations(source.Assembly, arch.targets)
		files[directory+"kernels_"+arch.name+".s"] = assembly(arch.targets)
	}
	return files, nil
}

func assembly(targets []target) []byte {
	out := source.New(source.Assembly)
	out.Line(`#include "textflag.h"`)
	for _, t := range targets {
		for _, k := range kernels {
			f := newFunction(t.machine(out), k.parameters)
			out.Line("\nTEXT ·%s%s(SB), NOSPLIT, $0-%d", k.name, t.isa, 8*len(f.words))
			k.body(f)
			f.ret()
		}
	}
	return out.Bytes()
}

func declarations(constraint string, targets []target) []byte {
	out := source.New(constraint)
	out.Line("package walk\n")
	out.Line(`import "github.com/xgeval/xgeval/internal/simd"`)
	out.Line("\nvar kernelsByISA = [...]*kernels{\nsimd.Portable: &portable,")
	for _, t := range targets {
		out.Line("simd.%s: {", t.isa)
		for _, k := range kernels {
			out.Line("%s: %[1]s%s,", k.name, t.isa)
		}
		out.Line("},")
	}
	out.Line("}")
	for _, t := range targets {
		for _, k := range kernels {
			out.Line("\n//go:noescape\nfunc %s%s(%s)", k.name, t.isa, k.parameters)
		}
	}
	return out.Go()
}
