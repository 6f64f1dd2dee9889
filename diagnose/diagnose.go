// Package diagnose computes the numbers behind the usual pictures of a model's quality: calibration,
// confusion matrices, predicted against actual, and residuals.
//
// Every function takes the [metric.Data] that a metric would, without groups or survival bounds.
// A row counts with its weight, once for each of its targets; a row of weight 0 is neither counted
// nor checked. Bad input gives an error that matches [metric.ErrInput].
package diagnose

import (
	"fmt"
	"math"

	"github.com/xgeval/xgeval/metric"
)

// MaxBins is the most bins along one axis, and the most classes, that a result may have.
const MaxBins = 4096

// A sample is data whose sizes fit together and whose counted rows are finite.
type sample[F metric.Float] struct {
	metric.Data[F]
	name  string // of the diagnostic, for messages
	rows  int
	width int // predictions per row
}

func newSample[F metric.Float](name string, d metric.Data[F]) (*sample[F], error) {
	s := &sample[F]{Data: d, name: name}
	shape, err := d.Shape()
	switch {
	case shape.Groups || shape.Queries || shape.Bounds:
		return nil, s.misfit("query groups and survival bounds do not apply; leave them out")
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case shape.Rows == 0:
		return nil, refuse(metric.ErrUndefined, name, "there are no rows")
	}
	s.rows, s.width, s.Targets = shape.Rows, shape.PerRow, shape.Targets
	return s, s.checkWeights()
}

func (s *sample[F]) checkWeights() error {
	total := 0.0
	for row, w := range s.Weights {
		if total += float64(w); !(w >= 0 && total <= math.MaxFloat64) {
			return s.badValue(metric.FieldWeight, row, 1, w, "is negative, or makes the sum of the weights not finite")
		}
	}
	if len(s.Weights) > 0 && total == 0 {
		return refuse(metric.ErrUndefined, s.name, "every weight is 0")
	}
	return nil
}

func (s *sample[F]) weight(row int) float64 {
	if len(s.Weights) == 0 {
		return 1
	}
	return float64(s.Weights[row])
}

// A domain says which values are allowed, and what to tell the user about others.
type domain struct {
	low, high float64
	cause     string
}

func (d domain) has(v float64) bool { return v >= d.low && v <= d.high }

var (
	anyScore    = domain{math.Inf(-1), math.Inf(1), "is not a number"}
	anyFinite   = domain{-math.MaxFloat64 / 4, math.MaxFloat64 / 4, "is not a number, or too large to plot"}
	probability = domain{0, 1, "is outside [0, 1]; if it is a margin, transform it first"}
	binaryLabel = domain{0, 1, "is outside [0, 1], where binary labels lie"}
)

// eachPair visits every counted prediction with its label.
func (s *sample[F]) eachPair(predictions, labels domain, visit func(p, y, w float64)) error {
	if s.width != s.Targets {
		return s.misfit("%d predictions for %d labels; one for each is needed", len(s.Predictions), len(s.Labels))
	}
	for row := range s.rows {
		w := s.weight(row)
		for i := row * s.width; w != 0 && i < (row+1)*s.width; i++ {
			p, y := s.Predictions[i], s.Labels[i]
			if !predictions.has(float64(p)) {
				return s.badValue(metric.FieldPrediction, i, s.width, p, predictions.cause)
			}
			if !labels.has(float64(y)) {
				return s.badValue(metric.FieldLabel, i, s.width, y, labels.cause)
			}
			visit(float64(p), float64(y), w)
		}
	}
	return nil
}

// eachChoice visits every counted row of class scores with its first highest score and its label.
func (s *sample[F]) eachChoice(scores domain, visit func(chosen, label int, score, w float64)) error {
	if s.Targets != 1 || s.width < 2 {
		return s.misfit("%d predictions and %d labels for %d rows; a row needs a score for each class and one label",
			len(s.Predictions), len(s.Labels), s.rows)
	}
	for row, y := range s.Labels {
		w := s.weight(row)
		if w == 0 {
			continue
		}
		if y < 0 || y >= F(s.width) || F(int(y)) != y {
			return s.badValue(metric.FieldLabel, row, 1, y, fmt.Sprintf("is not a class, which is a whole number from 0 to %d", s.width-1))
		}
		chosen, p := 0, s.Predictions[row*s.width:][:s.width]
		for class, score := range p {
			if !scores.has(float64(score)) {
				return s.badValue(metric.FieldPrediction, row*s.width+class, s.width, score, scores.cause)
			}
			if score > p[chosen] {
				chosen = class
			}
		}
		visit(chosen, int(y), float64(p[chosen]), w)
	}
	return nil
}
