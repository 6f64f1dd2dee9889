package main

import (
	"regexp"
	"slices"
)

// A function is the graph of one that Go's compiler wrote in this form:
//
//	block               to unwind the stack; only if there are calls
//	  loop              to jump; only if there are jumps
//	    block … block   one for each node
//	      br_table      on the parameter, local 0, which is 0 in a fresh call
//	    end NODE … end NODE
//	  end
//	  unreachable
//	end
//	i32.const 1
//
// A jump sets local 0 and repeats the loop. A call that unwinds leaves the outer block, and the
// runtime later calls again with the number of the node after the call.
type function struct {
	prologue []byte  // the locals, and what comes before the blocks
	nodes    []*node // in the compiler's order
	table    []*node // by the value of local 0
}

// A node is code that is only entered at its start. It ends in a jump, a return or a trap.
type node struct {
	index int
	code  []instruction
	// entry says that the table leads here: the runtime resumes here, or it is the head of a loop in
	// which it does. Such a loop must go on repeating through the table.
	entry, indirectLoop bool
	fails               bool // it only reports a failed check

	predecessors []*node
	body         map[*node]bool // of the plain loop that starts here, if any
}

var (
	failedCheck = regexp.MustCompile(`^runtime\.(goPanic(Index|Slice)\w*|sigpanic|panic(divide|shift|rangestate|dottype[EI]|nildottype|unsafe\w+))$`)
	trap        = plain(opUnreachable)
	unwindIf    = []instruction{plain(opIf, noResult), plain(opI32Const, 1), plain(opReturn), plain(opEnd)}
)

// parseFunction returns nil for one that has no table, as in assembly without calls.
func parseFunction(body cursor, names map[int]string, m *movers) *function {
	c := body
	for range c.number() {
		c.skipNumbers(2)
	}
	f, labels, hasLoop := &function{prologue: body[:len(body)-len(c)]}, 0, false
	in := c.instruction()
	for ; len(c) > 0 && in.op != opBrTable; in = c.instruction() {
		switch {
		case in.op == opBlock || in.op == opLoop:
			labels, hasLoop = labels+1, hasLoop || in.op == opLoop
		case labels == 0:
			f.prologue = body[:len(body)-len(c)]
		}
	}
	if in.op != opBrTable {
		return nil
	}
	f.readTable(in.encoded[1:])
	c.take(1) // opEnd
	outer := labels - len(f.nodes)
	for _, n := range f.nodes {
		labels--
		f.readNode(n, &c, surroundings{loop: labels - outer, hasLoop: hasLoop, names: names, movers: m})
	}
	f.nodes[0].entry = true
	f.trapFailures()
	return f
}

func (f *function) readTable(c cursor) {
	for range c.number() + 1 {
		for index := c.number(); len(f.nodes) <= index; {
			f.nodes = append(f.nodes, &node{index: len(f.nodes)})
		}
		f.table = append(f.table, f.nodes[len(f.nodes)-1])
	}
}

// surroundings are what a node's instructions refer to.
type surroundings struct {
	loop    int // the label of the loop or, without one, of the block that unwinds
	hasLoop bool
	names   map[int]string
	movers  *movers
}

func (f *function) readNode(n *node, c *cursor, s surroundings) {
	next := instruction{op: opBr}
	if n.index+1 < len(f.nodes) {
		next.target = f.nodes[n.index+1]
	} else {
		next = trap
	}
	var opened []int // where the blocks within the node start
	for callee := ""; ; {
		switch in := c.instruction(); {
		case in.op == opEnd && len(opened) == 0:
			n.finish(next)
			return
		case in.op == opBr && s.hasLoop && in.operand == len(opened)+s.loop:
			number := n.code[len(n.code)-2].operand // of i32.const, before local.set
			n.code = append(n.code[:len(n.code)-2], instruction{op: opBr, target: f.table[min(number, len(f.table)-1)]})
		case in.op != opBrIf || in.operand < len(opened):
			n.code = extend(n.code, s.movers.replace(n.code, in))
			switch {
			case in.opens():
				opened = append(opened, len(n.code))
			case in.op == opEnd:
				opened = opened[:len(opened)-1]
			case in.op == opCall || in.op == opCallIndirect:
				callee = s.names[in.operand]
				n.entry = n.entry || callee == "runtime.deferreturn" // where a recovered panic resumes
			}
		case !failedCheck.MatchString(callee):
			n.code = append(n.code, unwindIf...)
			// Within a block is only the call that grows the stack, which resumes at the start.
			if len(opened) == 0 && next.target != nil {
				next.target.entry = true
			}
		case len(opened) > 0:
			n.code = append(n.code[:opened[len(opened)-1]], trap)
		default:
			n.fails = !slices.ContainsFunc(n.code, func(in instruction) bool { return in.target != nil })
			n.code = append(n.code, trap)
		}
	}
}

func (n *node) finish(next instruction) {
	if n.fails {
		n.code = []instruction{trap}
	}
	if len(n.code) == 0 || !n.code[len(n.code)-1].ends() {
		n.code = append(n.code, next)
	}
}

// trapFailures puts a trap in the place of each jump to a node that only fails.
func (f *function) trapFailures() {
	for _, n := range f.nodes {
		var code []instruction
		for _, in := range n.code {
			switch {
			case in.target == nil || !in.target.fails:
				code = append(code, in)
			case in.op == opBrIf:
				code = append(code, plain(opIf, noResult), trap, plain(opEnd))
			default:
				code = append(code, trap)
			}
		}
		n.code = code
	}
}

func (n *node) successors() (targets []*node) {
	for _, in := range n.code {
		if in.target != nil && !slices.Contains(targets, in.target) {
			targets = append(targets, in.target)
		}
	}
	return targets
}
