package emit

import (
	"fmt"
	"slices"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

const (
	// granule is the number of elements that the callers of losses and maps round up to.
	granule = 32
	// sumLanes is the number of running sums, which the numeric contract fixes.
	sumLanes = 16
)

// loop is a kernel as vector code: each pass through the body handles step elements.
type loop struct {
	*ir.Kernel
	step                int
	before, body, after []ir.Instr
	slots               int // vectors on the stack
	last                ir.Value
}

func (l *loop) fresh() ir.Value {
	l.last++
	return l.last
}

// vectorize returns the widest loop for a kernel that fits the target's registers.
func vectorize(k *ir.Kernel, t *target) (*loop, error) {
	lanes := t.vectorBytes / k.Width.Bytes
	for unroll := t.unroll; unroll >= 1; unroll /= 2 {
		if unroll > 1 && (k.Kind == ir.Sum || unroll*lanes > granule || unroll*len(k.Body) > t.longestLoop) {
			continue
		}
		x := expansion{loop: &loop{Kernel: k}, target: t, elements: unroll * lanes}
		if k.Kind == ir.Sum {
			x.sum(t.sumsAtOnce())
		} else {
			x.store()
		}
		if allocate(x.loop, t) {
			return x.loop, nil
		}
	}
	return nil, fmt.Errorf("%s keeps more values alive than %s has registers", k.Name, t.name)
}

// expansion repeats each instruction of a kernel for every vector of a group of elements. Neighbouring
// copies are independent, which hides the latency of a long chain.
type expansion struct {
	*loop
	*target
	elements int
	copies   map[ir.Value][]ir.Value // the vectors of each value, in the current group
	types    map[ir.Value]ir.Type
}

// group appends the kernel's body for the elements at an offset, and returns the vectors of the result.
func (x *expansion) group(offset int) []ir.Value {
	x.copies, x.types = map[ir.Value][]ir.Value{}, map[ir.Value]ir.Type{}
	for at := 0; at < len(x.Body); at++ {
		if x.Body[at].Op == ir.Loop && x.zips {
			length := slices.IndexFunc(x.Body[at:], func(in ir.Instr) bool { return in.Op == ir.EndLoop })
			x.overClasses(x.Body[at+1 : at+length])
			at += length
		} else {
			x.repeat(x.Body[at], offset)
		}
	}
	return x.copies[x.Result]
}

func (x *expansion) repeat(instr ir.Instr, offset int) {
	copies := x.copies
	if instr.Result == 0 {
		if instr.Op == ir.If {
			instr.Type = x.types[instr.Args[0]]
			instr.Args = []ir.Value{x.union(copies[instr.Args[0]], instr.Type)}
		}
		x.body = append(x.body, instr)
		return
	}
	lanes := x.vectorBytes / instr.Type.Bytes
	count := x.elements / lanes
	if instr.Op == ir.Const || instr.Op == ir.Setting {
		count = 1
	}
	x.types[instr.Result] = instr.Type
	for i := range count {
		if len(copies[instr.Result]) == i {
			copies[instr.Result] = append(copies[instr.Result], x.fresh())
		}
		c := instr
		c.Result, c.Args, c.Offset = copies[instr.Result][i], nil, offset+i*lanes
		sources := []int{i}
		switch instr.Op {
		case ir.Widen:
			sources[0], c.Index = i/2, i%2
		case ir.Narrow:
			sources = []int{2 * i, 2*i + 1}
		}
		for _, arg := range instr.Args {
			for _, from := range sources {
				c.Args = append(c.Args, copies[arg][min(from, len(copies[arg])-1)])
			}
		}
		x.body = append(x.body, c)
	}
}

// define appends an instruction with a new result.
func (x *expansion) define(instr ir.Instr) ir.Value {
	instr.Result = x.fresh()
	x.body = append(x.body, instr)
	return instr.Result
}

func (x *expansion) union(masks []ir.Value, t ir.Type) ir.Value {
	all := masks[0]
	for _, mask := range masks[1:] {
		all = x.define(ir.Instr{Op: ir.Or, Type: t, Args: []ir.Value{all, mask}})
	}
	return all
}

func (x *expansion) store() {
	x.step = x.elements
	lanes := x.vectorBytes / x.Output().Bytes
	for i, vector := range x.group(0) {
		x.body = append(x.body, ir.Instr{Op: ir.Store, Type: x.Output(), Args: []ir.Value{vector}, Offset: i * lanes})
	}
}

// sumsAtOnce is how many running sums a quarter of the registers hold. With more, WebAssembly engines keep some
// in memory, so its printer runs the loop once for each half of the lanes.
func (t *target) sumsAtOnce() int { return min(sumLanes, (t.vectorRegisters+1)/4*t.vectorBytes/8) }

// sum keeps the running sums in registers across the loop.
func (x *expansion) sum(lanes int) {
	x.step = sumLanes
	for offset := 0; offset < lanes; offset += x.elements {
		for i, term := range x.group(offset) {
			sum, at := x.fresh(), offset+i*x.vectorBytes/8
			x.before = append(x.before, ir.Instr{Op: ir.LoadSum, Type: ir.F64, Result: sum, Offset: at})
			x.body = append(x.body, ir.Instr{Op: ir.Add, Type: ir.F64, Result: sum, Args: []ir.Value{sum, term}})
			x.after = append(x.after, ir.Instr{Op: ir.StoreSum, Type: ir.F64, Args: []ir.Value{sum}, Offset: at})
		}
	}
}
