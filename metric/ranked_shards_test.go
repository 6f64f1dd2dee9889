package metric_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

// eachRankedProblem visits inputs of every kind, with the metrics that suit them.
func eachRankedProblem[F metric.Float](n int, visit func(r *rand.Rand, d metric.Data[F], specs ...string)) {
	r := rand.New(rand.NewPCG(8, uint64(n)))
	for i, score := range drawnScores {
		if n > 10_000 && i%3 != 2 {
			continue
		}
		weight := drawnWeights[i%len(drawnWeights)]
		visit(r, drawRows[F](r, n, score, hardLabels, weight), "auc", "aucpr", "average-precision", "ams@0.3", "ams@0")
		visit(r, drawRows[F](r, n, score, softLabels, weight), "auc", "aucpr", "ams@0.3")
		visit(r, drawRows[F](r, n, score, hardLabels, nil), "ndcg@50", "map", "pre@7")
		visit(r, drawRows[F](r, n, hazards, []draw{someTimes, anyTimes}[i%2], nil), "cox-nloglik")
		visit(r, interleave(r, drawGroups[F](r, n, 70, score, hardLabels, weight)), "auc", "aucpr", "auc-macro", "map@5", "pre")
		visit(r, interleave(r, drawGroups[F](r, n, 70, score, gradedLabels, weight)), "auc", "ndcg@5")
		classes := drawRows[F](r, n, nil, among(0, 1, 2), weight)
		classes.Predictions = drawValues[F](r, 3*n, score)
		visit(r, classes, "auc", "auc-macro", "aucpr")
	}
}

func TestRankedShardsMergeExactlyInAnyOrder(t *testing.T) {
	const n = 500
	eachRankedProblem(n, func(r *rand.Rand, d metric.Data[float64], specs ...string) {
		var shards []*metric.Accumulator[float64]
		for from := 0; from < n; {
			shard := metric.NewAccumulator[float64](cpu.Default(), mustList(specs...)...)
			shard.StartAt(int64(from))
			for range r.IntN(3) {
				to := min(n, from+r.IntN(90))
				require.NoError(t, shard.Add(d.Slice(from, to)))
				from = to
			}
			shards = append(shards, shard)
		}
		for len(shards) > 1 {
			r.Shuffle(len(shards), func(i, j int) { shards[i], shards[j] = shards[j], shards[i] })
			require.NoError(t, shards[1].Merge(savedAndRestored(t, shards[0])))
			_, _ = shards[1].Results() // reading, whatever it finds, changes nothing
			shards = shards[1:]
		}
		want := resultsOf(t, accumulateRanked(t, d, specs...))
		require.Equal(t, want, resultsOf(t, shards[0]), specs)
		for i, spec := range specs {
			alone, err := scoreRanked(t, spec, nil, d)
			require.NoError(t, err)
			require.Equal(t, want[i], alone, "%s alone", spec)
		}
	})
}

func TestShardsWithoutPositionsFollowInTheOrderOfMerging(t *testing.T) {
	shard := func(label float64) *metric.Accumulator[float64] {
		return accumulateRanked(t, rankedInput{Predictions: []float64{1}, Labels: []float64{label}}, "map")
	}
	a, b := shard(0), shard(0)
	require.NoError(t, b.Merge(shard(1)))
	require.NoError(t, a.Merge(b))
	require.NoError(t, a.Add(rankedInput{Predictions: []float64{1}, Labels: []float64{0}}))
	assert.Equal(t, []float64{1.0 / 3}, resultsOf(t, a))
}

func TestGroupsAndQueryIDsGiveTheSameBits(t *testing.T) {
	eachDraw([]int{400}, func(r *rand.Rand, n int, score, weight draw) {
		d, specs := drawGroups[float32](r, n, 40, score, hardLabels, weight), []string{"ndcg@5", "map-", "pre@3", "auc", "aucpr"}
		require.Equal(t, resultsOf(t, accumulateRanked(t, d, specs...)), resultsOf(t, accumulateRanked(t, interleave(r, d), specs...)))
	})
}

