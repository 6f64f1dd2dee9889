package curve

import (
	"context"

	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/internal/simd"
)

// Float is the width of the input.
type Float = scoresort.Float

// Row is a score with a weight, which is negative for a row of the negative class.
type Row[F Float] = scoresort.Row[F]

// Engine sorts one column of a table and then measures it in any number of ways. It keeps its memory from
// one sort to the next. The zero value works on one thread in portable Go.
//
// A method that finds its context done stops early, and what it returns means nothing.
type Engine[F Float] struct {
	ISA  simd.ISA
	Pool scoresort.Pool

	sorter    scoresort.Sorter[F]
	column    column[F]
	sorted    []Row[F]
	stretches []stretch[F]
	tracer    tracer[F]
}

// Sort orders the rows of a table by one of its columns.
func (e *Engine[F]) Sort(ctx context.Context, table *Table[F], view View, index int) {
	e.column = column[F]{table, view, index, e.ISA}
	e.sorted = e.sorter.Sort(ctx, e.ISA, e.Pool, &e.column)
}

// Sums returns the undivided areas.
func (e *Engine[F]) Sums(ctx context.Context, want Want) Sums {
	rows := e.column.rows
	grid := WeightGrid(e.column.Heaviest, rows)
	e.cut(scoresort.Shares(e.Pool, len(e.sorted)))
	e.each(ctx, grid, (*stretch[F]).weigh)
	var total weights
	for i := range e.stretches {
		s := &e.stretches[i]
		s.passed, total = total, total.plus(s.passed)
	}
	positive, negative := grid.Units(total.positive), grid.Units(total.negative)
	if !grid.Resolves(positive, negative, rows) {
		sums, _ := e.SumsBelow(ctx, want, 0, 0)
		return sums
	}
	pairs, precision := TermShifts(positive, negative, rows)
	for i := range e.stretches {
		e.stretches[i].areas.reset(want, pairs, precision)
	}
	e.each(ctx, grid, (*stretch[F]).walk)
	for i := 1; i < len(e.stretches); i++ {
		e.stretches[0].areas.merge(&e.stretches[i].areas)
	}
	return e.stretches[0].areas.sums(positive, negative)
}

// cut divides the sorted rows among so many threads, between steps.
func (e *Engine[F]) cut(shares int) {
	if cap(e.stretches) < shares {
		e.stretches = make([]stretch[F], shares)
	}
	e.stretches = e.stretches[:shares]
	from := 0
	for i := range e.stretches {
		to := max(from, scoresort.ShareStart(len(e.sorted), i+1, shares))
		if to > from {
			to = scoresort.RunEnd(e.sorted, to-1)
		}
		s := &e.stretches[i]
		s.rows, s.isa, s.unweighted, from = e.sorted[from:to], e.ISA, e.column.unweighted(), to
	}
}

func (e *Engine[F]) each(ctx context.Context, grid Grid, work func(*stretch[F], context.Context, Grid)) {
	if len(e.stretches) == 1 {
		work(&e.stretches[0], ctx, grid)
		return
	}
	e.Pool.Parallel(len(e.stretches), func(_, i int) { work(&e.stretches[i], ctx, grid) })
}

// weights holds the weight of each class.
type weights struct{ positive, negative Fixed }

func (w weights) plus(v weights) weights {
	return weights{w.positive.Plus(v.positive), w.negative.Plus(v.negative)}
}

// stretch is one thread's part of the sorted rows.
type stretch[F Float] struct {
	rows       []Row[F]
	isa        simd.ISA
	unweighted bool
	passed     weights
	steps      steps
	areas      areaSums
}

// weigh sets passed to the stretch's own weights.
func (s *stretch[F]) weigh(ctx context.Context, grid Grid) {
	const blockRows = 1 << 16
	s.passed = weights{}
	for from := 0; from < len(s.rows) && ctx.Err() == nil; from += blockRows {
		rows := s.rows[from:min(from+blockRows, len(s.rows))]
		if s.unweighted {
			negatives := countNegatives(rows)
			s.passed = s.passed.plus(weights{grid.Fix(float64(len(rows) - negatives)), grid.Fix(float64(negatives))})
		} else {
			addWeights(rows, &grid, &s.passed)
		}
	}
}

// walk expects in passed the weights above the stretch.
func (s *stretch[F]) walk(ctx context.Context, grid Grid) {
	s.steps.t[0], s.steps.f[0] = grid.Units(s.passed.positive), grid.Units(s.passed.negative)
	for from := 0; from < len(s.rows) && ctx.Err() == nil; from += blockSteps {
		to := min(from+blockSteps, len(s.rows))
		if s.unweighted {
			s.steps.count = findUnitSteps(s.rows[from:to], &grid, &s.passed, &s.steps)
		} else {
			s.steps.count = findSteps(s.rows[from:to], &grid, &s.passed, &s.steps)
		}
		if to == len(s.rows) || s.rows[to].Key() != s.rows[to-1].Key() {
			s.steps.count++
		}
		s.areas.add(s.isa, &s.steps)
		s.steps.advance()
	}
}

// addFraction adds to the class that the sign names.
func (w *weights) addFraction(fraction int64) {
	negative := fraction & (fraction >> 63)
	w.positive.Fraction += fraction - negative
	w.negative.Fraction -= negative
}
