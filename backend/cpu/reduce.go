package cpu

import (
	"github.com/xgeval/xgeval/internal/reduce"
	"github.com/xgeval/xgeval/metric"
)

// blocksPerTask is about 100 µs of work, several times what it costs to wake a thread.
const blocksPerTask = 256

// Reduce32 implements metric.Backend.
func (b *Backend) Reduce32(r *metric.Reduction, data metric.Data[float32]) error {
	reduceColumns(b, r, reduce.Columns[float32](data))
	return nil
}

// Reduce64 implements metric.Backend.
func (b *Backend) Reduce64(r *metric.Reduction, data metric.Data[float64]) error {
	reduceColumns(b, r, reduce.Columns[float64](data))
	return nil
}

func reduceColumns[F metric.Float](b *Backend, r *metric.Reduction, columns reduce.Columns[F]) {
	if elements := columns.Elements(); elements < 2*blocksPerTask*reduce.Block || b.Threads() == 1 {
		reduce.Run(b.isa, r, &columns, 0, elements, nil)
	} else {
		reduceInParallel(b, r, columns)
	}
}

// reduceInParallel shares out the whole blocks. The ragged ends, which use r's open block, go before and after.
func reduceInParallel[F metric.Float](b *Backend, r *metric.Reduction, columns reduce.Columns[F]) {
	const taskLength = blocksPerTask * reduce.Block
	elements, first := columns.Elements(), reduce.Block-r.Position
	last := elements - (elements-first)%reduce.Block
	reduce.Run(b.isa, r, &columns, 0, first, nil)

	shares := make([]*metric.Reduction, b.Threads())
	b.Parallel((last-first+taskLength-1)/taskLength, func(worker, task int) {
		if shares[worker] == nil {
			shares[worker] = &metric.Reduction{
				Position: r.Position, Terms: r.Terms, Sums: make([]metric.Sum, len(r.Sums)), NonNegative: r.NonNegative,
			}
		}
		from := first + task*taskLength
		reduce.Run(b.isa, shares[worker], &columns, from, min(from+taskLength, last), nil)
	})
	for _, share := range shares {
		if share == nil {
			continue
		}
		for i := range r.Sums {
			r.Sums[i].Total.AddSum(&share.Sums[i].Total)
		}
		r.Weights.Total.AddSum(&share.Weights.Total)
	}
	reduce.Run(b.isa, r, &columns, last, elements, nil)
}
