package xgbeam

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
)

func init() {
	register.DoFn4x1[context.Context, string, Rows, func(query, Rows), error](&splitQueriesFn{})
	register.Function3x1(joinQuery)
	register.Emitter2[query, Rows]()
	register.Emitter2[string, Rows]()
	register.Iter1[Rows]()
	registerCoders(&query{})
}

// scoreByQuery scores metrics that are means over queries.
func scoreByQuery(s beam.Scope, p panel, keyed beam.PCollection) beam.PCollection {
	s = s.Scope("Queries")
	parts := beam.ParDo(s, &splitQueriesFn{Panel: p}, keyed)
	whole := beam.ParDo(s, joinQuery, beam.GroupByKey(s, parts))
	return beam.CombinePerKey(s, &sumFn{Panel: p, Queries: true}, whole)
}

// query is one query of one key.
type query struct{ key, id string }

func (q *query) code(c *codec) {
	c.text(&q.key)
	c.text(&q.id)
}

// splitQueriesFn checks rows while their origin is known, and passes on only what ranks them.
type splitQueriesFn struct {
	Panel   panel
	checker accumulator
}

func (f *splitQueriesFn) Setup() error {
	err := f.Panel.Setup()
	if err == nil {
		f.checker = f.Panel.newAccumulator()
	}
	return err
}

func (f *splitQueriesFn) ProcessElement(ctx context.Context, key string, r Rows, emit func(query, Rows)) error {
	shape, err := r.shape()
	if err != nil || shape.Rows == 0 {
		return err
	}
	if len(r.Queries) == 0 {
		return r.locate(errors.New("the rows have no query ids, but Options.ByQuery is set"))
	}
	r.Features, r.BaseMargins = nil, nil
	r.Split(r.Queries, func(id string, part Rows) {
		f.checker.Reset()
		if err = cmp.Or(err, f.checker.add(ctx, &part)); err == nil {
			weight := part.Weights[:min(len(part.Weights), 1)]
			emit(query{key, id}, Rows{Predictions: part.Predictions, Labels: part.Labels, Weights: weight, Position: part.Position})
		}
	})
	return err
}

// joinQuery puts the parts of a query in row order.
func joinQuery(q query, next func(*Rows) bool, emit func(string, Rows)) error {
	parts := collect(next)
	slices.SortStableFunc(parts, func(a, b Rows) int { return cmp.Compare(a.Position, b.Position) })
	whole := parts[0]
	whole.Predictions, whole.Labels = slices.Clip(whole.Predictions), slices.Clip(whole.Labels)
	for _, part := range parts[1:] {
		if a, b := weightOf(whole), weightOf(part); a != b {
			return fmt.Errorf("query %q has rows of weight %v and of weight %v; a query has one weight", q.id, a, b)
		}
		whole.Predictions, whole.Labels = append(whole.Predictions, part.Predictions...), append(whole.Labels, part.Labels...)
	}
	emit(q.key, whole)
	return nil
}

func weightOf(part Rows) float64 {
	if len(part.Weights) == 0 {
		return 1
	}
	return part.Weights[0]
}

func collect[T any](next func(*T) bool) (all []T) {
	for item := new(T); next(item); {
		all = append(all, *item)
	}
	return all
}
