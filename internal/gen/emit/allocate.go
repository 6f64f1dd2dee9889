package emit

import (
	"slices"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// allocate replaces every value of a loop by a register number, and reports whether the target has enough.
// Where it may, it first moves values to the stack, up to a share of the loop's length.
func allocate(l *loop, t *target) bool {
	limit := len(l.body) + len(l.body)/spillShare
	for len(l.body) <= limit {
		trial := *l
		trial.before, trial.body, trial.after = slices.Clone(l.before), slices.Clone(l.body), slices.Clone(l.after)
		at, crowd := assignRegisters(&trial, t)
		if crowd == nil {
			*l = trial
			return true
		}
		if !t.spills || l.Kind == ir.Sum || l.Columns[0].Row {
			break
		}
		l.spill(l.neededLast(at, crowd))
	}
	return false
}

// spillShare says that one instruction in so many may be added to move values to and from the stack.
const spillShare = 4

// neededLast returns the value of the crowd whose next use after a place in the body is farthest away.
func (l *loop) neededLast(at int, crowd []ir.Value) ir.Value {
	nextUse := func(v ir.Value) int {
		return slices.IndexFunc(l.body[at+1:], func(in ir.Instr) bool { return slices.Contains(in.Args, v) })
	}
	return slices.MaxFunc(crowd, func(a, b ir.Value) int { return nextUse(a) - nextUse(b) })
}

// spill stores a value as soon as it is made and reloads it for every use, which stays right when an If
// skips either. An input is simply loaded again.
func (l *loop) spill(v ir.Value) {
	var body []ir.Instr
	var reload ir.Instr
	for _, in := range l.body {
		if slices.Contains(in.Args, v) {
			reload.Result, in.Args = l.fresh(), slices.Clone(in.Args)
			for i, arg := range in.Args {
				if arg == v {
					in.Args[i] = reload.Result
				}
			}
			body = append(body, reload)
		}
		switch {
		case in.Result != v:
			body = append(body, in)
		case len(in.Args) == 0:
			reload = in
		default:
			body = append(body, in, ir.Instr{Op: ir.Spill, Type: in.Type, Args: []ir.Value{v}, Index: l.slots})
			reload = ir.Instr{Op: ir.Reload, Type: in.Type, Index: l.slots}
			l.slots++
		}
	}
	l.body = body
}

// assignRegisters does allocate's work in one pass. If registers run out, it returns where, and the values that
// hold them. A result may take the register of an argument that dies with it.
func assignRegisters(l *loop, t *target) (at int, crowd []ir.Value) {
	var code []*ir.Instr
	for _, part := range [][]ir.Instr{l.before, l.body, l.after} {
		for i := range part {
			code = append(code, &part[i])
		}
	}
	lastUse := lastUses(code)

	type register struct{ bank, number int }
	owners := [2][]ir.Value{make([]ir.Value, t.vectorRegisters), make([]ir.Value, t.maskRegisters)}
	homes := map[ir.Value]register{}
	for at, instr := range code {
		args := make([]ir.Value, len(instr.Args))
		for i, arg := range instr.Args {
			home := homes[arg]
			args[i] = ir.Value(home.number)
			if lastUse[arg] == at {
				owners[home.bank][home.number] = 0
			}
		}
		instr.Args = args
		if instr.Result == 0 {
			continue
		}
		home, placed := homes[instr.Result]
		if !placed {
			if instr.Type.Mask && t.maskRegisters > 0 {
				home.bank = 1
			}
			if home.number = slices.Index(owners[home.bank], 0); home.number < 0 {
				return at, owners[home.bank]
			}
			owners[home.bank][home.number], homes[instr.Result] = instr.Result, home
		}
		instr.Result = ir.Value(home.number)
	}
	return 0, nil
}

// lastUses returns where each value is last needed. One that enters a loop over classes lasts to its end.
func lastUses(code []*ir.Instr) map[ir.Value]int {
	born, last := map[ir.Value]int{}, map[ir.Value]int{}
	loopStart := 0
	var entered []ir.Value
	for at, instr := range code {
		if _, known := born[instr.Result]; !known {
			born[instr.Result] = at
		}
		for _, arg := range instr.Args {
			last[arg] = at
			if born[arg] < loopStart {
				entered = append(entered, arg)
			}
		}
		switch instr.Op {
		case ir.Loop:
			loopStart = at
		case ir.EndLoop:
			for _, value := range entered {
				last[value] = at
			}
			loopStart, entered = 0, nil
		}
	}
	return last
}
