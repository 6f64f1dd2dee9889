package curve

import (
	"math/bits"

	"github.com/xgeval/xgeval/internal/simd"
)

// blockSteps is the most steps that are handled at a time.
const blockSteps = 256

// Shifts are the arguments of formula.Coarse and formula.Fine.
type Shifts struct{ Coarse, Fine float64 }

// shiftsFor keeps as many digits as leave both sums exact, for so many terms that add up to about total.
func shiftsFor(total float64, terms int) Shifts {
	e := exponent(total)
	return Shifts{1.5 * powerOfTwo(e+1), 1.5 * powerOfTwo(e-51+bits.Len(uint(terms)))}
}

// TermShifts returns the shifts for the terms of Sums.Misordered, and for those of PR and AP.
func TermShifts(positive, negative float64, rows int) (pairs, precision Shifts) {
	return shiftsFor(2*positive*negative, rows), shiftsFor(positive, rows)
}

// termSum adds terms with the same result in any order.
type termSum struct {
	coarse, fine [simd.Lanes]float64
	shifts       Shifts
}

func (s *termSum) reset(shifts Shifts) { *s = termSum{shifts: shifts} }

// add takes a padded number of terms.
func (s *termSum) add(isa simd.ISA, terms []float64) {
	simd.SumSplit(isa, &s.coarse, &s.fine, terms, s.shifts.Coarse, s.shifts.Fine)
}

func (s *termSum) merge(other *termSum) {
	for i := range s.coarse {
		s.coarse[i] += other.coarse[i]
		s.fine[i] += other.fine[i]
	}
}

func (s *termSum) value() float64 {
	var coarse, fine float64
	for i := range s.coarse {
		coarse, fine = coarse+s.coarse[i], fine+s.fine[i]
	}
	return coarse + fine
}

// steps holds the weight of each class passed: first before a block of steps, then after each of them.
type steps struct {
	t, f  [blockSteps + 1]float64
	count int
}

// advance starts the next block where this one ends.
func (s *steps) advance() { s.t[0], s.f[0], s.count = s.t[s.count], s.f[s.count], 0 }

// pad adds steps that go nowhere, and returns the padded count.
func (s *steps) pad() int {
	n := simd.Padded(s.count)
	for i := s.count + 1; i <= n; i++ {
		s.t[i], s.f[i] = s.t[s.count], s.f[s.count]
	}
	return n
}

// areaSums adds up the terms of steps.
type areaSums struct {
	want               Want
	misordered, pr, ap termSum
	terms              [blockSteps]float64
}

// reset prepares for a curve with the given TermShifts.
func (a *areaSums) reset(want Want, pairs, precision Shifts) {
	a.want = want
	a.misordered.reset(pairs)
	if want.PR {
		a.pr.reset(precision)
	}
	if want.AP {
		a.ap.reset(precision)
	}
}

func (a *areaSums) add(isa simd.ISA, s *steps) {
	n := s.pad()
	terms, t0, f0, t1, f1 := a.terms[:n], s.t[:n], s.f[:n], s.t[1:n+1], s.f[1:n+1]
	simd.MisorderedPairs(isa, terms, t0, f0, t1, f1)
	a.misordered.add(isa, terms)
	if a.want.PR {
		simd.InterpolatedPrecision(isa, terms, t0, f0, t1, f1)
		a.pr.add(isa, terms)
	}
	if a.want.AP {
		simd.StepPrecision(isa, terms, t0, t1, f1)
		a.ap.add(isa, terms)
	}
}

func (a *areaSums) merge(other *areaSums) {
	a.misordered.merge(&other.misordered)
	a.pr.merge(&other.pr)
	a.ap.merge(&other.ap)
}

func (a *areaSums) sums(positive, negative float64) Sums {
	sums := Sums{Positive: positive, Negative: negative, Misordered: a.misordered.value()}
	if a.want.PR {
		sums.PR = a.pr.value()
	}
	if a.want.AP {
		sums.AP = a.ap.value()
	}
	return sums
}
