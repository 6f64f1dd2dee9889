package metric_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

// A draw gives one random value. None uses math.Exp or the like, whose last bit depends on the machine.
type draw func(r *rand.Rand) float64

func among(values ...float64) draw {
	return func(r *rand.Rand) float64 { return values[r.IntN(len(values))] }
}

var (
	drawnScores = []draw{
		(*rand.Rand).Float64,
		func(r *rand.Rand) float64 { return r.Float64() - r.Float64() },
		func(r *rand.Rand) float64 { return float64(r.IntN(20)) / 20 },
		func(r *rand.Rand) float64 { return 1 - float64(r.Float64()*1e-5) },
		func(r *rand.Rand) float64 { return math.Ldexp(r.Float64()-0.5, r.IntN(2000)-1000) },
		func(r *rand.Rand) float64 { return max(r.Float64(), 0.9) },
		among(0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), 1e-44, -1),
		among(0.5),
	}
	drawnWeights = []draw{
		nil,
		func(r *rand.Rand) float64 { return r.Float64() + 0.1 },
		among(0, 1, 3),
		func(r *rand.Rand) float64 { return math.Ldexp(r.Float64(), r.IntN(60)-30) },
	}
	hardLabels   = among(0, 1)
	rareLabels   = among(0, 0, 0, 0, 0, 0, 0, 1)
	softLabels   = among(0, 0.125, 0.5, 0.75, 1)
	gradedLabels = among(0, 0, 0, 1, 2, 3, 31)
	realLabels   = among(0, 0, 0.25, 1, 2.5, 100)
	hazards      = func(r *rand.Rand) float64 { return math.Ldexp(r.Float64()+0.5, r.IntN(20)-10) }
	someTimes    = func(r *rand.Rand) float64 { return float64(r.IntN(40) - 12) }
	anyTimes     = func(r *rand.Rand) float64 { return r.Float64() - 0.3 }
)

func drawValues[F metric.Float](r *rand.Rand, n int, next draw) (values []F) {
	for i := 0; next != nil && i < n; i++ {
		values = append(values, F(next(r)))
	}
	return values
}

func drawRows[F metric.Float](r *rand.Rand, n int, score, label, weight draw) metric.Data[F] {
	return metric.Data[F]{Predictions: drawValues[F](r, n, score), Labels: drawValues[F](r, n, label), Weights: drawValues[F](r, n, weight)}
}

// drawGroups includes empty groups.
func drawGroups[F metric.Float](r *rand.Rand, n, largest int, score, label, weight draw) metric.Data[F] {
	d := drawRows[F](r, n, score, label, nil)
	for n > 0 {
		size := min(n, r.IntN(largest+1))
		d.Groups, n = append(d.Groups, size), n-size
	}
	d.Weights = drawValues[F](r, len(d.Groups), weight)
	return d
}

// interleave gives groups random ids and mixes their rows. Each keeps its own in order.
func interleave[F metric.Float](r *rand.Rand, d metric.Data[F]) (mixed metric.Data[F]) {
	var turns, next []int
	var ids []int64
	for group, size := range d.Groups {
		next, ids = append(next, len(turns)), append(ids, int64(r.Uint64()))
		for range size {
			turns = append(turns, group)
		}
	}
	r.Shuffle(len(turns), func(i, j int) { turns[i], turns[j] = turns[j], turns[i] })
	for _, group := range turns {
		row := next[group]
		next[group]++
		mixed.Predictions, mixed.Labels = append(mixed.Predictions, d.Predictions[row]), append(mixed.Labels, d.Labels[row])
		mixed.Queries = append(mixed.Queries, ids[group])
		if len(d.Weights) > 0 {
			mixed.Weights = append(mixed.Weights, d.Weights[group])
		}
	}
	return mixed
}

// eachDraw visits every kind of score with every kind of weight, at each size.
func eachDraw(sizes []int, visit func(r *rand.Rand, n int, score, weight draw)) {
	r := rand.New(rand.NewPCG(5, 7))
	for _, n := range sizes {
		for _, score := range drawnScores {
			for _, weight := range drawnWeights {
				visit(r, n, score, weight)
			}
		}
	}
}

func judgedRows[F metric.Float](d metric.Data[F]) (rows []judged) {
	for i, label := range d.Labels {
		rows = append(rows, judged{float64(d.Predictions[i]), float64(label), 1})
		if len(d.Weights) > 0 && len(d.Groups) == 0 {
			rows[i].weight = float64(d.Weights[i])
		}
	}
	return rows
}

func scoreRanked[F metric.Float](t *testing.T, spec string, params metric.Params, d metric.Data[F]) (float64, error) {
	return metric.Score(t.Context(), cpu.Default(), newMetric(t, spec, params), d)
}

func accumulateRanked[F metric.Float](t testing.TB, d metric.Data[F], specs ...string) *metric.Accumulator[F] {
	return filled(t, mustList(specs...), d)
}
