package emit

import (
	"fmt"
	"strings"

	"github.com/xgeval/xgeval/internal/gen/ir"
	"github.com/xgeval/xgeval/internal/gen/source"
)

// ofKind returns each formula of a kind once.
func ofKind(kernels []*ir.Kernel, kind ir.Kind) (formulas []*ir.Kernel) {
	for _, k := range kernels {
		if k.Kind == kind && k.Width == ir.F64 {
			formulas = append(formulas, k)
		}
	}
	return formulas
}

// inputOf returns the name of a loss's formula.Input.
func inputOf(k *ir.Kernel) string {
	switch {
	case k.Columns[0].Row:
		return "Row"
	case len(k.Columns) == 3:
		return "Bounds"
	}
	return "Pair"
}

func printLosses(kernels []*ir.Kernel) []byte {
	f := source.New("")
	f.Line("package formula\n\n// The losses, named after their functions.\nconst (")
	var inputs strings.Builder
	for number, k := range ofKind(kernels, ir.Loss) {
		f.Line("Loss%s Loss = %d", k.Name, number)
		inputs.WriteString(inputOf(k) + ", ")
	}
	f.Line(")\n\n// Input returns the columns that the loss reads.")
	f.Line("func (l Loss) Input() Input { return inputs[l] }\n\nvar inputs = [...]Input{%s}", inputs.String())
	return f.Go()
}

// printPortable prints the kernels' numbers, a loop over each formula, and a function for each map.
func printPortable(kernels []*ir.Kernel) []byte {
	f := source.New("")
	f.Line("package simd\n\nimport \"github.com/xgeval/xgeval/metric/formula\"")
	var formulas []*ir.Kernel
	for _, kind := range []ir.Kind{ir.Loss, ir.Map, ir.Sum} {
		formulas = append(formulas, ofKind(kernels, kind)...)
	}
	f.Line("\n// Losses come first, with the numbers of formula.Loss.\nconst (")
	for number, k := range formulas {
		f.Line("kernel%s kernel = %d", k.Name, number)
	}
	f.Line(")\n\nfunc runPortable[F formula.Float](k kernel, c *call) {\nswitch k {")
	for _, k := range formulas {
		f.Line("case kernel%s:", k.Name)
		printPortableLoop(f, k, kernels)
	}
	f.Line("}\n}")
	for _, k := range ofKind(kernels, ir.Map) {
		if len(k.Settings) > 0 {
			continue // called by hand
		}
		var names []string
		for i, column := range k.Columns {
			names = append(names, strings.Replace(column.Name, "_", fmt.Sprint("unused", i), 1))
		}
		f.Line("\n// %[1]s applies formula.%[1]s to each element. dst may be one of the inputs.", k.Name)
		f.Line("func %[1]s[F formula.Float](isa ISA, dst, %[2]s []F) { apply(isa, kernel%[1]s, dst, %[2]s) }", k.Name, strings.Join(names, ", "))
	}
	return f.Go()
}

func printPortableLoop(f *source.File, k *ir.Kernel, kernels []*ir.Kernel) {
	// The narrowest form of a formula shows which of its columns are of type F.
	for _, other := range kernels {
		if other.Name == k.Name && other.Width == ir.F32 {
			k = other
		}
	}
	goType := func(t ir.Type) string { return byWidth(t, "F", "float64") }
	var args []string
	for i, column := range k.Columns {
		length, element := "c.count", "[i]"
		if column.Row {
			length, element = "c.count*c.classes", "[i*c.classes:][:c.classes]"
		}
		f.Line("column%d := view[%s](c.columns[%d], %s)", i, goType(column.Type), i, length)
		args = append(args, fmt.Sprintf("column%d%s", i, element))
	}
	for i := range k.Settings {
		args = append(args, fmt.Sprintf("settings[%s](c)[%d]", goType(k.Width), i))
	}
	length, assign := "c.count", "[i] ="
	if k.Kind == ir.Sum {
		length, assign = "Lanes", "[i%Lanes] +="
	}
	f.Line("out := view[%s](c.output, %s)\nfor i := range c.count {", goType(k.Output()), length)
	f.Line("out%s %s(formula.%s(%s))\n}", assign, goType(k.Output()), k.Name, strings.Join(args, ", "))
}

// printDispatch declares the routines of one architecture and a function that calls the right one.
func printDispatch(kernels []*ir.Kernel, constraint string, sharing []*target) []byte {
	f := source.New(constraint)
	f.Line("package simd\n\n// runVector calls by name, not through a table, so that the arguments stay on the stack.")
	if sharing == nil {
		f.Line("func runVector(ISA, uintptr, kernel, *call) {}")
		return f.Go()
	}
	f.Line("func runVector(isa ISA, bytes uintptr, k kernel, c *call) {\nswitch {")
	for _, t := range sharing {
		for _, width := range []ir.Type{ir.F32, ir.F64} {
			f.Line("case isa == %s && bytes == %d:\nswitch k {", t.name, width.Bytes)
			for _, k := range kernels {
				if k.Width == width {
					f.Line("case kernel%s:\n%s(c)", k.Name, t.symbol(k))
				}
			}
			f.Line("}")
		}
	}
	f.Line("}\n}")
	for _, t := range sharing {
		for _, k := range kernels {
			f.Line("\n// %s\n//\n//go:noescape", strings.ReplaceAll(strings.TrimSpace(k.Doc), "\n", "\n// "))
			f.Line("func %s(c *call)", t.symbol(k))
		}
	}
	return f.Go()
}
