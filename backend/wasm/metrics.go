package wasm

import (
	"slices"
	"strings"

	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/metric"
)

// Reduce32 implements [metric.Backend].
func (b *Backend) Reduce32(r *metric.Reduction, data metric.Data[float32]) error {
	return reduce(b, r, data)
}

// Reduce64 implements [metric.Backend].
func (b *Backend) Reduce64(r *metric.Reduction, data metric.Data[float64]) error {
	return reduce(b, r, data)
}

func reduce[F metric.Float](b *Backend, r *metric.Reduction, data metric.Data[F]) error {
	data.Groups, data.Queries = nil, nil
	sums := append(slices.Clip(r.Sums), r.Weights)
	with, flags := arraysOf(data)
	with.inputs[abi.Bytes] = inputOf(slices.Concat(abi.AsBytes(r.Terms), abi.AsBytes(sums)))
	with.output = abi.AsBytes(sums)
	return b.use(func(g *guest) error {
		_, err := g.call("reduce", with, flags, data.Targets, len(r.Terms), r.Position, number(r.NonNegative))
		r.Weights = sums[copy(r.Sums, sums)]
		return err
	})
}

func arraysOf[F metric.Float](data metric.Data[F]) (with arrays, flags int) {
	groups := make([]float64, len(data.Groups))
	for i, size := range data.Groups {
		groups[i] = float64(size)
	}
	with.inputs = [...]input{
		abi.Predictions: inputOf(data.Predictions), abi.Labels: inputOf(data.Labels), abi.Weights: inputOf(data.Weights),
		abi.Groups: inputOf(groups), abi.Queries: inputOf(data.Queries),
		abi.LabelLower: inputOf(data.LabelLower), abi.LabelUpper: inputOf(data.LabelUpper), abi.InputCount - 1: {},
	}
	if abi.TypeOf[F]() == abi.Float64 {
		return with, int(abi.BigQueries | abi.Wide)
	}
	return with, int(abi.BigQueries)
}

// Rank32 computes metrics that sort, in the guest. Accumulators call it when their results are read.
func (b *Backend) Rank32(metrics []*metric.Metric, batches []metric.Data[float32]) ([]float64, error) {
	return rank(b, metrics, batches)
}

// Rank64 is Rank32 for float64.
func (b *Backend) Rank64(metrics []*metric.Metric, batches []metric.Data[float64]) ([]float64, error) {
	return rank(b, metrics, batches)
}

func rank[F metric.Float](b *Backend, metrics []*metric.Metric, batches []metric.Data[F]) ([]float64, error) {
	results := make([]float64, len(metrics))
	err := b.use(func(g *guest) error {
		accumulator, err := g.call("newAccumulator", requestFor(metrics), 8*abi.TypeOf[F]().Size())
		if err != nil {
			return err
		}
		defer g.free(accumulator)
		for _, data := range batches {
			with, flags := arraysOf(data)
			if _, err := g.call("add", with, accumulator, flags, data.Targets); err != nil {
				return err
			}
		}
		_, err = g.call("results", arrays{output: abi.AsBytes(results)}, accumulator)
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func requestFor(metrics []*metric.Metric) (with arrays) {
	var settings []string
	for _, m := range metrics {
		config := m.Config()
		settings = append(settings, "config", config.Name)
		for block, params := range config.Blocks {
			settings = append(settings, "block", block)
			for name, value := range params {
				settings = append(settings, "stored", name+"="+value)
			}
		}
	}
	with.inputs[abi.Settings] = inputOf([]byte(strings.Join(settings, "\x00") + "\x00"))
	return with
}
