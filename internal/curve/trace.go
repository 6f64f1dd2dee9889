package curve

import (
	"context"
	"math"

	"github.com/xgeval/xgeval/internal/scoresort"
)

// tracer walks sorted rows in floating point. It is slower than the grid and takes one thread, but every
// running sum has all its digits, however the weights differ. Tied rows are added on a grid of their own,
// so their order has no effect.
type tracer[F Float] struct {
	steps
	ends               [blockSteps + 1]int // the rows passed, beside t and f
	rows               []Row[F]
	scale              float64
	positive, negative compensated
	areas              areaSums
	other              [blockSteps]float64
	scores             [blockSteps]F
	weight             [1]F
}

// start begins a walk below the given weights. All weights are multiplied by scale.
func (tr *tracer[F]) start(rows []Row[F], scale, positive, negative float64) {
	tr.rows, tr.scale, tr.count, tr.ends[0] = rows, scale, 0, 0
	tr.t[0], tr.f[0] = positive*scale, negative*scale
	tr.positive, tr.negative = compensated{sum: tr.t[0]}, compensated{sum: tr.f[0]}
}

// next fills the next block of steps. When there is none, the first of t and f are the totals.
func (tr *tracer[F]) next(ctx context.Context) bool {
	row := tr.ends[tr.count]
	tr.ends[0] = row
	tr.advance()
	positive, negative, rows, count := tr.positive, tr.negative, tr.rows, 0
	for ; count < blockSteps && row < len(rows); count++ {
		// Without a branch on the sign, one of these is the weight and the other is 0.
		weight := float64(float64(rows[row].Weight()) * tr.scale)
		t := float64((math.Abs(weight) + weight) * 0.5)
		f := t - weight
		if row++; row < len(rows) && rows[row].Key() == rows[row-1].Key() {
			end := scoresort.RunEnd(rows, row)
			t, f = weighTies(rows[row-1:end], tr.scale)
			row = end
		}
		positive, negative = positive.plus(t), negative.plus(f)
		tr.t[count+1], tr.f[count+1], tr.ends[count+1] = positive.value(), negative.value(), row
	}
	tr.positive, tr.negative, tr.count = positive, negative, count
	return count > 0 && ctx.Err() == nil
}

// score returns the score of step i of the block, counted from 1.
func (tr *tracer[F]) score(i int) F { return scoresort.Score[F](tr.rows[tr.ends[i]-1].Key()) }

// weighTies returns the weight of each class.
func weighTies[F Float](rows []Row[F], scale float64) (positive, negative float64) {
	var heaviest [2]uint64 // the bits of numbers of one sign are ordered like their sizes
	for i := range rows {
		weight := math.Float64bits(float64(rows[i].Weight()))
		heaviest[weight>>63] = max(heaviest[weight>>63], weight&^(1<<63))
	}
	grids := [2]Grid{WeightGrid(math.Float64frombits(heaviest[0]), len(rows)), WeightGrid(math.Float64frombits(heaviest[1]), len(rows))}
	var sums [2]Fixed
	for i := range rows {
		weight := float64(rows[i].Weight())
		class := math.Float64bits(weight) >> 63
		sums[class] = sums[class].Plus(grids[class].Fix(math.Abs(weight)))
	}
	return grids[0].Units(sums[0]) * (scale / grids[0].Scale), grids[1].Units(sums[1]) * (scale / grids[1].Scale)
}

// compensated is a sum that keeps what rounding took from it.
type compensated struct{ sum, lost float64 }

func (c compensated) plus(x float64) compensated {
	sum := c.sum + x
	taken := sum - c.sum
	return compensated{sum, c.lost + ((c.sum - (sum - taken)) + (x - taken))}
}

func (c compensated) value() float64 { return c.sum + c.lost }

// SumsBelow is Sums for rows that rank below others of the given weights. Positive and Negative include those.
// All weights have been multiplied by scale.
func (e *Engine[F]) SumsBelow(ctx context.Context, want Want, positive, negative float64) (sums Sums, scale float64) {
	// With the heaviest weight near 2^400, neither a product of two sums overflows nor a light class vanishes.
	scale = powerOfTwo(min(400-exponent(max(e.column.Heaviest, positive, negative)), 1000))
	tr := &e.tracer
	for tr.start(e.sorted, scale, positive, negative); tr.next(ctx); {
	}
	t, f, steps := tr.t[0], tr.f[0], e.column.rows
	pairs, precision := TermShifts(t, f, steps)
	tr.areas.reset(want, pairs, precision)
	for tr.start(e.sorted, scale, positive, negative); tr.next(ctx); {
		tr.areas.add(e.ISA, &tr.steps)
	}
	return tr.areas.sums(t, f), scale
}
