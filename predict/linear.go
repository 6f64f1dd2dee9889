package predict

import (
	"math"

	"github.com/xgeval/xgeval/model"
)

// linear runs a gblinear model, on the host, as a forest of one tree. It also stands in for the
// forest of a model without trees, which is never asked to add anything.
type linear struct {
	features, outputs int
	weights           []float32 // (features + 1) × outputs, the biases last
}

func newLinear(m *model.Model) *linear {
	return &linear{m.NumFeatures(), m.NumOutputs(), m.LinearWeights()}
}

func (e *engine) isLinear() bool { return e.model.Booster() == model.GBLinear }

func (l *linear) BlockRows() int { return max(1<<17/(l.features*l.outputs+1), 1) * 4 }

// Add takes four rows at a time: a row's terms must be added in order, but the rows can overlap.
func (l *linear) Add(margins, values []float32, _, _ int) error {
	rows := len(margins) / l.outputs
	for first := 0; first < rows; first += 4 {
		// Past the end, the last row is computed again.
		a, b, c, d := first, min(first+1, rows-1), min(first+2, rows-1), min(first+3, rows-1)
		rowA, rowB, rowC, rowD := l.row(values, a), l.row(values, b), l.row(values, c), l.row(values, d)
		for k := range l.outputs {
			sumA, sumB := &margins[a*l.outputs+k], &margins[b*l.outputs+k]
			sumC, sumD := &margins[c*l.outputs+k], &margins[d*l.outputs+k]
			bias := l.weights[l.features*l.outputs+k]
			sa, sb, sc, sd := bias+*sumA, bias+*sumB, bias+*sumC, bias+*sumD
			for f := range rowA {
				w := l.weights[f*l.outputs+k]
				sa, sb, sc, sd = sa+term(rowA[f], w), sb+term(rowB[f], w), sc+term(rowC[f], w), sd+term(rowD[f], w)
			}
			*sumA, *sumB, *sumC, *sumD = sa, sb, sc, sd
		}
	}
	return nil
}

func (l *linear) row(values []float32, i int) []float32 { return values[i*l.features:][:l.features] }

// term returns value × weight or, for a missing value, −0, which leaves any sum as it is.
func term(value, weight float32) float32 {
	const sign, infinity = 1 << 31, 0x7f800000
	product := math.Float32bits(value * weight)
	if math.Float32bits(value)&^sign > infinity {
		product = sign
	}
	return math.Float32frombits(product)
}

var errNoLeaves = badConfig("a linear model has no leaves")

func (*linear) Leaves([]int32, []float32, int, int) error { return errNoLeaves }

func (*linear) Close() error { return nil }
