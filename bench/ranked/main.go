// Command ranked times the metrics that sort, for bench/ranked.py.
package main

import (
	"context"
	"runtime"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/bench/internal/timing"
	"github.com/xgeval/xgeval/metric"
)

type job struct {
	Metric, ISA                                   string
	Predictions, Labels, Weights, Groups, Queries string
	Wide                                          bool
}

type answer struct {
	Seconds float64 `json:"seconds"`
	Value   float64 `json:"value"`
	Bytes   uint64  `json:"bytes"` // all that a first call allocates
}

func main() {
	timing.Serve(func(j job) answer {
		if j.Wide {
			return run[float64](j)
		}
		return run[float32](j)
	})
}

func run[F metric.Float](j job) (a answer) {
	data := metric.Data[F]{
		Predictions: timing.Load[F](j.Predictions), Labels: timing.Load[F](j.Labels), Weights: timing.Load[F](j.Weights),
		Queries: timing.Load[int64](j.Queries),
	}
	for _, size := range timing.Load[int64](j.Groups) {
		data.Groups = append(data.Groups, int(size))
	}
	ctx, m := context.Background(), timing.Must(metric.New(j.Metric, nil))
	backend := timing.Must(cpu.New(cpu.Options{Threads: 1, ISA: j.ISA}))

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	a.Value = timing.Must(metric.ScoreAll(ctx, backend, []*metric.Metric{m}, data))[0]
	runtime.ReadMemStats(&after)
	a.Bytes = after.TotalAlloc - before.TotalAlloc
	a.Seconds = timing.Best(func() { timing.Must(metric.Score(ctx, backend, m, data)) })
	return a
}
