package curve

import (
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/internal/simd"
)

// Table is checked rows, which lie in one or more parts.
type Table[F Float] struct {
	Columns, Targets int     // scores and labels in a row
	Heaviest         float64 // the largest weight

	parts    []part[F]
	firsts   []int // the first row of each part
	rows     int
	weighted bool
}

type part[F Float] struct {
	scores, labels, weights []F
	rows                    int
}

// Reset empties the table, for rows of the given shape.
func (t *Table[F]) Reset(columns, targets int) {
	clear(t.parts)
	*t = Table[F]{Columns: columns, Targets: targets, parts: t.parts[:0], firsts: t.firsts[:0]}
}

// Append adds rows, without copying them. No weights means weights of 1.
func (t *Table[F]) Append(scores, labels, weights []F) {
	rows := len(labels) / t.Targets
	t.parts, t.firsts = append(t.parts, part[F]{scores, labels, weights, rows}), append(t.firsts, t.rows)
	t.rows, t.weighted = t.rows+rows, t.weighted || len(weights) > 0
}

// View says how a row's label and weight become a signed weight.
type View uint8

// The views.
const (
	Hard      View = iota // the label is 1 for a positive and 0 for a negative
	Soft                  // the label is the positive share of the weight: the row is sorted once for each class
	OneVsRest             // a positive's label is the column's index
	Signal                // a positive's label is above 0.5
	Survival              // rows go by the size of the label and weigh their prediction; events are the positives
)

// column is one column of a table as the sort reads it.
type column[F Float] struct {
	*Table[F]
	view  View
	index int
	isa   simd.ISA
}

func (c *column[F]) Len() int {
	if c.view == Soft {
		return 2 * c.rows
	}
	return c.rows
}

// unweighted reports whether every signed weight is 1 or −1.
func (c *column[F]) unweighted() bool { return !c.weighted && c.view != Soft && c.view != Survival }

// locate returns the part that holds a row, and the row's place in it.
func (c *column[F]) locate(row int) (*part[F], int) {
	if row >= c.rows {
		row -= c.rows
	}
	next, _ := slices.BinarySearch(c.firsts, row+1)
	return &c.parts[next-1], row - c.firsts[next-1]
}

func (c *column[F]) Scores(from int, buffer []F) []F {
	p, row := c.locate(from)
	buffer = buffer[:min(len(buffer), p.rows-row)]
	if c.view != Survival {
		return gather(buffer, p.scores[row*c.Columns+c.index:], c.Columns)
	}
	for i, time := range p.labels[row:][:len(buffer)] {
		buffer[i] = F(math.Abs(float64(time)))
	}
	return buffer
}

func (c *column[F]) Weights(from int, buffer []F) []F {
	p, row := c.locate(from)
	labels := gather(buffer, p.labels[row*c.Targets+min(c.index, c.Targets-1):], c.Targets)
	weights := p.weights
	switch c.view {
	case Soft:
		return softWeights(buffer, labels, weights[min(row, len(weights)):], from >= c.rows)
	case OneVsRest:
		for i, label := range labels {
			buffer[i] = F(scoresort.OneIf(label == F(c.index)))
		}
		labels = buffer
	case Signal:
		labels = above(buffer, labels, 0.5)
	case Survival:
		labels, weights = above(buffer, labels, 0), p.scores
	}
	if len(weights) == 0 {
		simd.Sign(c.isa, buffer, labels)
	} else {
		simd.SignedWeight(c.isa, buffer, labels, weights[row:])
	}
	return buffer
}

// gather returns as many values, a stride apart, as the buffer could hold.
func gather[F Float](buffer, values []F, stride int) []F {
	if stride == 1 {
		return values[:len(buffer)]
	}
	for i := range buffer {
		buffer[i] = values[i*stride]
	}
	return buffer
}

func above[F Float](dst, labels []F, limit F) []F {
	for i, label := range labels {
		dst[i] = F(scoresort.OneIf(label > limit))
	}
	return dst
}

func softWeights[F Float](dst, labels, weights []F, negative bool) []F {
	for i, share := range labels {
		if negative {
			share--
		}
		if len(weights) > 0 {
			share *= weights[i]
		}
		dst[i] = share
	}
	return dst
}
