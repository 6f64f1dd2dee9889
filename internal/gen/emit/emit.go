// Package emit prints kernels for each target. A vector target is one entry of targets and one printer.
package emit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xgeval/xgeval/internal/gen/ir"
	"github.com/xgeval/xgeval/internal/gen/lower"
	"github.com/xgeval/xgeval/internal/gen/source"
)

// target is a vector instruction set.
type target struct {
	name            string // that of its simd.ISA constant
	architecture    string
	vectorBytes     int
	vectorRegisters int // less one that the printer keeps for itself
	maskRegisters   int // 0 if masks are ordinary vectors
	unroll          int
	longestLoop     int  // limits unrolling, in instructions, to spare the instruction cache or the download
	longestFused    int  // losses of up to so many instructions are also fused with their sums; longer ones gain nothing
	spills          bool // its printer can keep values on the stack
	zips            bool // it reads rows by LoadSpan and Zip; Go's wasm assembler cannot spell a shuffle
	print           func(*assembly, *loop)
}

var targets = []*target{
	{"AVX2", "amd64", 32, 15, 0, 4, 2800, 16, true, true, printX86},
	{"AVX512", "amd64", 64, 31, 7, 4, 2800, 0, true, true, printX86},
	{"NEON", "arm64", 16, 31, 0, 4, 1400, 0, false, true, printNEON},
	{"Wasm", "wasm", 16, 16, 0, 2, 1600, 40, true, false, printWasm},
}

// Offsets of the fields of simd.call, the one argument of every kernel.
const (
	outputField   = 0
	columnsField  = 8
	countField    = 40
	classesField  = 48
	settingsField = 56
)

// Formulas generates everything that derives from metric/formula.
func Formulas(root string) (source.Files, error) {
	kernels, err := lower.Package(filepath.Join(root, "metric/formula"))
	if err != nil {
		return nil, err
	}
	files := source.Files{
		"metric/formula/losses.go":          printLosses(kernels),
		"internal/simd/kernels.go":          printPortable(kernels),
		"internal/simd/kernels_other.go":    printDispatch(nil, source.NoAssembly, nil),
		"backend/cuda/kernels/formulas.cuh": printCUDA(kernels),
	}
	sharing := map[string][]*target{}
	for _, t := range targets {
		path := fmt.Sprintf("internal/simd/%s_%s.s", strings.ToLower(t.name), t.architecture)
		if files[path], err = printAssembly(kernels, t); err != nil {
			return nil, err
		}
		if t.longestFused > 0 {
			if err = printFused(files, kernels, t); err != nil {
				return nil, err
			}
		}
		sharing[t.architecture] = append(sharing[t.architecture], t)
		files["internal/simd/kernels_"+t.architecture+".go"] = printDispatch(kernels, source.Assembly, sharing[t.architecture])
	}
	return files, nil
}

// symbol names the routine that runs a kernel on a target.
func (t *target) symbol(k *ir.Kernel) string {
	return fmt.Sprintf("%s%s%d", strings.ToLower(t.name), k.Name, 8*k.Width.Bytes)
}

// assembly is one target's file being printed.
type assembly struct {
	*source.File
	*target
	constants []uint64
	labels    int
	open      []string // labels of the enclosing If and Loop instructions
}

func printAssembly(kernels []*ir.Kernel, t *target) ([]byte, error) {
	a := &assembly{File: source.New(source.Assembly), target: t}
	a.Line(`#include "textflag.h"`)
	for _, k := range kernels {
		l, err := vectorize(k, t)
		if err != nil {
			return nil, err
		}
		frame := "NOSPLIT, $0"
		if l.slots > 0 {
			frame = fmt.Sprint("$", (l.slots+1)*t.vectorBytes) // one more, to align them
		}
		a.Line("\n// %d elements a pass.\nTEXT ·%s(SB), %s-8", l.step, t.symbol(k), frame)
		t.print(a, l)
	}
	if len(a.constants) > 0 {
		a.Line("")
		for i, bits := range a.constants {
			a.Line("DATA constants<>+%d(SB)/8, $%#016x", 8*i, bits)
		}
		a.Line("GLOBL constants<>(SB), RODATA|NOPTR, $%d", 8*len(a.constants))
	}
	return a.Bytes(), nil
}

// constant returns the offset of a constant in the file's table.
func (a *assembly) constant(bits uint64) int {
	if !slices.Contains(a.constants, bits) {
		a.constants = append(a.constants, bits)
	}
	return 8 * slices.Index(a.constants, bits)
}

// enter makes a label for an If or Loop; leave returns it at the matching end.
func (a *assembly) enter() string {
	a.labels++
	a.open = append(a.open, fmt.Sprintf("label%d", a.labels))
	return a.innermost()
}

func (a *assembly) innermost() string { return a.open[len(a.open)-1] }

func (a *assembly) leave() (label string) {
	label, a.open = a.innermost(), a.open[:len(a.open)-1]
	return label
}

// byWidth picks the spelling for float32 or float64.
func byWidth[T any](t ir.Type, narrow, wide T) T {
	if t.Bytes == 4 {
		return narrow
	}
	return wide
}
