//go:build wasip1

package main

import (
	"unsafe"

	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/internal/reduce"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

// These exports are what a Go host needs beyond those of the npm package: it has the core itself,
// and wants only a back end.

// reduceBatch takes a reduction's terms, sums and sum of weights in abi.Bytes, as they lie in
// memory, and sends the sums back in the same form.
//
//go:wasmexport reduce
func reduceBatch(flags abi.Flags, targets, terms, position int32, nonNegative bool) {
	defer report()
	sums := allocate[metric.Sum](int(terms) + 1)
	r := &metric.Reduction{Position: int(position), Terms: make([]metric.Term, terms), Sums: sums[:terms], NonNegative: nonNegative}
	read(abi.AsBytes(sums), abi.Bytes, len(read(abi.AsBytes(r.Terms), abi.Bytes, 0)))
	r.Weights = sums[terms]
	var b batch
	b.open(flags, targets)
	check(b.measure())
	if flags&abi.Wide == 0 {
		reduceParts(&b, r, backend.Reduce32)
	} else {
		reduceParts(&b, r, backend.Reduce64)
	}
	sums[terms] = r.Weights
	push(0, abi.AsBytes(sums))
}

func reduceParts[F metric.Float](b *batch, r *metric.Reduction, run func(*metric.Reduction, metric.Data[F]) error) {
	b.eachPart(b.partRows(int(unsafe.Sizeof(F(0)))), func(p part) {
		check(run(r, pullPart[F](b, p)))
		r.Position = (r.Position + (p.to-p.from)*max(1, b.targets)) % reduce.Block
	})
}

//go:wasmexport compileForest
func compileForest() int32 {
	defer report()
	return keep(must(backend.Compile(pullModel())))
}

// walk adds trees to the margins in abi.BaseMargin and sends them back. Without margins it sends leaves.
//
//go:wasmexport walk
func walkForest(handle, rows, from, to int32) {
	defer report()
	forest := objects[handle].(predict.Forest)
	values, margins := pull[float32](abi.Features, 0, length(abi.Features)), pull[float32](abi.BaseMargin, 0, length(abi.BaseMargin))
	if margins != nil {
		check(forest.Add(margins, values, int(from), int(to)))
		push(0, margins)
		return
	}
	leaves := scratch[int32](int(rows) * int(to-from))
	check(forest.Leaves(leaves, values, int(from), int(to)))
	push(0, leaves)
}
