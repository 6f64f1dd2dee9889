// Package reduce defines how losses are summed, which is what makes every back end give the same bits, and
// does it on one thread of the host.
//
// Element i of a stream is widened to float64, multiplied by its row's weight and added to lane i mod 16.
// After every 1024 elements the lanes are folded in halves, and that block's sum goes into an exact total.
// Blocks can thus be done in any order, by threads, a GPU or other machines.
package reduce

import (
	"math"

	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/metric/formula"
)

// Block is the number of elements whose sum is rounded.
const Block = 1024

// Term is one loss to sum.
type Term struct {
	Loss formula.Loss
	// Slot says which prediction a label is paired with when it has several, as with a list of alphas:
	// that at row·perRow + Slot·targets + target.
	Slot     int32
	Settings formula.Settings
}

// Sum is a running sum. It holds no pointers.
type Sum struct {
	Lanes [simd.Lanes]float64 // the open block
	Total exact.Sum           // the closed ones
}

// Reduction is the work that a back end is asked to do on a batch, and the sums that it adds to. The elements
// of the batch are its labels (rows × targets), or its rows if it has bounds instead. A row that cannot be
// scored simply leaves a sum that is not finite.
type Reduction struct {
	// Position is the number of elements already in the open block. A back end does not advance it.
	Position int
	Terms    []Term
	Sums     []Sum // one for each term
	// Weights sums the weight of each element. A batch without weights leaves it alone.
	Weights Sum
	// NonNegative makes a negative weight spoil Weights.
	NonNegative bool
}

// fold adds the lanes in halves: j + 8 into j, then j + 4, and so on.
func (s *Sum) fold() float64 {
	l := &s.Lanes
	quarter := func(j int) float64 { return (l[j] + l[j+8]) + (l[j+4] + l[j+12]) }
	return (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

// Close moves the open block into the total.
func (s *Sum) Close() {
	s.Total.Add(s.fold())
	s.Lanes = [simd.Lanes]float64{}
}

// AddTo adds the whole sum, open block included, to an exact one.
func (s *Sum) AddTo(total *exact.Sum) {
	total.AddSum(&s.Total)
	total.Add(s.fold())
}

// Float64 returns the whole sum, rounded once.
func (s *Sum) Float64() float64 {
	if s.Total.Untouched() {
		return s.fold()
	}
	total := s.Total
	total.Add(s.fold())
	return total.Float64()
}

// Finite reports whether everything added was finite.
func (s *Sum) Finite() bool { return !s.Total.Spoiled() && math.Abs(s.fold()) <= math.MaxFloat64 }

// Reset makes the sum 0.
func (s *Sum) Reset() {
	s.Lanes = [simd.Lanes]float64{}
	s.Total.Reset()
}

// Set copies another sum, sparing the total while both are empty.
func (s *Sum) Set(other *Sum) {
	s.Lanes = other.Lanes
	if !s.Total.Untouched() || !other.Total.Untouched() {
		s.Total = other.Total
	}
}

// Finite reports whether every sum is.
func (r *Reduction) Finite() bool {
	for i := range r.Sums {
		if !r.Sums[i].Finite() {
			return false
		}
	}
	return r.Weights.Finite()
}
