package metric

// A rewinder is a tally that grows with the rows, and can go back without copying them.
type rewinder interface {
	// checkpoint returns a function that forgets the rows committed after this call.
	checkpoint() (undo func())
}

// Checkpoint returns a function that undoes every Add made after this call, so that several batches count
// together or not at all. It is void after a Merge or Reset.
func (a *Accumulator[F]) Checkpoint() (undo func()) {
	rows, nextRow, l := a.rows, a.nextRow, a.layout
	if rows == 0 {
		return func() {
			a.Reset()
			a.nextRow = nextRow
		}
	}
	undos := make([]func(), len(a.tallies))
	for i, t := range a.tallies {
		undos[i] = checkpoint(t, l)
	}
	return func() {
		for _, undo := range undos {
			undo()
		}
		a.rows, a.nextRow, a.layout = rows, nextRow, l
	}
}

func checkpoint[F Float](t tally[F], l layout) (undo func()) {
	if r, ok := t.(rewinder); ok {
		return r.checkpoint()
	}
	var saved stateWriter
	t.Encode(&saved)
	return func() {
		t.Reset()
		t.Decode(&stateReader{bytes: saved.bytes}, l)
	}
}
