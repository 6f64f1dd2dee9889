package metric

import (
	"cmp"
	"slices"
)

// partValues is the most predictions that small batches are joined up to. Larger parts never change, so
// accumulators can share them.
const partValues = 1 << 15

// part is checked rows at consecutive positions.
type part[F Float] struct {
	data     Data[F]
	resident Batch[F] // instead of data, for rows that stay on a device
	rows     int
	traits   traits
	// Rows go by epoch, then by position. The epoch orders shards that were all numbered from 0.
	epoch, position int64
	joinable        bool // the memory is this store's alone
}

// rowStore holds the rows of a tally.
type rowStore[F Float] struct {
	parts  []part[F]
	count  int
	traits traits // of the parts on the host
	epoch  int64  // of the rows added next
	origin bool   // whether a row has position 0
	spare  Data[F]
}

// add appends a batch. Unless it is borrowed, it is copied.
func (s *rowStore[F]) add(p *part[F], borrowed bool) {
	p.epoch = s.epoch
	s.insert(p, borrowed)
}

func (s *rowStore[F]) insert(p *part[F], shared bool) {
	s.count, s.traits, s.origin = s.count+p.rows, s.traits.with(p.traits), s.origin || p.position == 0
	if shared || p.resident != nil {
		s.parts = append(s.parts, *p)
		s.parts[len(s.parts)-1].joinable = false
		return
	}
	room := partValues / (len(p.data.Predictions) / p.rows)
	next := part[F]{epoch: p.epoch, position: p.position, joinable: p.rows <= room}
	if !next.joinable || len(s.parts) == 0 || !s.parts[len(s.parts)-1].continuesWith(p) {
		if next.joinable {
			next.data, s.spare = s.spare, Data[F]{}
		}
		next.append(p, 0, p.rows)
		s.parts = append(s.parts, next)
		return
	}
	last := &s.parts[len(s.parts)-1]
	taken := min(p.rows, room-last.rows)
	if last.append(p, 0, taken); taken < p.rows {
		// A stream that has filled one part is likely to fill the next.
		next.position, next.data = p.position+int64(taken), emptyLike(&last.data)
		next.append(p, taken, p.rows)
		s.parts = append(s.parts, next)
	}
}

// emptyLike returns no rows, with room for as many as d has.
func emptyLike[F Float](d *Data[F]) Data[F] {
	return Data[F]{
		Predictions: make([]F, 0, len(d.Predictions)), Labels: make([]F, 0, len(d.Labels)),
		Weights: make([]F, 0, len(d.Weights)), Queries: make([]int64, 0, len(d.Queries)),
	}
}

func (p *part[F]) continuesWith(next *part[F]) bool {
	a, b := &p.data, &next.data
	return p.joinable && p.epoch == next.epoch && p.position+int64(p.rows) == next.position &&
		(len(a.Weights) > 0) == (len(b.Weights) > 0) && (len(a.Queries) > 0) == (len(b.Queries) > 0)
}

// append copies rows from to to − 1 of the next part.
func (p *part[F]) append(next *part[F], from, to int) {
	a, b := &p.data, next.data.Slice(from, to)
	a.Predictions, a.Labels = append(a.Predictions, b.Predictions...), append(a.Labels, b.Labels...)
	a.Weights, a.Queries = append(a.Weights, b.Weights...), append(a.Queries, b.Queries...)
	a.Targets, p.rows, p.traits = b.Targets, p.rows+to-from, p.traits.with(next.traits)
}

// replace puts a copy of fetched rows in the place of a resident part.
func (s *rowStore[F]) replace(i int, fetched *part[F]) {
	s.parts[i] = part[F]{epoch: fetched.epoch, position: fetched.position}
	s.parts[i].append(fetched, 0, fetched.rows)
	s.traits = s.traits.with(fetched.traits)
}

// Merge adds the rows of another store. If both count from 0, neither was told where it starts, and the
// other's rows follow this one's.
func (s *rowStore[F]) Merge(other *rowStore[F]) {
	var later int64
	if s.origin && other.origin {
		later = s.epoch + 1
	}
	for _, p := range other.parts {
		p.epoch += later
		s.insert(&p, !p.joinable)
	}
	s.epoch = max(s.epoch, other.epoch+later)
}

func (s *rowStore[F]) order() {
	slices.SortStableFunc(s.parts, func(a, b part[F]) int {
		return cmp.Or(cmp.Compare(a.epoch, b.epoch), cmp.Compare(a.position, b.position))
	})
}

func (s *rowStore[F]) batches() (host []Data[F], resident []Batch[F]) {
	for i := range s.parts {
		if p := &s.parts[i]; p.resident != nil {
			resident = append(resident, p.resident)
		} else {
			host = append(host, p.data)
		}
	}
	return host, resident
}

// checkpoint returns a function that forgets the rows added since. They can only have extended the last part
// or followed it.
func (s *rowStore[F]) checkpoint() (undo func()) {
	saved, from := *s, max(0, len(s.parts)-1)
	last := slices.Clone(s.parts[from:])
	return func() {
		clear(s.parts[from:])
		s.parts = append(s.parts[:from], last...)
		saved.parts = s.parts
		*s = saved
	}
}

// Reset keeps the memory of one small part.
func (s *rowStore[F]) Reset() {
	if len(s.parts) > 0 && s.parts[0].joinable {
		d := &s.parts[0].data
		s.spare = Data[F]{Predictions: d.Predictions[:0], Labels: d.Labels[:0], Weights: d.Weights[:0], Queries: d.Queries[:0]}
	}
	clear(s.parts)
	*s = rowStore[F]{parts: s.parts[:0], spare: s.spare}
}
