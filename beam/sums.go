package xgbeam

import (
	"context"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
)

func init() {
	register.Combiner3[sums, Rows, Result](&sumFn{})
	registerCoders(&Rows{}, &sums{})
}

// scoreBySums scores additive metrics and counts the rows.
func scoreBySums(s beam.Scope, p panel, keyed beam.PCollection) beam.PCollection {
	return beam.CombinePerKey(s.Scope("Sums"), &sumFn{Panel: p}, keyed)
}

// sums is an accumulator that keeps no rows. It travels as its saved state.
type sums struct{ accumulator accumulator }

func (s *sums) code(c *codec) {
	var state []byte
	if !c.reading {
		state, c.err = s.accumulator.MarshalBinary()
	}
	if c.blob(&state); c.reading {
		s.accumulator, c.err = restore(state)
	}
}

type sumFn struct {
	Panel panel
	// Queries says that each element is a whole query with one weight.
	Queries bool
}

func (f *sumFn) Setup() error { return f.Panel.Setup() }

func (f *sumFn) CreateAccumulator() sums { return sums{f.Panel.newAccumulator()} }

func (f *sumFn) AddInput(s sums, r Rows) (sums, error) {
	if f.Queries {
		return s, s.accumulator.addQuery(&r)
	}
	return s, s.accumulator.add(context.Background(), &r)
}

func (f *sumFn) MergeAccumulators(a, b sums) (sums, error) {
	return a, a.accumulator.merge(b.accumulator)
}

func (f *sumFn) ExtractOutput(s sums) (Result, error) {
	result, err := f.Panel.result(s.accumulator.Result)
	result.Rows = s.accumulator.Rows()
	return result, err
}
