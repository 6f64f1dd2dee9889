package metric

import (
	"cmp"
	"context"
	"math"

	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/metric/formula"
)

// confusionTally is the state of accuracy, precision, recall and f1 at one threshold. It counts on the host.
type confusionTally[F Float] struct {
	metrics     []*Metric
	layout      layout
	now, staged []counter
}

// The counters are the rows of several labels that are wrong and right, then four for each class or column of
// labels.
const (
	wrongRows, rightRows, rowCounters = 0, 1, 2

	trueNegative, falsePositive, falseNegative, truePositive, outcomes = 0, 1, 2, 3, 4
)

// resize keeps the counters if the layout is the same. Otherwise no rows have been added yet.
func (t *confusionTally[F]) resize(l layout) {
	if l != t.layout {
		t.layout, t.now, t.staged = l, make([]counter, rowCounters+outcomes*l.perRow), nil
	}
}

func (t *confusionTally[F]) Stage(ctx context.Context, in *input[F]) error {
	t.resize(layout{in.shape.Targets, in.shape.PerRow})
	if t.staged == nil {
		t.staged = make([]counter, len(t.now))
	}
	clearCounters(t.staged)
	return in.eachPiece(ctx, t.countPiece)
}

func (t *confusionTally[F]) countPiece(piece Data[F], firstRow int64) error {
	targets, perRow := t.layout.targets, t.layout.perRow
	if perRow == 1 && len(piece.Weights) == 0 && t.countUnweighted(piece.Predictions, piece.Labels) {
		return nil
	}
	for row := range len(piece.Labels) / targets {
		weight := 1.0
		if len(piece.Weights) > 0 {
			if weight = float64(piece.Weights[row]); weight == 0 {
				continue
			}
		}
		predictions, labels := piece.Predictions[row*perRow:][:perRow], piece.Labels[row*targets:][:targets]
		counted := false
		switch {
		case !(weight > 0 && weight <= math.MaxFloat64):
		case perRow == targets:
			counted = t.countLabels(predictions, labels, weight)
		default:
			counted = t.countClass(predictions, labels[0], weight)
		}
		if !counted {
			return rowError[F](t.metrics[0], firstRow+int64(row), explainUncounted(predictions, labels, weight))
		}
	}
	return nil
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// countUnweighted is the commonest case, without branches. It counts nothing if any row is bad.
func (t *confusionTally[F]) countUnweighted(predictions, labels []F) bool {
	threshold := F(t.metrics[0].argument)
	var actual, predicted, both, good int
	for row, p := range predictions[:len(labels)] {
		y := labels[row]
		positive, above := bit(y == 1), bit(p > threshold)
		actual, predicted, both = actual+positive, predicted+above, both+positive&above
		good += (positive | bit(y == 0)) & (above | bit(p <= threshold))
	}
	if good != len(labels) {
		return false
	}
	for outcome, rows := range [outcomes]int{good - actual - predicted + both, predicted - both, actual - both, both} {
		t.staged[rowCounters+outcome].ones += int64(rows)
	}
	return true
}

// countLabels counts a row of binary labels. As in scikit-learn, the row is right only if all of them are.
func (t *confusionTally[F]) countLabels(predictions, labels []F, weight float64) bool {
	threshold, right := F(t.metrics[0].argument), 1
	for column, p := range predictions {
		actual, predicted := bit(labels[column] == 1), bit(p > threshold)
		if labels[column] != F(actual) || math.IsNaN(float64(p)) {
			return false
		}
		t.staged[rowCounters+outcomes*column+2*actual+predicted].add(weight)
		right &= bit(actual == predicted)
	}
	if len(labels) > 1 {
		t.staged[right].add(weight)
	}
	return true
}

func (t *confusionTally[F]) countClass(scores []F, label F, weight float64) bool {
	first, classes := formula.FirstLargest(scores)
	if !(label >= 0 && label < classes && label == F(int(label))) {
		return false
	}
	actual, predicted := t.staged[rowCounters+outcomes*int(label):], t.staged[rowCounters+outcomes*int(first):]
	if first == label {
		actual[truePositive].add(weight)
	} else {
		actual[falseNegative].add(weight)
		predicted[falsePositive].add(weight)
	}
	return true
}

func explainUncounted[F Float](predictions, labels []F, weight float64) fault {
	problem := checkWeight(weight, false)
	scores := make([]float64, len(predictions))
	for i, p := range predictions {
		scores[i] = float64(p)
	}
	if problem.cause == "" && len(predictions) != len(labels) {
		return classScores(anyScore)(&element{predictions: scores, label: float64(labels[0])})
	}
	for i := 0; problem.cause == ""; i++ {
		column := columnAmong(i, len(labels))
		problem = pairOf(anyScore, zeroOrOne)(&element{scores[i:], float64(labels[i]), 0, 0, column, column})
	}
	return problem
}

func (t *confusionTally[F]) Commit() { addCounters(t.now, t.staged) }

func (t *confusionTally[F]) Merge(other tally[F]) {
	from := other.(*confusionTally[F])
	t.resize(from.layout)
	addCounters(t.now, from.now)
}

// rowWeights returns the weight of the rows that are wrong and right.
func (t *confusionTally[F]) rowWeights() (wrong, right float64) {
	cells := t.now[rowCounters:]
	switch {
	case t.layout.targets > 1:
		return t.now[wrongRows].float64(), t.now[rightRows].float64()
	case t.layout.perRow == 1:
		wrong, right = cells[falsePositive].float64(), cells[trueNegative].float64()
	}
	for ; len(cells) > 0; cells = cells[outcomes:] {
		wrong, right = wrong+cells[falseNegative].float64(), right+cells[truePositive].float64()
	}
	return wrong, right
}

func (t *confusionTally[F]) Result(_ context.Context, i int) (float64, error) {
	m := t.metrics[i]
	wrong, right := t.rowWeights()
	switch {
	case wrong+right == 0:
		return 0, errNoWeight(m)
	case wrong+right > math.MaxFloat64/2:
		return math.Inf(1), nil
	case m.def.Name == "accuracy":
		return right / (wrong + right), nil
	}
	var scores, classes float64
	for class := range t.layout.perRow {
		counters := t.now[rowCounters+outcomes*class:]
		hits, extra, missed := counters[truePositive].float64(), counters[falsePositive].float64(), counters[falseNegative].float64()
		// scikit-learn leaves out classes that are neither present nor predicted, and scores 0/0 as 0.
		if hits+extra+missed > 0 || t.layout.perRow == t.layout.targets {
			classes++
		}
		if hits == 0 {
			continue
		}
		switch m.def.Name {
		case "precision":
			scores += hits / (hits + extra)
		case "recall":
			scores += hits / (hits + missed)
		default:
			scores += hits / (hits + float64((extra+missed)/2))
		}
	}
	return scores / classes, nil
}

func (t *confusionTally[F]) Reset() { clearCounters(t.now) }

func (t *confusionTally[F]) Encode(w *stateWriter) {
	var zero exact.Sum
	for i := range t.now {
		w.count(t.now[i].ones)
		w.total(cmp.Or(t.now[i].others, &zero))
	}
}

func (t *confusionTally[F]) Decode(r *stateReader, l layout) {
	if !r.holds(l.perRow, outcomes*(1+storedTotalBytes)) {
		return
	}
	t.resize(l)
	for i := range t.now {
		t.now[i].ones = r.count(maxCount)
		var others exact.Sum
		if r.total(&others); !others.Untouched() {
			*t.now[i].total() = others
		}
	}
}
