package conformance

import (
	"fmt"
	"math"
	"slices"

	"github.com/xgeval/xgeval/metric"
)

// checkSplits replays a case under the ways that workers can hold it.
func checkSplits[F metric.Float](b metric.Backend, m *metric.Metric, c *metricCase, data metric.Data[F], workers int) error {
	copies, n := slices.Repeat([]metric.Data[F]{data}, workers), float64(workers)
	check := func(what string, split metric.Split, shards []metric.Data[F], want, tolerance float64) error {
		got, err := combine(b, m, split, shards)
		if err == nil {
			err = within(got, want, tolerance)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", what, err)
		}
		return nil
	}
	want := float64(*c.Expected)
	if err := check("column split", metric.ColumnSplit, copies, want, c.Tolerance); err != nil {
		return err
	}
	if err := check("row split", metric.RowSplit, deal(data, workers), want, c.Tolerance); err != nil {
		return err
	}
	const repeated = "row split, each with all rows"
	switch {
	case m.Info().Grouped && c.Groups == nil: // the copies would form one longer query
	case c.RowSplit == "same":
		return check(repeated, metric.RowSplit, copies, want, c.Tolerance)
	case c.RowSplit == "times_world":
		return check(repeated, metric.RowSplit, copies, want*n, c.Tolerance*n)
	case c.RowSplit == "sqrt_world":
		return check(repeated, metric.RowSplit, copies, math.Sqrt(c.Squared*n), c.Tolerance)
	}
	return nil
}

// combine scores each shard on a worker of its own, whose state travels as bytes and arrives out of order.
func combine[F metric.Float](b metric.Backend, m *metric.Metric, split metric.Split, shards []metric.Data[F]) (float64, error) {
	var workers []*metric.Accumulator[F]
	var position int64
	for _, shard := range shards {
		worker := metric.NewAccumulator[F](b, m)
		worker.StartAt(position)
		if err := worker.Add(shard); err != nil {
			return 0, err
		}
		position += worker.Rows()
		state, err := worker.MarshalBinary()
		if err == nil {
			worker, err = metric.Restore[F](b, state)
		}
		if err != nil {
			return 0, err
		}
		workers = slices.Insert(workers, 0, worker)
	}
	whole, err := metric.Combine(split, workers...)
	if err != nil {
		return 0, err
	}
	return whole.Result(0)
}

// deal cuts data into consecutive shards, between groups if it has any. Small cases leave workers empty.
func deal[F metric.Float](data metric.Data[F], workers int) (shards []metric.Data[F]) {
	shape, _ := data.Shape() // the case was scored, so its sizes fit
	for worker, row := 0, 0; worker < workers; worker++ {
		if !shape.Groups {
			shards = append(shards, data.Slice(shape.Rows*worker/workers, shape.Rows*(worker+1)/workers))
			continue
		}
		from, to, first := len(data.Groups)*worker/workers, len(data.Groups)*(worker+1)/workers, row
		for _, size := range data.Groups[from:to] {
			row += size
		}
		shard := data.Slice(first, row)
		if shard.Groups = data.Groups[from:to]; shape.Weights {
			shard.Weights = data.Weights[from:to]
		}
		shards = append(shards, shard)
	}
	return shards
}
