package emit

import (
	"slices"

	"github.com/xgeval/xgeval/internal/gen/ir"
	"github.com/xgeval/xgeval/internal/gen/source"
)

// With narrow vectors, storing a cheap loss and summing it afterwards takes as long as the loss itself, and memory
// idles meanwhile. So one target of an architecture may also have kernels that do both.

// weightedSum names the one kernel whose first column is a block of losses, not the caller's data.
const weightedSum = "Weighted"

// fusion is a loss joined with the sum that takes it as it is, and with the one that weights it.
type fusion struct{ loss, plain, weighted *ir.Kernel }

func fuse(kernels []*ir.Kernel, longest int) (fusions []fusion) {
	for _, loss := range kernels {
		if loss.Kind != ir.Loss || len(loss.Columns) != 2 || loss.Columns[0].Row || len(loss.Body) > longest {
			continue
		}
		plain := *loss
		plain.Name, plain.Kind = "Plain"+loss.Name, ir.Sum
		sum := slices.IndexFunc(kernels, func(k *ir.Kernel) bool { return k.Name == weightedSum && k.Width == loss.Width })
		fusions = append(fusions, fusion{loss, &plain, feed(loss, kernels[sum])})
	}
	return fusions
}

// feed returns the kernel that gives the result of a loss to a sum, in place of its first column.
func feed(loss, sum *ir.Kernel) *ir.Kernel {
	k := *loss
	k.Name, k.Kind, k.Columns, k.Body = sum.Name+loss.Name, ir.Sum, slices.Concat(loss.Columns, sum.Columns[1:]), slices.Clone(loss.Body)
	last := slices.MaxFunc(loss.Body, func(a, b ir.Instr) int { return int(a.Result - b.Result) }).Result
	renamed := map[ir.Value]ir.Value{}
	for _, in := range sum.Body {
		if in.Op == ir.Load && in.Index == 0 {
			renamed[in.Result] = loss.Result
			continue
		}
		if in.Op == ir.Load {
			in.Index += len(loss.Columns) - 1
		}
		in.Args = slices.Clone(in.Args)
		for i, arg := range in.Args {
			in.Args[i] = renamed[arg]
		}
		if in.Result != 0 {
			renamed[in.Result], in.Result = last+in.Result, last+in.Result
		}
		k.Body = append(k.Body, in)
	}
	k.Result = renamed[sum.Result]
	return &k
}

// printFused adds the files of a target's fused kernels.
func printFused(files source.Files, kernels []*ir.Kernel, t *target) (err error) {
	var fused []*ir.Kernel
	f := source.New(source.Assembly)
	f.Line("package simd\n\n// Fuses says whether an instruction set has kernels for SumLosses.")
	f.Line("func (isa ISA) Fuses() bool { return isa == %s }", t.name)
	f.Line("\nfunc runFused(bytes uintptr, k kernel, weighted bool, c *call) bool {\nswitch {")
	for _, each := range fuse(kernels, t.longestFused) {
		fused = append(fused, each.plain, each.weighted)
		f.Line("case k == kernel%s && bytes == %d:", each.loss.Name, each.loss.Width.Bytes)
		f.Line("if weighted {\n%s(c)\n} else {\n%s(c)\n}", t.symbol(each.weighted), t.symbol(each.plain))
	}
	f.Line("default:\nreturn false\n}\nreturn true\n}")
	for _, k := range fused {
		f.Line("\n//go:noescape\nfunc %s(c *call)", t.symbol(k))
	}
	path := "internal/simd/fused_" + t.architecture
	files[path+".go"] = f.Go()
	files[path+".s"], err = printAssembly(fused, t)
	return err
}
