// Command score times metrics on one thread, for bench/scoring.py.
package main

import (
	"context"
	"runtime"
	"testing"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/backend/wasm"
	"github.com/xgeval/xgeval/bench/internal/timing"
	"github.com/xgeval/xgeval/metric"
)

type job struct {
	Metric, ISA                                        string
	Params                                             metric.Params
	Predictions, Labels, Weights, Lower, Upper, Groups string
	Wide, Wasm                                         bool
}

type answer struct {
	Seconds     float64 `json:"seconds"`
	Value       float64 `json:"value"`
	Bytes       uint64  `json:"bytes"`       // all that a first call allocates
	Allocations float64 `json:"allocations"` // of a later call, on small input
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
		LabelLower: timing.Load[F](j.Lower), LabelUpper: timing.Load[F](j.Upper),
	}
	for _, size := range timing.Load[int64](j.Groups) {
		data.Groups = append(data.Groups, int(size))
	}
	m := timing.Must(metric.New(j.Metric, j.Params))
	var backend metric.Backend = timing.Must(cpu.New(cpu.Options{Threads: 1, ISA: j.ISA}))
	if j.Wasm {
		backend = timing.Must(wasm.Open(wasm.Options{}))
	}
	score := func() { a.Value = timing.Must(metric.Score(context.Background(), backend, m, data)) }

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	score()
	runtime.ReadMemStats(&after)
	a.Bytes, a.Seconds = after.TotalAlloc-before.TotalAlloc, timing.Best(score)
	if len(data.Predictions) <= 1000 {
		a.Allocations = testing.AllocsPerRun(100, score)
	}
	return a
}
