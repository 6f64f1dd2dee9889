package xgbeam

import (
	"cmp"
	"context"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
)

// samplesPerRange keeps the largest of thousands of ranges under twice the mean.
const samplesPerRange = 32

func init() {
	register.DoFn5x1[context.Context, string, Rows, func(column, run), func(column, float64), error](&sortFn{})
	register.Function3x0(chooseSplitters)
	register.DoFn6x0[beam.Window, column, run, func(*splitters) bool, func(scoreRange, run), func(scoreRange, run)](&cutFn{})
	register.Emitter1[splitters]()
	register.Emitter2[column, float64]()
	register.Emitter2[column, run]()
	register.Emitter2[scoreRange, run]()
	register.Iter1[float64]()
	register.Iter1[splitters]()
	registerCoders(&column{}, &scoreRange{}, &splitters{}, &run{})
}

// partition returns the ties that lie between splitters and those that lie on them, as KV<scoreRange, run>.
func partition(s beam.Scope, p panel, rangeSize int, keyed beam.PCollection) (between, onSplitters beam.PCollection) {
	sorted, sample := beam.ParDo2(s, &sortFn{Panel: p, Stride: max(1, rangeSize/samplesPerRange)}, keyed)
	chosen := beam.ParDo(s, chooseSplitters, beam.GroupByKey(s, sample))
	return beam.ParDo2(s, &cutFn{}, sorted, beam.SideInput{Input: chosen})
}

// column is one column of the predictions of one key.
type column struct {
	key       string
	index     int
	oneVsRest bool // the columns are classes, not labels
}

func (k *column) code(c *codec) {
	c.text(&k.key)
	codeInt(c, &k.index)
	c.flag(&k.oneVsRest)
}

// scoreRange counts from the highest scores: those above the first splitter, that splitter, those above the next, ….
type scoreRange struct {
	column column
	index  int
}

func (r *scoreRange) code(c *codec) {
	r.column.code(c)
	codeInt(c, &r.index)
}

func (r *scoreRange) isSplitter() bool { return r.index%2 == 1 }

// sortFn turns each batch into a run for each column, and samples one tie in Stride.
type sortFn struct {
	Panel  panel
	Stride int
	sorter accumulator
}

func (f *sortFn) Setup() error {
	err := f.Panel.Setup()
	if err == nil {
		f.sorter = f.Panel.newAccumulator()
	}
	return err
}

func (f *sortFn) ProcessElement(ctx context.Context, key string, r Rows, emit func(column, run), sample func(column, float64)) error {
	shape, err := r.shape()
	if err := cmp.Or(err, f.Panel.checkUngrouped(&r)); err != nil {
		return err
	}
	f.sorter.Reset()
	if err := f.sorter.add(ctx, &r); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(seedOf(r.Origin)))
	for index := range shape.PerRow {
		ties, err := f.sorter.Ties(ctx, index)
		if err != nil {
			return err
		}
		k := column{key, index, shape.Targets == 1}
		for i := random.IntN(f.Stride); i < len(ties); i += f.Stride {
			sample(k, ties[i].Score)
		}
		emit(k, run{ties: ties})
	}
	return nil
}

// seedOf differs from batch to batch, even if their scores do not. Where it can, it repeats from job to job, so that
// the same files give the same ranges and the same rounding.
func seedOf(o Origin) (uint64, uint64) {
	if o.File == "" || len(o.Numbers) == 0 {
		return rand.Uint64(), 0
	}
	return uint64(crc32.ChecksumIEEE([]byte(o.File))), uint64(o.Numbers[0])
}

// splitters are distinct scores of a column, the highest first.
type splitters struct {
	column column
	scores []float64
}

func (s *splitters) code(c *codec) {
	s.column.code(c)
	codeFloats(c, &s.scores)
}

// chooseSplitters leaves out columns that fit one range, so that the side input stays small however many keys there are.
func chooseSplitters(k column, next func(*float64) bool, emit func(splitters)) {
	sample := collect(next)
	slices.Sort(sample)
	var scores []float64
	for i := len(sample) - samplesPerRange; i >= 0; i -= samplesPerRange {
		scores = append(scores, sample[i])
	}
	if len(scores) > 0 {
		emit(splitters{k, slices.Compact(scores)})
	}
}

// cutFn cuts runs at the splitters.
type cutFn struct {
	window    beam.Window
	splitters map[column][]float64 // of that window
}

func (f *cutFn) ProcessElement(w beam.Window, k column, r run, next func(*splitters) bool, between, onSplitter func(scoreRange, run)) {
	if f.window == nil || !f.window.Equals(w) {
		f.window, f.splitters = w, map[column][]float64{}
		for _, s := range collect(next) {
			f.splitters[s.column] = s.scores
		}
	}
	scores, ties := f.splitters[k], r.ties
	if len(ties) == 0 { // rows without weight still have a result, which says so
		between(scoreRange{k, 0}, r)
	}
	for len(ties) > 0 {
		i := sort.Search(len(scores), func(i int) bool { return scores[i] <= ties[0].Score })
		n := len(ties)
		if i < len(scores) {
			n = sort.Search(n, func(j int) bool { return ties[j].Score <= scores[i] })
		}
		if n > 0 {
			between(scoreRange{k, 2 * i}, run{ties: ties[:n]})
		} else {
			n = 1
			onSplitter(scoreRange{k, 2*i + 1}, run{ties: ties[:n]})
		}
		ties = ties[n:]
	}
}
