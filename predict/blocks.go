package predict

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
)

// Bounds on working memory, in float32 values.
const (
	blockValues = 1 << 22 // converted features and margins of one block; it only binds for very wide rows, or on a GPU
	chunkValues = 1 << 22 // features and margins of the blocks that an evaluation holds together
)

// taskValues is enough margins to be worth waking a thread for.
const taskValues = 1 << 16

// staysSparse reports whether to add trees to the rows without making them dense. An entry costs as much as
// many dense values, as BenchmarkSparse shows, unless the rows are too wide to fill a dense block.
func (in *input) staysSparse() bool {
	const valuesPerEntry = 24
	if in.sparse == nil || in.sparseForest == nil {
		return false
	}
	return in.sparse.entries()/max(in.rows, 1) < in.features/valuesPerEntry || in.denseRows() < in.forest.BlockRows()
}

// blockRows returns the number of rows to add trees to at a time.
func (in *input) blockRows() int {
	if in.staysSparse() {
		return min(in.forest.BlockRows(), math.MaxInt32/in.features)
	}
	return in.denseRows()
}

// denseRows is blockRows for the work that always takes dense rows.
func (in *input) denseRows() int {
	rows := in.forest.BlockRows()
	if in.direct() {
		return rows
	}
	return min(rows, max(blockValues/(in.features+in.outputs), 1))
}

// chunkRows returns the number of rows to score at a time, each with so many sets of margins: whole
// blocks, enough for many threads.
func (in *input) chunkRows(sets int) int {
	block, width := in.blockRows(), in.features
	if in.staysSparse() {
		width = in.sparse.entries() / in.rows
	}
	return block * max(chunkValues/(width+sets*in.outputs)/block, 1)
}

// eachBlock cuts a span into blocks of a size and calls f for each, on the back end's threads. Of
// several errors it returns the earliest block's, so that the message does not depend on timing.
func (e *engine) eachBlock(ctx context.Context, rows span, size int, f func(block span) error) error {
	if rows.len() <= size {
		if err := ctx.Err(); err != nil || rows.len() == 0 {
			return err
		}
		return f(rows)
	}
	blocks := (rows.len() + size - 1) / size
	var (
		mutex    sync.Mutex
		failure  error
		failedAt atomic.Int64
	)
	failedAt.Store(int64(blocks))
	run := func(_, index int) {
		if int64(index) > failedAt.Load() {
			return
		}
		err := ctx.Err()
		if from := rows.from + index*size; err == nil {
			err = f(span{from, min(from+size, rows.to)})
		}
		if err != nil {
			mutex.Lock()
			defer mutex.Unlock()
			if int64(index) < failedAt.Load() {
				failure = err
				failedAt.Store(int64(index))
			}
		}
	}
	if e.scheduler != nil {
		e.scheduler.Parallel(blocks, run)
	} else {
		for index := range blocks {
			run(0, index)
		}
	}
	return failure
}

// add adds some trees to the margins of one block of rows.
func (in *input) add(margins []float32, block, trees span) error {
	if trees.len() == 0 {
		return nil
	}
	if in.staysSparse() {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		b := in.sparseBlock(s, block)
		return in.sparseForest.AddSparse(margins, b.offsets, b.features, b.values, trees.from, trees.to)
	}
	values, s := in.values(block)
	err := in.forest.Add(margins, values, trees.from, trees.to)
	in.recycle(s)
	if err != nil || !in.isLinear() {
		return err
	}
	if i := firstNotFinite(margins); i >= 0 {
		return in.badMargin("margin", block.from*in.outputs+i, margins[i],
			"comes from a feature that is infinite, or too large for a linear model; write a missing value as NaN")
	}
	return nil
}