func TestCheckpointForgetsRankedRows(t *testing.T) {
	eachRankedProblem(300, func(_ *rand.Rand, d metric.Data[float32], specs ...string) {
		a := accumulateRanked(t, d.Slice(0, 200), specs...)
		undo := a.Checkpoint()
		for range 120 { // fills the last part and starts another
			require.NoError(t, a.Add(d))
		}
		undo()
		require.NoError(t, a.Add(d.Slice(200, 300)))
		require.Equal(t, resultsOf(t, accumulateRanked(t, d, specs...)), resultsOf(t, a), specs)
	})
	a := accumulateRanked(t, rankedInput{Predictions: []float64{1, 2}, Labels: []float64{0, 1}, Groups: []int{2}}, "pre")
	undo := a.Checkpoint()
	require.NoError(t, a.Add(rankedInput{Predictions: []float64{1}, Labels: []float64{1}, Groups: []int{1}}))
	require.NoError(t, a.Add(rankedInput{Predictions: []float64{1}, Labels: []float64{1}, Queries: []int64{4}}))
	undo()
	assert.Equal(t, []float64{0.5}, resultsOf(t, a))
}

// rankedBits lists the results of every problem, with all their digits.
func rankedBits[F metric.Float](t *testing.T, options cpu.Options, sizes ...int) (lines []string) {
	backend, err := cpu.New(options)
	require.NoError(t, err)
	for _, n := range sizes {
		eachRankedProblem(n, func(_ *rand.Rand, d metric.Data[F], specs ...string) {
			values, err := metric.ScoreAll(t.Context(), backend, mustList(specs...), d)
			lines = append(lines, fmt.Sprint(n, specs, values, err))
		})
	}
	return lines
}

func TestRankedBitsAreTheSameWithEveryInstructionSet(t *testing.T) {
	bits := func(isa string) []string {
		options := cpu.Options{ISA: isa}
		return slices.Concat(rankedBits[float32](t, options, 3, 67, 1000), rankedBits[float64](t, options, 3, 67, 1000))
	}
	want := bits("portable")
	for _, isa := range cpu.ISAs()[1:] {
		assert.Equal(t, want, bits(isa), isa)
	}
}

func TestRankedBitsAreTheSameOnSeveralThreads(t *testing.T) {
	assert.Equal(t, rankedBits[float32](t, cpu.Options{Threads: 1, ISA: "portable"}, 140_000), rankedBits[float32](t, cpu.Options{Threads: 3}, 140_000))
}

var rankedBitsFile = flag.String("ranked-bits", "", "write the results of seeded inputs to this file, to compare machines")

// `make test-same-bits` compares what this writes natively, on arm64 and as WebAssembly.
func TestWriteRankedBits(t *testing.T) {
	if *rankedBitsFile == "" {
		t.Skip("needs -ranked-bits")
	}
	lines := slices.Concat(rankedBits[float32](t, cpu.Options{}, 67, 1000, 40_000), rankedBits[float64](t, cpu.Options{}, 67, 1000, 40_000))
	require.NoError(t, os.WriteFile(*rankedBitsFile, []byte(strings.Join(lines, "\n")), 0o600))
}

func TestAreasTakeAtMost24BytesARow(t *testing.T) {
	const n = 1 << 21
	d := drawRows[float32](rand.New(rand.NewPCG(1, 1)), n, drawnScores[0], hardLabels, drawnWeights[1])
	for _, batch := range []int{n, 20_000, 11_000, 100} {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		a := metric.NewAccumulator[float32](cpu.Default(), mustList("auc", "aucpr")...)
		for from := 0; from < n; from += batch {
			require.NoError(t, a.Add(d.Slice(from, min(n, from+batch))))
		}
		resultsOf(t, a)
		runtime.ReadMemStats(&after)
		assert.LessOrEqual(t, float64(after.TotalAlloc-before.TotalAlloc)/n, 24.0, "batches of %d", batch)
	}
}
