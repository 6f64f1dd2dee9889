package metric

import (
	"context"
	"fmt"

	"github.com/xgeval/xgeval/internal/curve"
	"github.com/xgeval/xgeval/internal/refusal"
)

// areaBackend is a Backend that sorts and walks the rows itself, with the arithmetic of package curve. It
// returns the sums of each column of predictions, or false to leave the work to the host.
type areaBackend interface {
	Areas32(host []Data[float32], kept []Batch[float32], want curve.Want) ([]curve.Sums, bool, error)
	Areas64(host []Data[float64], kept []Batch[float64], want curve.Want) ([]curve.Sums, bool, error)
}

// columnSorter remembers the last sort, so that metrics and curves share it.
type columnSorter[F Float] struct {
	table  curve.Table[F]
	engine *curve.Engine[F]
	sums   []curve.Sums
	view   curve.View
	column int
	valid  bool
}

func (s *columnSorter[F]) forget() {
	s.valid = false
	s.table.Reset(1, 1)
}

// sorted returns an engine that holds the rows, which must be on the host, in the order of one column.
func (t *rankedTally[F]) sorted(ctx context.Context, view curve.View, column int) *curve.Engine[F] {
	s := &t.sorter
	if s.engine == nil {
		s.engine = new(curve.Engine[F])
	}
	if s.valid && s.view == view && s.column == column {
		return s.engine
	}
	s.table.Reset(t.layout.perRow, t.layout.targets)
	for i := range t.rows.parts {
		d := &t.rows.parts[i].data
		s.table.Append(d.Predictions, d.Labels, d.Weights)
	}
	host := machineOf(*t.backend)
	s.table.Heaviest, s.engine.ISA, s.engine.Pool = t.rows.traits.heaviest, host.isa, host.pool
	s.engine.Sort(ctx, &s.table, view, column)
	s.view, s.column, s.valid = view, column, ctx.Err() == nil
	return s.engine
}

func (t *rankedTally[F]) oneVsRest() bool { return t.layout.perRow != t.layout.targets }

func (t *rankedTally[F]) areaView() curve.View {
	switch {
	case t.oneVsRest():
		return curve.OneVsRest
	case t.rows.traits.binary():
		return curve.Hard
	}
	return curve.Soft
}

// overAllRows reports whether a metric is an area under one curve for each column.
func (t *rankedTally[F]) overAllRows(k rankedKind) bool { return k.isArea() && !k.byQuery(t.grouped) }

func (t *rankedTally[F]) evaluateAreas(ctx context.Context) error {
	if !t.any(t.overAllRows) {
		return nil
	}
	sums, err := t.areaSums(ctx, curve.Want{
		PR: t.any(func(k rankedKind) bool { return k == prArea && t.overAllRows(k) }),
		AP: t.any(func(k rankedKind) bool { return k == averagePrecision }),
	})
	if err != nil {
		return err
	}
	for i, m := range t.metrics {
		if t.overAllRows(m.def.ranked) {
			t.outcomes[i].value, t.outcomes[i].err = meanArea(m, sums, t.oneVsRest())
		}
	}
	return nil
}

func (t *rankedTally[F]) areaSums(ctx context.Context, want curve.Want) ([]curve.Sums, error) {
	if sums, ok, err := t.areaSumsInBackend(want); ok || err != nil {
		return sums, err
	}
	if err := t.fetch(ctx); err != nil {
		return nil, err
	}
	s := &t.sorter
	s.sums = s.sums[:0]
	for column := 0; column < t.layout.perRow && ctx.Err() == nil; column++ {
		s.sums = append(s.sums, t.sorted(ctx, t.areaView(), column).Sums(ctx, want))
	}
	return s.sums, ctx.Err()
}

func (t *rankedTally[F]) areaSumsInBackend(want curve.Want) ([]curve.Sums, bool, error) {
	backend, ok := (*t.backend).(areaBackend)
	if !ok {
		return nil, false, nil
	}
	host, kept := t.rows.batches()
	if narrow, ok := any(host).([]Data[float32]); ok {
		return backend.Areas32(narrow, any(kept).([]Batch[float32]), want)
	}
	return backend.Areas64(any(host).([]Data[float64]), any(kept).([]Batch[float64]), want)
}

// meanArea averages a metric's area over the columns.
func meanArea(m *Metric, columns []curve.Sums, oneVsRest bool) (float64, error) {
	var total, shares float64
	for column, sums := range columns {
		if sums.Positive == 0 || (sums.Negative == 0 && m.def.ranked != averagePrecision) {
			return 0, errClassAbsent(m, sums.Positive, sums.Negative, columnAmong(column, len(columns)), oneVsRest)
		}
		area, pr, ap := sums.Areas()
		share := 1.0
		switch m.def.ranked {
		case prArea:
			area = pr
		case averagePrecision:
			area = ap
		case rocArea:
			if oneVsRest {
				share = sums.Positive / (sums.Positive + sums.Negative)
			}
		}
		total, shares = total+float64(share*area), shares+share
	}
	return total / shares, nil
}

// errClassAbsent explains a column, or −1 for the only one, in which a class has no weight.
func errClassAbsent(m *Metric, positive, negative float64, column int, oneVsRest bool) error {
	class := bit(positive == 0)
	switch {
	case positive+negative == 0:
		return errNoWeight(m)
	case oneVsRest && positive == 0:
		return refusal.New(ErrUndefined, "%s: no row of weight above 0 is of class %d, and every class needs one", m.Name(), column)
	case oneVsRest:
		return refusal.New(ErrUndefined, "%s: every row of weight above 0 is of class %d, and every class needs one", m.Name(), column)
	}
	where := ""
	if column >= 0 {
		where = fmt.Sprintf(" in column %d", column)
	}
	return refusal.New(ErrUndefined, "%s: no row of weight above 0 has label %d%s, and the curve needs both classes", m.Name(), class, where)
}
