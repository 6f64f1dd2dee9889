package emit

import (
	"slices"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// allocate replaces every value of a loop by a register number, and reports whether the target has enough.
// A result may take the register of an argument that dies with it.
func allocate(l *loop, t *target) bool {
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
				return false
			}
			owners[home.bank][home.number], homes[instr.Result] = instr.Result, home
		}
		instr.Result = ir.Value(home.number)
	}
	return true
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
