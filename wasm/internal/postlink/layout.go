package main

import "slices"

// findLoops returns the nodes that can be reached, and for each the jumps back to it.
func (f *function) findLoops() (live []*node, latches map[*node][]*node) {
	latches = map[*node][]*node{}
	seen, onPath := map[*node]bool{}, map[*node]bool{}
	var visit func(*node)
	visit = func(n *node) {
		seen[n], onPath[n], live = true, true, append(live, n)
		for _, next := range n.successors() {
			switch next.predecessors = append(next.predecessors, n); {
			case onPath[next]:
				latches[next] = append(latches[next], n)
			case !seen[next]:
				visit(next)
			}
		}
		onPath[n] = false
	}
	for _, n := range f.nodes {
		if n.entry && !seen[n] {
			visit(n)
		}
	}
	return live, latches
}

// chooseLoops makes a loop plain if it can only be entered at its head. The head of any other becomes
// an entry, which may spoil the loops around it.
func chooseLoops(live []*node, latches map[*node][]*node) {
	for changed := true; changed; {
		changed = false
		for _, head := range live {
			if latches[head] == nil || head.indirectLoop {
				continue
			}
			if head.body = loopBody(head, latches[head]); head.body == nil {
				head.entry, head.indirectLoop, changed = true, true, true
			}
		}
	}
}

// loopBody returns the nodes that reach a latch without passing the head, or nil if one is an entry.
func loopBody(head *node, latches []*node) map[*node]bool {
	body := map[*node]bool{head: true}
	for work := slices.Clone(latches); len(work) > 0; work = work[1:] {
		if n := work[0]; !body[n] {
			if n.entry {
				return nil
			}
			body[n], work = true, append(work, n.predecessors...)
		}
	}
	return body
}

// layOut returns the live nodes in an order in which only loops jump back and each plain one is in one
// piece. It keeps to the compiler's order where it can.
func (f *function) layOut() (order []*node) {
	live, latches := f.findLoops()
	chooseLoops(live, latches)
	slices.SortFunc(live, func(a, b *node) int { return a.index - b.index })

	placed := map[*node]bool{}
	ready := func(n *node) bool {
		return !slices.ContainsFunc(n.predecessors, func(p *node) bool { return !placed[p] && !slices.Contains(latches[n], p) })
	}
	var place func(within map[*node]bool)
	place = func(within map[*node]bool) {
		for {
			at := slices.IndexFunc(live, func(n *node) bool { return (within == nil || within[n]) && ready(n) })
			if at < 0 {
				return
			}
			n := live[at]
			placed[n], order, live = true, append(order, n), slices.Delete(live, at, at+1)
			if n.body != nil {
				place(n.body)
			}
		}
	}
	place(nil)
	return order
}
