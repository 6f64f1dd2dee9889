package xgbeam

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/stretchr/testify/require"
)

// The benchmarks give the bytes that one batch of a job over ten billion rows sends between workers, without the
// runner's own framing. docs/beam.md is worked out from them.
const (
	jobRows   = 10_000_000_000
	batchRows = 1 << 19
)

type traffic struct {
	*testing.B
	bytes, elements int
}

func (t *traffic) send(parts ...any) {
	for _, part := range parts {
		bytes, err := encode(reflect.TypeOf(part), part)
		if err != nil {
			t.Fatal(err)
		}
		t.bytes += len(bytes)
	}
	t.elements++
}

func (t *traffic) report() {
	rows := float64(t.N) * batchRows
	t.ReportMetric(float64(t.bytes)/rows, "B/row")
	t.ReportMetric(float64(t.elements)/rows, "elements/row")
}

func eachWidth(b *testing.B, spec string, f func(t *traffic, p panel, batch Rows)) {
	for _, width := range []int{32, 64} {
		b.Run(fmt.Sprint("float", width), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			var batch Rows
			for range batchRows {
				score := random.Float64()
				if width == 32 {
					score = float64(float32(score))
				}
				batch.Predictions, batch.Labels = append(batch.Predictions, score), append(batch.Labels, float64(random.IntN(2)))
			}
			t := &traffic{B: b}
			f(t, panel{Metrics: []namedMetric{{Spec: spec}}, Float32: width == 32}, batch)
			t.report()
		})
	}
}

func BenchmarkSums(b *testing.B) {
	eachWidth(b, "logloss", func(t *traffic, p panel, batch Rows) {
		f := sumFn{Panel: p}
		require.NoError(t, f.Setup())
		for t.Loop() {
			s, err := f.AddInput(f.CreateAccumulator(), batch)
			require.NoError(t, err)
			t.send(s)
		}
	})
}

func BenchmarkQueries(b *testing.B) {
	eachWidth(b, "ndcg@10", func(t *traffic, p panel, batch Rows) {
		for row := range batchRows {
			batch.Queries = append(batch.Queries, fmt.Sprint(100_000_000+row/100))
		}
		f := splitQueriesFn{Panel: p}
		require.NoError(t, f.Setup())
		for t.Loop() {
			require.NoError(t, f.ProcessElement(t.Context(), "", batch, func(q query, r Rows) { t.send(q, r) }))
		}
	})
}

// BenchmarkRanges counts the sorted batch, which waits for the splitters; its pieces; and a total for each piece,
// as if the combiner merged none.
func BenchmarkRanges(b *testing.B) {
	eachWidth(b, "auc", func(t *traffic, p panel, batch Rows) {
		const ranges = jobRows / DefaultRangeSize
		chosen := splitters{column: column{oneVsRest: true}}
		for i := ranges - 1; i > 0; i-- {
			chosen.scores = append(chosen.scores, float64(i)/ranges)
		}
		sorter := sortFn{Panel: p, Stride: DefaultRangeSize / samplesPerRange}
		cutter := cutFn{window.GlobalWindow{}, map[column][]float64{chosen.column: chosen.scores}}
		require.NoError(t, sorter.Setup())
		total := func(k scoreRange, r run) { t.send(k, totalFn{}.AddInput(totalFn{}.CreateAccumulator(), r)) }
		cut := func(k column, r run) {
			t.send(k, r)
			cutter.ProcessElement(window.GlobalWindow{}, k, r, nil, func(k scoreRange, r run) { t.send(k, r); total(k, r) }, total)
		}
		for t.Loop() {
			require.NoError(t, sorter.ProcessElement(t.Context(), "", batch, cut, func(column, float64) {}))
		}
	})
}
