package metric

import (
	"context"
	"errors"

	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/metric/formula"
)

// varianceTally is the state of r2. Summing y and y² would cancel when the labels' mean dwarfs their spread, so
// each target sums its distances from a pivot, its first label. Shards have different pivots, and are merged as
// exact moments about 0.
type varianceTally[F Float] struct {
	metric  *Metric
	targets []varianceTarget[F]
}

// maxVarianceTargets bounds memory: each target takes about 8 KB.
const maxVarianceTargets = 4096

type varianceTarget[F Float] struct {
	stream[F] // the terms below, for the rows added here
	merged    moments
}

const (
	residualTerm = iota
	deviationTerm
	squaredDeviationTerm
)

// moments are weighted sums of 1, y, y² and (y − p)².
type moments struct{ weight, first, second, residual exact.Sum }

// shift turns the moments of y into those of y + by.
func (m *moments) shift(by float64) {
	m.second.AddMultiple(by, &m.first)
	m.first.AddMultiple(by, &m.weight)
	m.second.AddMultiple(by, &m.first)
}

func (m *moments) sums() [4]*exact.Sum {
	return [4]*exact.Sum{&m.weight, &m.first, &m.second, &m.residual}
}

func (m *moments) add(other *moments) {
	for i, sum := range other.sums() {
		m.sums()[i].AddSum(sum)
	}
}

func (t *varianceTarget[F]) pivot() float64 { return t.now.Terms[deviationTerm].Settings[0] }

func (t *varianceTarget[F]) setPivot(pivot float64) {
	for _, p := range []*progress{t.now, t.staged} {
		p.Terms[deviationTerm].Settings[0], p.Terms[squaredDeviationTerm].Settings[0] = pivot, pivot
	}
}

// whole returns the moments about 0 of all rows, added and merged.
func (t *varianceTarget[F]) whole() (m moments) {
	m.weight.Add(t.now.weight())
	t.now.Sums[residualTerm].AddTo(&m.residual)
	t.now.Sums[deviationTerm].AddTo(&m.first)
	t.now.Sums[squaredDeviationTerm].AddTo(&m.second)
	m.shift(t.pivot())
	m.add(&t.merged)
	return m
}

var varianceDomain = &mean{domain: pairOf(finite, finite), nonNegative: true}

// resize keeps the targets if there are as many as wanted. Otherwise no rows have been added yet.
func (t *varianceTally[F]) resize(targets int) {
	if len(t.targets) == targets {
		return
	}
	t.targets = make([]varianceTarget[F], targets)
	for i := range t.targets {
		t.targets[i].addTerms(t.metric, varianceDomain,
			Term{Loss: formula.LossSquaredError}, Term{Loss: formula.LossDeviation}, Term{Loss: formula.LossSquaredDeviation})
	}
}

func (t *varianceTally[F]) Stage(ctx context.Context, in *input[F]) error {
	t.resize(in.shape.Targets)
	if !t.targets[0].now.anyWeight {
		labels, _, err := in.firstWeighted(ctx)
		if err != nil {
			return err
		}
		for i, label := range labels {
			if t.targets[i].setPivot(0); finite(float64(label)) == "" {
				t.targets[i].setPivot(float64(label))
			}
		}
	}
	if len(t.targets) == 1 {
		return t.targets[0].Stage(ctx, in)
	}
	return t.stageTargets(ctx, in)
}

// stageTargets sends each target through its own stream, piece by piece.
func (t *varianceTally[F]) stageTargets(ctx context.Context, in *input[F]) error {
	drafts := &varianceTally[F]{metric: t.metric}
	drafts.resize(len(t.targets))
	for i := range t.targets {
		drafts.targets[i].setPivot(t.targets[i].pivot())
		drafts.targets[i].now.set(t.targets[i].now)
	}
	column := hostBatch[F]{backend: in.backend}
	err := in.eachPiece(ctx, func(piece Data[F], firstRow int64) error {
		var first *RowError
		for i := range drafts.targets {
			column.data = Data[F]{
				Predictions: appendColumn(column.data.Predictions[:0], piece.Predictions, i, piece.Targets),
				Labels:      appendColumn(column.data.Labels[:0], piece.Labels, i, piece.Targets), Weights: piece.Weights,
			}
			shape := Shape{Rows: len(column.data.Labels), Targets: 1, PerRow: 1, Labels: true, Weights: in.shape.Weights}
			err := drafts.targets[i].Stage(ctx, &input[F]{Batch: &column, shape: shape, firstRow: firstRow})
			switch bad, inRow := errors.AsType[*RowError](err); {
			case err == nil:
				drafts.targets[i].Commit()
			case !inRow:
				return err
			case first == nil || bad.Row < first.Row:
				if first = bad; bad.Field != FieldWeight {
					bad.Column = i
				}
			}
		}
		if first != nil {
			return first
		}
		return nil
	})
	for i := range t.targets {
		t.targets[i].staged.set(drafts.targets[i].now)
	}
	return err
}

func appendColumn[F Float](dst, matrix []F, column, columns int) []F {
	for i := column; i < len(matrix); i += columns {
		dst = append(dst, matrix[i])
	}
	return dst
}

func (t *varianceTally[F]) Commit() {
	for i := range t.targets {
		t.targets[i].Commit()
	}
}

func (t *varianceTally[F]) Merge(other tally[F]) {
	others := other.(*varianceTally[F]).targets
	t.resize(len(others))
	for i := range others {
		whole := others[i].whole()
		t.targets[i].merged.add(&whole)
	}
}

func (t *varianceTally[F]) Result(context.Context, int) (float64, error) {
	var scores float64
	for i := range t.targets {
		m := t.targets[i].whole()
		weight, residual := m.weight.Float64(), m.residual.Float64()
		if weight == 0 {
			return 0, errNoWeight(t.metric)
		}
		m.shift(-m.first.Float64() / weight)
		// The mean was rounded, so a trace of it is left.
		trace := m.first.Float64()
		spread := m.second.Float64() - float64(trace/weight*trace)
		// Like scikit-learn, score labels that never vary 1 if they are predicted perfectly, else 0.
		if spread != 0 {
			scores += 1 - residual/spread
		} else if residual == 0 {
			scores++
		}
	}
	return scores / float64(len(t.targets)), nil
}

func (t *varianceTally[F]) Reset() {
	for i := range t.targets {
		t.targets[i].Reset()
		t.targets[i].setPivot(0)
		for _, sum := range t.targets[i].merged.sums() {
			sum.Reset()
		}
	}
}

func (t *varianceTally[F]) Encode(w *stateWriter) {
	for i := range t.targets {
		w.float(t.targets[i].pivot())
		t.targets[i].Encode(w)
		for _, sum := range t.targets[i].merged.sums() {
			w.total(sum)
		}
	}
}

func (t *varianceTally[F]) Decode(r *stateReader, l layout) {
	if !r.holds(l.targets, 4*storedSumBytes) {
		return
	}
	t.resize(l.targets)
	for i := range t.targets {
		t.targets[i].setPivot(r.float())
		t.targets[i].Decode(r)
		for _, sum := range t.targets[i].merged.sums() {
			r.total(sum)
		}
	}
}
