package main

import (
	"cmp"
	"slices"
)

// A scope is a block or a loop around the nodes at positions from to to − 1. A branch to it leads to
// the node after a block, or to the first of a loop.
type scope struct {
	op       byte
	from, to int
	target   *node // nil for the loop around everything
}

// tablePosition is before that of the first node.
const tablePosition = -1

type emitter struct {
	*function
	order    []*node
	position map[*node]int
	open     []scope
	out      []byte
}

func (f *function) emit() []byte {
	e := &emitter{function: f, order: f.layOut(), position: map[*node]int{}, out: slices.Clone(f.prologue)}
	for at, n := range e.order {
		e.position[n] = at
	}
	scopes := e.scopes()
	for at := tablePosition; at < len(e.order); at++ {
		for ; len(scopes) > 0 && scopes[0].from == at; scopes = scopes[1:] {
			e.open, e.out = append(e.open, scopes[0]), append(e.out, scopes[0].op, noResult)
		}
		if at == tablePosition {
			e.emitTable()
		} else {
			e.emitNode(at)
		}
		for len(e.open) > 0 && e.open[len(e.open)-1].to == at+1 {
			e.open, e.out = e.open[:len(e.open)-1], append(e.out, opEnd)
		}
	}
	return append(e.out, opUnreachable, opEnd)
}

// code returns that of the node at a position, without a last jump that only leads to the next.
func (e *emitter) code(at int) []instruction {
	code := e.order[at].code
	if last := code[len(code)-1]; last.target != nil && e.position[last.target] == at+1 {
		return code[:len(code)-1]
	}
	return code
}

func (e *emitter) resumes() bool {
	return slices.ContainsFunc(e.order, func(n *node) bool { return n.entry && n != e.nodes[0] || n.indirectLoop })
}

// scopes returns them in the order in which they open.
func (e *emitter) scopes() (scopes []scope) {
	earliest := map[*node]int{} // of the branches forward to a node
	for at := range slices.Backward(e.order) {
		for _, in := range e.code(at) {
			if in.target != nil && e.position[in.target] > at {
				earliest[in.target] = at
			}
		}
	}
	resumes := e.resumes()
	for at, n := range e.order {
		if n.entry && resumes {
			earliest[n] = tablePosition
		}
		if from, ok := earliest[n]; ok {
			// Scopes must nest. Those so far do, so whatever encloses the start encloses the others that do.
			start := from
			for _, s := range scopes {
				if s.from < start && start < s.to && s.to <= at {
					from = min(from, s.from)
				}
			}
			scopes = append(scopes, scope{opBlock, from, at, n})
		}
		if n.body != nil {
			scopes = append(scopes, scope{opLoop, at, at + len(n.body), n})
		}
	}
	if slices.ContainsFunc(e.order, func(n *node) bool { return n.indirectLoop }) {
		scopes = append(scopes, scope{opLoop, tablePosition, len(e.order), nil})
	}
	slices.SortFunc(scopes, func(a, b scope) int { return cmp.Or(a.from-b.from, b.to-a.to, int(a.op)-int(b.op)) })
	return scopes
}

// label returns the number that a branch gives an open scope.
func (e *emitter) label(op byte, target *node) int {
	for i, s := range slices.Backward(e.open) {
		if s.op == op && s.target == target {
			return len(e.open) - 1 - i
		}
	}
	panic("a branch has no scope")
}

func (e *emitter) emitTable() {
	if !e.resumes() {
		return
	}
	// A fresh call skips the table.
	e.out = appendNumber(append(e.out, opLocalGet, 0, opI32Eqz, opBrIf), e.label(opBlock, e.nodes[0]))
	var labels []int
	for _, n := range e.table {
		if n.entry {
			labels = append(labels, e.label(opBlock, n))
		} else {
			labels = append(labels, labels[len(labels)-1]) // never taken, and a repeat compresses well
		}
	}
	for len(labels) > 1 && labels[len(labels)-1] == labels[len(labels)-2] {
		labels = labels[:len(labels)-1]
	}
	e.out = appendNumber(append(e.out, opLocalGet, 0, opBrTable), len(labels)-1)
	for _, label := range labels {
		e.out = appendNumber(e.out, label)
	}
}

func (e *emitter) emitNode(at int) {
	depth := 0 // of the node's own blocks
	for _, in := range e.code(at) {
		switch e.out = append(e.out, in.encoded...); {
		case in.opens():
			depth++
		case in.op == opEnd:
			depth--
		case in.target == nil:
		case e.position[in.target] > at:
			e.out = appendNumber(append(e.out, in.op), depth+e.label(opBlock, in.target))
		case in.target.indirectLoop:
			e.out = append(appendConstant(e.out, slices.Index(e.table, in.target)), opLocalSet, 0)
			e.out = appendNumber(append(e.out, in.op), depth+e.label(opLoop, nil))
		default:
			e.out = appendNumber(append(e.out, in.op), depth+e.label(opLoop, in.target))
		}
	}
}
