package predict

import (
	"context"
	"sync"
	"sync/atomic"
)

// Bounds on working memory, in float32 values. They only bind for very wide rows, or on a GPU.
const (
	blockValues = 1 << 22 // converted features and margins of one block
	chunkValues = 1 << 22 // the same for the blocks that an evaluation holds together
)

// blockRows returns the number of rows to hand the forest at a time.
func (in *input) blockRows() int {
	rows := in.forest.BlockRows()
	if in.direct() {
		return rows
	}
	return min(rows, max(blockValues/(in.features+in.outputs), 1))
}

// chunkRows returns the number of rows to score at a time: whole blocks, enough for many threads.
func (in *input) chunkRows() int {
	block := in.blockRows()
	return block * max(chunkValues/(in.features+in.outputs)/block, 1)
}

// eachBlock cuts rows into blocks and calls f for each, on the back end's threads. Of several
// errors it returns the earliest block's, so that the message does not depend on timing.
func (in *input) eachBlock(ctx context.Context, rows span, f func(index int, block span) error) error {
	size := in.blockRows()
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
			err = f(index, span{from, min(from+size, rows.to)})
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
	if in.scheduler != nil && blocks > 1 {
		in.scheduler.Parallel(blocks, run)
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
	var err error
	if in.direct() {
		err = in.forest.Add(margins, of(in.narrow, block, in.columns), trees.from, trees.to)
	} else {
		s := scratches.Get().(*scratch)
		err = in.forest.Add(margins, in.values(block, s), trees.from, trees.to)
		in.recycle(s, block)
	}
	if err != nil || !in.isLinear() {
		return err
	}
	if i := firstNotFinite(margins); i >= 0 {
		return in.badMargin("margin", block.from*in.outputs+i, margins[i],
			"a feature is infinite, or too large for a linear model; write a missing value as NaN")
	}
	return nil
}
