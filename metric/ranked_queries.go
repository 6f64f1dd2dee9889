package metric

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/refusal"
)

// queryTable numbers the query ids in the order of their arrival. Rows without ids are all of query 0.
type queryTable[F Float] struct {
	numbers   map[int64]uint32
	ids       []int64
	weights   []F
	committed int // the queries after these belong to a staged batch
}

// eachRun visits the runs of consecutive rows of a part that have one id, until visit returns false.
func eachRun[F Float](p *part[F], visit func(id int64, from, to int) bool) {
	ids := p.data.Queries
	if len(ids) == 0 {
		visit(0, 0, p.rows)
		return
	}
	for from, to := 0, 0; from < len(ids); from = to {
		for to < len(ids) && ids[to] == ids[from] {
			to++
		}
		if !visit(ids[from], from, to) {
			return
		}
	}
}

// weightOf returns the weight of a query, which is the given one if the query is new.
func (q *queryTable[F]) weightOf(id int64, weight F) F {
	if number, known := q.numbers[id]; known {
		return q.weights[number]
	}
	if q.numbers == nil {
		q.numbers = map[int64]uint32{}
	}
	q.numbers[id], q.ids, q.weights = uint32(len(q.ids)), append(q.ids, id), append(q.weights, weight)
	return weight
}

// Stage enters the queries of a part, whose rows must agree with their query's weight.
func (q *queryTable[F]) Stage(ctx context.Context, m *Metric, p *part[F]) (err error) {
	eachRun(p, func(id int64, from, to int) bool {
		weights := []F{1}
		if len(p.data.Weights) > 0 {
			weights = p.data.Weights[from:to]
		}
		expected := q.weightOf(id, weights[0])
		for i, weight := range weights {
			if weight != expected {
				cause := fmt.Sprintf("differs from the %v of an earlier row of the same query; a query has one weight", expected)
				if len(p.data.Queries) == 0 {
					cause += ", and without groups or query ids all rows are one query"
				}
				err = rowError[F](m, p.position+int64(from+i), fault{FieldWeight, -1, float64(weight), cause})
				return false
			}
		}
		err = ctx.Err()
		return err == nil
	})
	return err
}

func (q *queryTable[F]) Commit() { q.committed = len(q.ids) }

func (q *queryTable[F]) forgetStaged() {
	for _, id := range q.ids[q.committed:] {
		delete(q.numbers, id)
	}
	q.ids, q.weights = q.ids[:q.committed], q.weights[:q.committed]
}

func (q *queryTable[F]) checkMerge(other *queryTable[F]) error {
	for i, id := range other.ids[:other.committed] {
		if number, known := q.numbers[id]; known && q.weights[number] != other.weights[i] {
			return refusal.New(ErrInput, "query %d has weight %v in one accumulator and %v in the other; a query has one weight",
				id, q.weights[number], other.weights[i])
		}
	}
	return nil
}

func (q *queryTable[F]) Merge(other *queryTable[F]) {
	for i, id := range other.ids[:other.committed] {
		q.weightOf(id, other.weights[i])
	}
	q.Commit()
}

func (q *queryTable[F]) Reset() {
	clear(q.numbers)
	q.ids, q.weights, q.committed = q.ids[:0], q.weights[:0], 0
}

// scoredLater reports whether a part's rows belong to queries that only a read knows to be complete.
func (t *rankedTally[F]) scoredLater(p *part[F]) bool {
	return len(p.data.Queries) > 0 || (!t.grouped && t.anyByQuery(false))
}

// gatherQueries returns the kept rows of queries as consecutive groups, each in row order.
func (t *rankedTally[F]) gatherQueries(ctx context.Context) *Data[F] {
	q, s := &t.queries, &t.scorer
	d := &s.gathered
	d.Groups, d.Weights, s.runs = append(d.Groups[:0], make([]int, q.committed)...), q.weights[:q.committed], s.runs[:0]
	each := func(visit func(p *part[F], id int64, from, to int)) {
		for i := range t.rows.parts {
			if p := &t.rows.parts[i]; t.scoredLater(p) {
				eachRun(p, func(id int64, from, to int) bool { visit(p, id, from, to); return ctx.Err() == nil })
			}
		}
	}
	var number uint32
	each(func(_ *part[F], id int64, from, to int) {
		// Where a query's rows are together, it is the next one, and the map is spared.
		if number++; int(number) >= len(q.ids) || q.ids[number] != id {
			number = q.numbers[id]
		}
		s.runs = append(s.runs, number)
		d.Groups[number] += to - from
	})
	rows, runs := 0, s.runs
	s.next = slices.Grow(s.next[:0], len(d.Groups))
	for _, size := range d.Groups {
		s.next, rows = append(s.next, rows), rows+size
	}
	d.Predictions, d.Labels = slices.Grow(d.Predictions[:0], rows)[:rows], slices.Grow(d.Labels[:0], rows)[:rows]
	if ctx.Err() != nil {
		return d
	}
	each(func(p *part[F], _ int64, from, to int) {
		next := &s.next[runs[0]]
		copy(d.Predictions[*next:], p.data.Predictions[from:to])
		copy(d.Labels[*next:], p.data.Labels[from:to])
		*next, runs = *next+to-from, runs[1:]
	})
	return d
}

// evaluateQueries fills the outcomes of the metrics that are means over queries.
func (t *rankedTally[F]) evaluateQueries(ctx context.Context) {
	if !t.anyByQuery(t.grouped) {
		return
	}
	t.scorer.score(ctx, machineOf(*t.backend), t.metrics, t.grouped, t.gatherQueries(ctx), t.rows.traits)
	sums := t.scorer.sums()
	addQuerySums(sums, t.sums)
	for i, m := range t.metrics {
		if m.def.ranked.byQuery(t.grouped) {
			t.outcomes[i].value, t.outcomes[i].err = sums[i].mean(m)
		}
	}
}

func (s *querySum) mean(m *Metric) (float64, error) {
	weight := s.weights.Float64()
	switch {
	case math.IsInf(weight, 0):
		return weight, nil
	case weight > 0:
		return min(1, s.scores.Float64()/weight), nil
	case s.skipped.Float64() > 0 && m.def.ranked == prArea:
		return 0, refusal.New(ErrUndefined, "%s: no query has both a positive and a negative row", m.Name())
	case s.skipped.Float64() > 0:
		return 0, refusal.New(ErrUndefined, "%s: no query has rows with different labels", m.Name())
	}
	return 0, errNoWeight(m)
}
