package emit

import (
	"fmt"
	"strings"

	"github.com/xgeval/xgeval/internal/gen/ir"
	"github.com/xgeval/xgeval/internal/gen/source"
)

var cudaForms = map[ir.Op]string{
	ir.Add: "%s + %s", ir.Sub: "%s - %s", ir.Mul: "unfused(%s, %s)", ir.Div: "arithmetic.divide(%s, %s)", ir.Sqrt: "arithmetic.root(%s)",
	ir.Larger: "%[1]s > %[2]s ? %[1]s : %[2]s", ir.Smaller: "%[1]s < %[2]s ? %[1]s : %[2]s",
	ir.Less: "%s < %s", ir.LessEqual: "%s <= %s", ir.Equal: "%s == %s", ir.NotEqual: "%s != %s",
	ir.And: "%s & %s", ir.Or: "%s | %s", ir.Not: "!%s", ir.Select: "%s ? %s : %s",
	ir.AddBits: "number(bits(%s) + bits(%s))", ir.SubBits: "number(bits(%s) - bits(%s))",
	ir.AndBits: "masked(%s, %s)", ir.XorBits: "number(bits(%s) ^ bits(%s))",
	ir.ShiftDown: "number(bits(%s) >> fraction)", ir.ShiftUp: "number(bits(%s) << fraction)",
	ir.Widen: "widened(%s)", ir.Narrow: "float(%s)", ir.Copy: "%s",
}

const cudaPrelude = `#pragma once
#include "arithmetic.cuh"

namespace formula {`

// printCUDA prints a device function per kernel, overloaded by width, and the losses of each kind of input as
// a list of X(number, name) for the hand-written kernels to expand.
func printCUDA(kernels []*ir.Kernel) []byte {
	f := source.New("")
	f.Line(cudaPrelude)
	for _, k := range kernels {
		printDeviceFunction(f, k)
	}
	f.Line("\n}  // namespace formula\n")
	for _, input := range []string{"Pair", "Row", "Bounds"} {
		list := ""
		for number, k := range ofKind(kernels, ir.Loss) {
			if inputOf(k) == input {
				list += fmt.Sprintf(" \\\n  X(%d, %s)", number, k.Name)
			}
		}
		f.Line("#define %s_LOSSES(X)%s", strings.ToUpper(input), list)
	}
	return f.Bytes()
}

func cudaType(t ir.Type) string {
	if t.Mask {
		return "bool"
	}
	return byWidth(t, "float", "double")
}

func printDeviceFunction(f *source.File, k *ir.Kernel) {
	var parameters []string
	for i, column := range k.Columns {
		form := map[bool]string{false: "%s column%d", true: "const %s* column%d, int classes"}[column.Row]
		parameters = append(parameters, fmt.Sprintf(form, cudaType(column.Type), i))
	}
	setting := "settings[%d]"
	if k.Kind == ir.Loss {
		parameters = append(parameters, "const "+cudaType(k.Width)+"* settings")
	} else {
		setting = "setting%d"
		for i := range k.Settings {
			parameters = append(parameters, cudaType(k.Width)+" "+fmt.Sprintf(setting, i))
		}
	}
	f.Line("\ntemplate <typename Arithmetic = Exact>")
	f.Line("FORMULA %s %s(%s, Arithmetic&& arithmetic = {}) {", cudaType(k.Output()), k.Name, strings.Join(parameters, ", "))

	// Values outlive the if or loop that sets them, so all are declared first.
	names, declared := map[ir.Value]any{}, map[string][]string{}
	for _, in := range k.Body {
		switch {
		case in.Op == ir.Const:
			names[in.Result] = fmt.Sprintf("number(%#x%s)", in.Bits, byWidth(in.Type, "u", "ull"))
		case in.Op == ir.Setting:
			names[in.Result] = fmt.Sprintf(setting, in.Index)
		case in.Op == ir.Load:
			names[in.Result] = fmt.Sprintf("column%d", in.Index)
		case in.Result != 0 && names[in.Result] == nil:
			names[in.Result] = fmt.Sprintf("v%d", in.Result)
			declared[cudaType(in.Type)] = append(declared[cudaType(in.Type)], fmt.Sprintf("v%d{}", in.Result))
		}
	}
	for _, t := range []string{"bool", "float", "double"} {
		if declared[t] != nil {
			f.Op("%s %s;", t, strings.Join(declared[t], ", "))
		}
	}
	for _, in := range k.Body {
		printStatement(f, in, names)
	}
	f.Op("return %s;\n}", names[k.Result])
}

func printStatement(f *source.File, in ir.Instr, names map[ir.Value]any) {
	var args []any
	for _, arg := range in.Args {
		args = append(args, names[arg])
	}
	switch in.Op {
	case ir.Const, ir.Setting, ir.Load:
	case ir.If:
		f.Op("if (%s) {", args...)
	case ir.Loop:
		f.Op("for (int i = 0; i < classes; i++) {")
	case ir.EndIf, ir.EndLoop:
		f.Op("}")
	case ir.LoadRow:
		f.Op("%s = column0[i];", names[in.Result])
	default:
		form := strings.Replace(cudaForms[in.Op], "fraction", fmt.Sprint(in.Type.FractionBits()), 1)
		f.Op("%s = %s;", names[in.Result], fmt.Sprintf(form, args...))
	}
}
