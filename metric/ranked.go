package metric

import (
	"context"
	"slices"

	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/internal/simd"
)

// rankedTally is the state of all metrics that sort. It keeps the rows, except that groups given by their
// sizes are complete, so it scores those at once and keeps sums.
type rankedTally[F Float] struct {
	metrics []*Metric
	backend *Backend

	layout   layout
	grouped  bool // whether the rows so far have groups or query ids
	rows     rowStore[F]
	queries  queryTable[F]
	complete bool       // whether any groups came by their sizes
	sums     []querySum // of those groups, for each metric

	staged struct {
		part[F]
		layout         layout
		grouped, kept  bool
		borrowed, sums bool
	}
	checker rankedChecker[F]
	scorer  queryScorer[F]
	sorter  columnSorter[F]

	// All metrics are worked out together, when the first is read.
	outcomes []outcome
	current  bool
}

// keeper is a Batch that can stay on its device until the areas are read. Keep checks the rows and returns
// a batch that never changes, or false if the host must look at them.
type keeper[F Float] interface {
	Keep() (kept Batch[F], ok bool, err error)
}

func newRankedTally[F Float](metrics []*Metric, backend *Backend) *rankedTally[F] {
	return &rankedTally[F]{
		metrics: metrics, backend: backend, sums: make([]querySum, len(metrics)), outcomes: make([]outcome, len(metrics)),
	}
}

// machine is what the back end lends to work on the host.
type machine struct {
	isa  simd.ISA
	pool scoresort.Pool
}

func machineOf(backend Backend) machine {
	m := machine{isa: simd.Best()}
	m.pool, _ = backend.(scoresort.Pool)
	if cpu, ok := backend.(interface{ ISA() string }); ok {
		for _, isa := range simd.Available() {
			if isa.String() == cpu.ISA() {
				m.isa = isa
			}
		}
	}
	return m
}

// any reports whether a metric of the tally passes a test.
func (t *rankedTally[F]) any(test func(rankedKind) bool) bool {
	return slices.ContainsFunc(t.metrics, func(m *Metric) bool { return test(m.def.ranked) })
}

func (t *rankedTally[F]) anyByQuery(grouped bool) bool {
	return t.any(func(k rankedKind) bool { return k.byQuery(grouped) })
}

func (t *rankedTally[F]) checkGrouping(grouped bool) error {
	if t.layout == (layout{}) || grouped == t.grouped || !t.anyByQuery(true) {
		return nil
	}
	return refusal.New(ErrInput, "some rows have groups or query ids and others have none; give them for all rows or for none")
}

func (t *rankedTally[F]) Stage(ctx context.Context, in *input[F]) (err error) {
	t.queries.forgetStaged()
	s := &t.staged
	s.part, s.sums, s.kept, s.borrowed = part[F]{position: in.firstRow, rows: in.shape.Rows}, false, true, in.borrowed
	s.layout, s.grouped = layout{in.shape.Targets, in.shape.PerRow}, in.shape.Groups || in.shape.Queries
	if err := t.checkGrouping(s.grouped); err != nil {
		return err
	}
	if stays, err := t.stageOnDevice(in); stays || err != nil {
		return err
	}
	if in.host != nil {
		s.data = *in.host
	} else if s.data, err = in.Fetch(0, in.shape.Rows); err != nil {
		return err
	}
	return t.stageOnHost(ctx)
}

func (t *rankedTally[F]) stageOnDevice(in *input[F]) (stays bool, err error) {
	batch, ok := in.Batch.(keeper[F])
	if !ok || t.staged.grouped || t.any(func(k rankedKind) bool { return !k.isArea() }) {
		return false, nil
	}
	kept, stays, err := batch.Keep()
	if stays {
		t.staged.resident = kept
	}
	return stays, err
}

func (t *rankedTally[F]) stageOnHost(ctx context.Context) error {
	s, host := &t.staged, machineOf(*t.backend)
	if err := t.checker.check(ctx, host.isa, t.metrics, &s.part, s.layout, s.grouped); err != nil {
		return err
	}
	if !t.anyByQuery(s.grouped) {
		s.data.Groups, s.data.Queries = nil, nil
		return nil
	}
	if len(s.data.Groups) == 0 {
		return t.queries.Stage(ctx, t.metrics[0], &s.part)
	}
	t.scorer.score(ctx, host, t.metrics, true, &s.data, s.traits)
	s.sums, s.kept, s.data.Groups = true, t.any(func(k rankedKind) bool { return !k.byQuery(true) }), nil
	return ctx.Err()
}

func (t *rankedTally[F]) Commit() {
	s := &t.staged
	if s.sums {
		addQuerySums(t.sums, t.scorer.sums())
		t.complete = true
	}
	if s.kept {
		t.rows.add(&s.part, s.borrowed)
	}
	t.queries.Commit()
	t.layout, t.grouped, s.part = s.layout, s.grouped, part[F]{}
	t.changed()
}

func (t *rankedTally[F]) changed() {
	t.current = false
	t.sorter.forget()
}

func (t *rankedTally[F]) checkpoint() (undo func()) {
	undoRows, queries, sums, complete := t.rows.checkpoint(), t.queries.committed, slices.Clone(t.sums), t.complete
	return func() {
		undoRows()
		t.queries.committed, t.complete = queries, complete
		t.queries.forgetStaged()
		copy(t.sums, sums)
		t.changed()
	}
}

// checkMerge returns why another tally's rows contradict this one's.
func (t *rankedTally[F]) checkMerge(from *rankedTally[F]) error {
	if err := t.checkGrouping(from.grouped); err != nil {
		return err
	}
	t.queries.forgetStaged()
	return t.queries.checkMerge(&from.queries)
}

func (t *rankedTally[F]) Merge(other tally[F]) {
	from := other.(*rankedTally[F])
	addQuerySums(t.sums, from.sums)
	t.rows.Merge(&from.rows)
	t.queries.Merge(&from.queries)
	t.layout, t.grouped, t.complete = from.layout, from.grouped, t.complete || from.complete
	t.changed()
}

func (t *rankedTally[F]) Reset() {
	clearQuerySums(t.sums)
	t.rows.Reset()
	t.queries.Reset()
	t.layout, t.complete, t.staged.part = layout{}, false, part[F]{}
	t.changed()
}

// fetch brings the rows that stayed on a device to the host.
func (t *rankedTally[F]) fetch(ctx context.Context) error {
	for i := range t.rows.parts {
		if t.rows.parts[i].resident == nil {
			continue
		}
		p := t.rows.parts[i]
		var err error
		if p.data, err = p.resident.Fetch(0, p.rows); err != nil {
			return err
		}
		if err := t.checker.check(ctx, machineOf(*t.backend).isa, t.metrics, &p, t.layout, false); err != nil {
			return err
		}
		t.rows.replace(i, &p)
	}
	return nil
}
