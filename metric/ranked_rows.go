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
	if len(s.parts) == 0 || !s.parts[len(s.parts)-1].continuesWith(p) {
		next := part[F]{epoch: p.epoch, position: p.position, joinable: len(p.data.Predictions) <= partValues}
		if next.joinable {
			next.data, s.spare = s.spare, Data[F]{}
		}
		s.parts = append(s.parts, next)
	}
	s.parts[len(s.parts)-1].append(p)
}

func (p *part[F]) continuesWith(next *part[F]) bool {
	a, b := &p.data, &next.data
	return p.joinable && p.epoch == next.epoch && p.position+int64(p.rows) == next.position &&
		len(a.Predictions)+len(b.Predictions) <= partValues &&
		(len(a.Weights) > 0) == (len(b.Weights) > 0) && (len(a.Queries) > 0) == (len(b.Queries) > 0)
}

func (p *part[F]) append(next *part[F]) {
	a, b := &p.data, &next.data
	a.Predictions, a.Labels = append(a.Predictions, b.Predictions...), append(a.Labels, b.Labels...)
	a.Weights, a.Queries = append(a.Weights, b.Weights...), append(a.Queries, b.Queries...)
	a.Targets, p.rows, p.traits = b.Targets, p.rows+next.rows, p.traits.with(next.traits)
}

// replace puts a copy of fetched rows in the place of a resident part.
func (s *rowStore[F]) replace(i int, fetched *part[F]) {
	s.parts[i] = part[F]{epoch: fetched.epoch, position: fetched.position}
	s.parts[i].append(fetched)
	s.traits = s.traits.with(fetched.traits)
}

// merge adds the rows of another store. If both count from 0, neither was told where it starts, and the
// other's rows follow this one's.
func (s *rowStore[F]) merge(other *rowStore[F]) {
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
		saved.parts = append(s.parts[:from], last...)
		*s = saved
	}
}

// reset keeps the memory of one small part.
func (s *rowStore[F]) reset() {
	if len(s.parts) > 0 && s.parts[0].joinable {
		d := &s.parts[0].data
		s.spare = Data[F]{Predictions: d.Predictions[:0], Labels: d.Labels[:0], Weights: d.Weights[:0], Queries: d.Queries[:0]}
	}
	clear(s.parts)
	*s = rowStore[F]{parts: s.parts[:0], spare: s.spare}
}
