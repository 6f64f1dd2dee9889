package reduce

import (
	"sync"
	"unsafe"

	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/metric/formula"
)

// Columns is a batch in host memory whose sizes have been checked. It converts to and from metric.Data.
type Columns[F formula.Float] struct {
	Predictions, Labels, Weights []F
	Targets                      int
	Groups                       []int
	Queries                      []int64
	LabelLower, LabelUpper       []F
}

// Elements returns the length of the batch as a stream.
func (c *Columns[F]) Elements() int { return max(len(c.Labels), len(c.LabelLower)) }

// Mender sees the losses of a term, starting at an element, before they are summed, and may change them.
type Mender func(term, element int, losses []float64)

// scratch keeps a block's intermediate values in the first-level cache.
type scratch struct {
	losses, weights [Block]float64
	columns         [3][Block]float64
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Run adds elements from to to − 1 of the batch to the sums. mend may be nil.
func Run[F formula.Float](isa simd.ISA, r *Reduction, c *Columns[F], from, to int, mend Mender) {
	s := scratches.Get().(*scratch)
	for from < to {
		position := (r.Position + from) % Block
		length := min(to-from, Block-position)
		losses, weights, closes := s.losses[:length], c.blockWeights(s, from, length), position+length == Block
		for i := range r.Terms {
			term, lanes := &r.Terms[i], &r.Sums[i].Lanes
			// Fused kernels take whole blocks, with one prediction to a label.
			fused := isa.Fuses() && mend == nil && length == Block && len(c.Predictions) == len(c.Labels) &&
				simd.SumLosses(isa, term.Loss, &term.Settings, lanes, c.Predictions[from:][:length], c.Labels[from:][:length], weights)
			if !fused {
				c.blockLosses(isa, term, s, from, losses)
				if mend != nil {
					mend(i, from, losses)
				}
				if weights == nil {
					simd.Sum(isa, lanes, position, losses)
				} else {
					simd.SumWeighted(isa, lanes, position, losses, weights)
				}
			}
			if closes {
				r.Sums[i].Close()
			}
		}
		if weights != nil {
			if r.NonNegative {
				simd.SumNonNegative(isa, &r.Weights.Lanes, position, weights)
			} else {
				simd.Sum(isa, &r.Weights.Lanes, position, weights)
			}
			if closes {
				r.Weights.Close()
			}
		}
		from += length
	}
	scratches.Put(s)
}

func buffer[F formula.Float](memory *[Block]float64, length int) []F {
	return unsafe.Slice((*F)(unsafe.Pointer(memory)), length)
}

// blockWeights returns a weight for each element, or nil if there are none.
func (c *Columns[F]) blockWeights(s *scratch, from, length int) []F {
	switch {
	case len(c.Weights) == 0:
		return nil
	case c.Targets <= 1:
		return c.Weights[from:][:length]
	}
	spread := buffer[F](&s.weights, length)
	row, target := from/c.Targets, from%c.Targets
	for i := range spread {
		spread[i] = c.Weights[row]
		if target++; target == c.Targets {
			row, target = row+1, 0
		}
	}
	return spread
}

func (c *Columns[F]) blockLosses(isa simd.ISA, term *Term, s *scratch, from int, losses []float64) {
	length := len(losses)
	switch term.Loss.Input() {
	case formula.Bounds:
		wide := func(i int, column []F) []float64 { return widen(isa, s.columns[i][:length], column[from:][:length]) }
		simd.Losses(isa, term.Loss, &term.Settings, losses, wide(0, c.Predictions), wide(1, c.LabelLower), wide(2, c.LabelUpper))
	case formula.Row:
		classes := len(c.Predictions) / len(c.Labels)
		simd.Losses(isa, term.Loss, &term.Settings, losses, c.Predictions[from*classes:][:length*classes], c.Labels[from:][:length])
	default:
		simd.Losses(isa, term.Loss, &term.Settings, losses, c.paired(int(term.Slot), s, from, length), c.Labels[from:][:length])
	}
}

// paired returns the prediction in a slot for each element.
func (c *Columns[F]) paired(slot int, s *scratch, from, length int) []F {
	if len(c.Predictions) == len(c.Labels) {
		return c.Predictions[from:][:length]
	}
	targets := max(1, c.Targets)
	perRow := len(c.Predictions) / len(c.Labels) * targets
	gathered := buffer[F](&s.columns[0], length)
	at, target := from/targets*perRow+slot*targets, from%targets
	for i := range gathered {
		gathered[i] = c.Predictions[at+target]
		if target++; target == targets {
			at, target = at+perRow, 0
		}
	}
	return gathered
}

// widen uses the kernel of the deviation from 0, which is exactly that.
func widen[F formula.Float](isa simd.ISA, dst []float64, values []F) []float64 {
	simd.Losses(isa, formula.LossDeviation, new(formula.Settings), dst, values, values)
	return dst
}
