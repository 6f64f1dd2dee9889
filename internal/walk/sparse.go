package walk

import "slices"

// Sparse holds 1 to [BlockRows] rows. Row i has Values[j] for feature Features[j], for j from Offsets[i]
// up to Offsets[i+1], and lacks all others.
type Sparse struct {
	Offsets, Features []int32
	Values            []float32
}

func (s *Sparse) rows() int { return len(s.Offsets) - 1 }

func (s *Sparse) row(i int) (features []int32, values []float32) {
	start, end := s.Offsets[i], s.Offsets[i+1]
	return s.Features[start:end], s.Values[start:end]
}

// AddSparse is [Forest.Add] for sparse rows. Its time goes by their entries, not by their width.
func (f *Forest) AddSparse(margins []float32, s Sparse, from, to int) {
	if f.sifts(task{s.rows(), to - from, len(s.Values)}) {
		b := f.block()
		b.rankSparse(&s)
		b.add(margins, from, to)
		f.blocks.Put(b)
		return
	}
	blank, ok := f.blanks.Get().(*[]float32)
	if !ok {
		blank = new(slices.Repeat([]float32{nan}, f.features))
	}
	spread := *blank
	for row := range s.rows() {
		features, values := s.row(row)
		for j, feature := range features {
			spread[feature] = values[j]
		}
		f.descent().add(margins[row*f.outputs:][:f.outputs], spread, from, to)
		for _, feature := range features {
			spread[feature] = nan
		}
	}
	f.blanks.Put(blank)
}

// rankSparse fills the planes of every feature.
func (b *block) rankSparse(s *Sparse) {
	b.rows = s.rows()
	features, byColumn, planes := b.sieve.features, b.sieve.byColumn, b.planes
	clear(planes[everyRow/planeBytes+1:])
	b.clearSlots()
	for row := range b.rows {
		columns, values := s.row(row)
		for j, column := range columns {
			if number := byColumn[column]; number > 0 {
				f := &features[number-1]
				planes[f.first+f.search.rank(values[j])].put(uint(row), 1)
				if f.coded != nil {
					f.coded.put(b.slots, uint(row), values[j])
				}
			}
		}
	}
	for i := range features {
		planes := features[i].planes(planes)
		b.kernels.accumulate(planes[1:])
		findMissing(planes)
	}
}
