package predict

import (
	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/model"
)

// linear runs a gblinear model, on the host, as a forest of one tree. It also stands in for the
// forest of a model without trees, which is never asked to add anything.
type linear struct {
	features, outputs int
	weights           []float32 // outputs × features
	biases            []float32
}

func newLinear(m *model.Model) *linear {
	l := &linear{features: m.NumFeatures(), outputs: m.NumOutputs()}
	if stored := m.LinearWeights(); stored != nil {
		l.weights, l.biases = make([]float32, l.features*l.outputs), stored[l.features*l.outputs:]
		for i := range l.weights {
			l.weights[i] = stored[i%l.features*l.outputs+i/l.features]
		}
	}
	return l
}

func (e *engine) isLinear() bool { return e.model.Booster() == model.GBLinear }

// abreast is the number of rows that are summed together: a row's terms must be added in order, but the
// additions of several rows can overlap.
const abreast = 4

func (l *linear) BlockRows() int { return abreast * max(1<<13/l.features, 1) }

func (l *linear) Add(margins, values []float32, _, _ int) error {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	// A term of 0 is as good as one left out unless the sum is −0, which takes a bias that training cannot produce.
	s.values = resized(s.values, len(values))
	simd.OrZero(isa, s.values, values)
	for values = s.values; len(values) > 0; {
		rows := abreast
		if len(values) < abreast*l.features {
			rows = 1
		}
		for output, bias := range l.biases {
			weights := l.weights[output*l.features:][:l.features]
			if rows == abreast {
				addTermsAbreast(margins[output:], l.outputs, bias, values, weights)
			} else {
				margins[output] = addTerms(bias+margins[output], values, weights)
			}
		}
		margins, values = margins[rows*l.outputs:], values[rows*l.features:]
	}
	return nil
}

func addTerms(sum float32, row, weights []float32) float32 {
	for i, v := range row[:len(weights)] {
		sum += float32(v * weights[i])
	}
	return sum
}

// addTermsAbreast is addTerms for four rows, whose margins lie stride apart.
func addTermsAbreast(margins []float32, stride int, bias float32, rows, weights []float32) {
	n := len(weights)
	rowA, rowB, rowC, rowD := rows[:n], rows[n:][:n], rows[2*n:][:n], rows[3*n:][:n]
	a, b, c, d := bias+margins[0], bias+margins[stride], bias+margins[2*stride], bias+margins[3*stride]
	for i, w := range weights {
		a, b, c, d = a+float32(rowA[i]*w), b+float32(rowB[i]*w), c+float32(rowC[i]*w), d+float32(rowD[i]*w)
	}
	margins[0], margins[stride], margins[2*stride], margins[3*stride] = a, b, c, d
}

var errNoLeaves = badConfig("a linear model has no leaves")

func (*linear) Leaves([]int32, []float32, int, int) error { return errNoLeaves }

func (*linear) Close() error { return nil }
