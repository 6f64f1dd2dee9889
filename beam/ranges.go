package xgbeam

import (
	"cmp"
	"context"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/metric"
)

func init() {
	register.Combiner2[classTotals, run](&totalFn{})
	register.Function2x2(totalByColumn)
	register.Function3x0(stackRanges)
	register.Function3x3(summarizeRange)
	register.DoFn2x3[string, func(*summary) bool, string, Result, error](&combineRangesFn{})
	register.Iter1[rangeTotal]()
	register.Iter1[run]()
	register.Iter1[summary]()
	registerCoders(&classTotals{}, &rangeTotal{}, &summary{})
}

// scoreByRanges scores areas under curves as a sample sort would sort: a sample of the scores gives splitters, and
// each range between them is summed up by one worker, who is told the weight of all higher scores.
//
// A splitter is a range of its own. Its rows all tie, so their total weight says everything, and a combiner finds
// that without moving them. Any score frequent enough to burden a worker is frequent enough to be a splitter.
func scoreByRanges(s beam.Scope, p panel, rangeSize int, keyed beam.PCollection) beam.PCollection {
	s = s.Scope("Ranges")
	between, onSplitters := partition(s, p, rangeSize, keyed)
	totals := beam.CombinePerKey(s, &totalFn{}, beam.Flatten(s, between, onSplitters))
	offsets := beam.ParDo(s, stackRanges, beam.GroupByKey(s, beam.ParDo(s, totalByColumn, totals)))
	summaries := beam.ParDo(s, summarizeRange, beam.GroupByKey(s, beam.Flatten(s, between, offsets)))
	return beam.ParDo(s, &combineRangesFn{Panel: p}, beam.GroupByKey(s, summaries))
}

// classTotals is the weight of each class in a range. It is exact, so the order of merges cannot change it.
type classTotals struct {
	score float64 // any of the range's
	sums  *[2]exact.Sum
}

func (t *classTotals) code(c *codec) {
	if c.float(&t.score); c.reading {
		t.sums = new([2]exact.Sum)
	}
	for i := range t.sums {
		// A few floats spell out a sum, where its digits would take hundreds of bytes.
		var terms []float64
		for rest := t.sums[i]; !c.reading && !rest.Spoiled(); {
			term := rest.Float64()
			if term == 0 {
				break
			}
			terms = append(terms, term)
			rest.Add(-term)
		}
		codeFloats(c, &terms)
		for j := 0; c.reading && j < len(terms); j++ {
			t.sums[i].Add(terms[j])
		}
	}
}

func (t classTotals) add(other classTotals) {
	t.sums[0].AddSum(&other.sums[0])
	t.sums[1].AddSum(&other.sums[1])
}

func (t classTotals) rounded() metric.ClassWeights {
	return metric.ClassWeights{Positive: t.sums[0].Float64(), Negative: t.sums[1].Float64()}
}

type totalFn struct{}

func (totalFn) CreateAccumulator() classTotals { return classTotals{sums: new([2]exact.Sum)} }

func (totalFn) AddInput(t classTotals, r run) classTotals {
	for _, tie := range r.ties {
		t.score = tie.Score
		t.sums[0].Add(tie.Positive)
		t.sums[1].Add(tie.Negative)
	}
	return t
}

func (totalFn) MergeAccumulators(a, b classTotals) classTotals {
	a.add(b)
	a.score = cmp.Or(a.score, b.score)
	return a
}

type rangeTotal struct {
	scoreRange scoreRange
	totals     classTotals
}

func (t *rangeTotal) code(c *codec) {
	t.scoreRange.code(c)
	t.totals.code(c)
}

func totalByColumn(r scoreRange, totals classTotals) (column, rangeTotal) {
	return r.column, rangeTotal{r, totals}
}

// stackRanges tells each range of a column the weight above it, and hands a splitter its single tie.
func stackRanges(_ column, next func(*rangeTotal) bool, emit func(scoreRange, run)) {
	ranges := collect(next)
	slices.SortFunc(ranges, func(a, b rangeTotal) int { return cmp.Compare(a.scoreRange.index, b.scoreRange.index) })
	above := totalFn{}.CreateAccumulator()
	for _, r := range ranges {
		offset := run{above: above.rounded()}
		if r.scoreRange.isSplitter() {
			offset.ties = []metric.Tie{{Score: r.totals.score, ClassWeights: r.totals.rounded()}}
		}
		emit(r.scoreRange, offset)
		above.add(r.totals)
	}
}

type summary struct {
	column column
	sums   metric.RangeSummary
}

func (s *summary) code(c *codec) {
	s.column.code(c)
	r := &s.sums
	for _, v := range []*float64{
		&r.Highest, &r.Lowest, &r.Above.Positive, &r.Above.Negative, &r.Through.Positive, &r.Through.Negative,
		&r.Misordered, &r.Interpolated, &r.Stepwise,
	} {
		c.float(v)
	}
}

func summarizeRange(ctx context.Context, r scoreRange, next func(*run) bool) (string, summary, error) {
	var parts [][]metric.Tie
	var above metric.ClassWeights
	for part := new(run); next(part); {
		parts, above = append(parts, part.ties), cmp.Or(above, part.above)
	}
	ties := slices.Concat(parts...)
	rangeSizes.Update(ctx, int64(len(ties)))
	sums, err := metric.SummarizeRange(ctx, ties, above)
	return r.column.key, summary{r.column, sums}, err
}

// rangeSizes shows in a runner's console how evenly the scores were spread.
var rangeSizes = beam.NewDistribution("xgeval", "scores_in_range")

type combineRangesFn struct{ Panel panel }

func (f *combineRangesFn) Setup() error { return f.Panel.Setup() }

func (f *combineRangesFn) ProcessElement(key string, next func(*summary) bool) (string, Result, error) {
	var columns [][]metric.RangeSummary
	var oneVsRest bool
	for s := new(summary); next(s); {
		for len(columns) <= s.column.index {
			columns = append(columns, nil)
		}
		columns[s.column.index], oneVsRest = append(columns[s.column.index], s.sums), s.column.oneVsRest
	}
	result, err := f.Panel.result(func(i int) (float64, error) {
		return metric.CombineRanges(f.Panel.built[i], oneVsRest, columns...)
	})
	return key, result, err
}
