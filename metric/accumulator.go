package metric

import (
	"context"
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/refusal"
)

// Accumulator scores rows that arrive in batches, for several metrics in one pass. How the rows are cut into
// batches never changes a bit of a result. It is not safe for concurrent use: give each goroutine its own,
// and Merge them.
type Accumulator[F Float] struct {
	metrics []*Metric
	tallies []tally[F]
	places  []place // one for each metric

	rows    int64 // merged ones included
	nextRow int64 // the position of the next row added
	layout  layout

	// Kept here so that adding a batch allocates nothing.
	host hostBatch[F]
	in   input[F]
}

// place is where a metric's state is: in which tally, and as which of its metrics.
type place struct{ tally, index int }

// layout is the part of the shape that all batches share. It is zero until there are rows.
type layout struct{ targets, perRow int }

// NewAccumulator returns an empty accumulator for the metrics.
func NewAccumulator[F Float](backend Backend, metrics ...*Metric) *Accumulator[F] {
	a := &Accumulator[F]{metrics: slices.Clone(metrics), host: hostBatch[F]{backend: backend}}
	var sharing [][]*Metric
	for _, m := range metrics {
		at := slices.IndexFunc(sharing, func(others []*Metric) bool { return sharesTally(others[0], m) })
		if at < 0 {
			at, sharing = len(sharing), append(sharing, nil)
		}
		a.places = append(a.places, place{at, len(sharing[at])})
		sharing[at] = append(sharing[at], m)
	}
	for _, group := range sharing {
		a.tallies = append(a.tallies, newTally[F](group, &a.host.backend))
	}
	return a
}

// Metrics returns the metrics, in the order of the results.
func (a *Accumulator[F]) Metrics() []*Metric { return slices.Clone(a.metrics) }

// Rows returns the number of rows added or merged, whatever their weights.
func (a *Accumulator[F]) Rows() int64 { return a.rows }

// StartAt gives the position, in the whole data set, of the next row to be added. Errors then name rows by that
// count, and metrics whose ties go by row order get the same result however shards are merged.
func (a *Accumulator[F]) StartAt(row int64) { a.nextRow = row }

// Add adds a batch, which may be empty. After an error the accumulator is as it was before.
func (a *Accumulator[F]) Add(data Data[F]) error {
	return a.addData(context.Background(), &data, false)
}

// AddContext is Add that gives up when the context ends.
func (a *Accumulator[F]) AddContext(ctx context.Context, data Data[F]) error {
	return a.addData(ctx, &data, false)
}

// AddBatch is AddContext for rows that are not in host memory.
func (a *Accumulator[F]) AddBatch(ctx context.Context, batch Batch[F]) error {
	a.in = input[F]{Batch: batch, shape: batch.Shape()}
	return a.add(ctx)
}

func (a *Accumulator[F]) addData(ctx context.Context, data *Data[F], borrowed bool) (err error) {
	if a.host.shape, err = data.Shape(); err != nil {
		return err
	}
	a.host.data = *data
	a.in = input[F]{Batch: &a.host, shape: a.host.shape, host: &a.host.data, borrowed: borrowed}
	err = a.add(ctx)
	a.host.data = Data[F]{}
	return err
}

func (a *Accumulator[F]) add(ctx context.Context) error {
	shape := a.in.shape
	if err := ctx.Err(); err != nil || shape.Rows == 0 {
		return err
	}
	if err := a.checkFit(shape); err != nil {
		return err
	}
	if err := a.checkLayout(layout{shape.Targets, shape.PerRow}); err != nil {
		return err
	}
	a.in.backend, a.in.firstRow = a.host.backend, a.nextRow
	for _, t := range a.tallies {
		if err := t.Stage(ctx, &a.in); err != nil {
			return err
		}
	}
	for _, t := range a.tallies {
		t.Commit()
	}
	a.layout = layout{shape.Targets, shape.PerRow}
	a.rows += int64(shape.Rows)
	a.nextRow += int64(shape.Rows)
	return nil
}

func (a *Accumulator[F]) checkFit(shape Shape) error {
	for _, m := range a.metrics {
		if problem := m.def.fits(m, shape); problem != "" {
			return refusal.New(ErrInput, "%s %s", m.Name(), problem)
		}
	}
	return nil
}

func (a *Accumulator[F]) checkLayout(l layout) error {
	if a.rows == 0 || l == a.layout {
		return nil
	}
	return refusal.New(ErrInput, "these rows have %d labels and %d predictions each, but the earlier ones had %d and %d",
		l.targets, l.perRow, a.layout.targets, a.layout.perRow)
}

// Result returns the value of the i-th metric over the rows so far. More rows may be added afterwards.
func (a *Accumulator[F]) Result(i int) (float64, error) { return a.result(context.Background(), i) }

// Results returns the value of every metric, or the first error.
func (a *Accumulator[F]) Results() ([]float64, error) { return a.ResultsContext(context.Background()) }

// ResultsContext is Results that gives up when the context ends. Metrics that sort do so when they are read.
func (a *Accumulator[F]) ResultsContext(ctx context.Context) ([]float64, error) {
	results := make([]float64, len(a.metrics))
	for i := range results {
		var err error
		if results[i], err = a.result(ctx, i); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (a *Accumulator[F]) result(ctx context.Context, i int) (float64, error) {
	if i < 0 || i >= len(a.metrics) {
		return 0, refusal.New(ErrConfig, "there is no metric %d among %d", i, len(a.metrics))
	}
	if a.rows == 0 {
		return 0, refusal.New(ErrUndefined, "%s: there are no rows to score", a.metrics[i].Name())
	}
	value, err := a.tallies[a.places[i].tally].Result(ctx, a.places[i].index)
	switch {
	case err != nil:
		return 0, err
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 0, refusal.New(ErrUndefined, "%s: the result is beyond the range of float64; rescale the data", a.metrics[i].Name())
	}
	return value + 0, nil // never −0
}

// Merge adds the rows of another accumulator of the same metrics, which stays as it is. Totals merge exactly,
// so the order and grouping of merges never change a bit of a result.
func (a *Accumulator[F]) Merge(other *Accumulator[F]) error {
	if err := a.checkSameMetrics(other); err != nil {
		return err
	}
	if other == a {
		return refusal.New(ErrConfig, "an accumulator cannot be merged into itself")
	}
	if other.rows == 0 {
		return nil
	}
	if err := a.checkLayout(other.layout); err != nil {
		return err
	}
	if ranked := a.rankedTally(); ranked != nil {
		if err := ranked.checkMerge(other.rankedTally()); err != nil {
			return err
		}
	}
	for i, t := range a.tallies {
		t.Merge(other.tallies[i])
	}
	a.layout, a.rows, a.nextRow = other.layout, a.rows+other.rows, max(a.nextRow, other.nextRow)
	return nil
}

func (a *Accumulator[F]) checkSameMetrics(other *Accumulator[F]) error {
	if !slices.EqualFunc(a.metrics, other.metrics, equal[F]) || !slices.Equal(a.places, other.places) {
		return refusal.New(ErrConfig, "accumulators of %v and %v differ in their metrics or parameters", a.metrics, other.metrics)
	}
	return nil
}

// Reset forgets all rows and keeps the memory.
func (a *Accumulator[F]) Reset() {
	for _, t := range a.tallies {
		t.Reset()
	}
	a.rows, a.nextRow, a.layout = 0, 0, layout{}
}
