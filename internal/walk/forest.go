// Package walk finds the leaves that rows reach in a model's trees, and adds them up in XGBoost's order.
//
// It has two methods with the same results. A few rows descend the trees node by node (descent.go).
// A block of rows is sifted: every split is applied to all rows at once, one bit to a row (sieve.go).
// docs/trees.md explains both.
package walk

import (
	"sync"

	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/model"
)

// BlockRows is the most rows that one call takes, and the number at which it is fastest.
const BlockRows = 512

// Forest walks the trees of one model. It is safe for concurrent use.
//
// Its methods trust their arguments: values holds 1 to [BlockRows] whole rows with NaN for a missing
// value, and trees from to to−1 exist.
type Forest struct {
	features, outputs, trees int
	kernels                  *kernels
	cost                     cost

	// Each layout is built on first use: many programs only ever need one of them.
	descent func() *descent
	sieve   func() *sieve // nil if a block would need too much memory

	blocks sync.Pool
	blanks sync.Pool // of rows in which every value is missing
}

// New returns a forest that uses the given instruction set, which must be available.
func New(m *model.Model, isa simd.ISA) *Forest {
	return &Forest{
		features: m.NumFeatures(),
		outputs:  m.NumOutputs(),
		trees:    m.NumTrees(),
		kernels:  kernelsByISA[isa],
		cost:     estimate(m, isa),
		descent:  sync.OnceValue(func() *descent { return newDescent(m) }),
		sieve:    sync.OnceValue(func() *sieve { return newSieve(m) }),
	}
}

// Add adds the leaves of trees from to to−1 to margins (rows × outputs), rounding after each.
func (f *Forest) Add(margins, values []float32, from, to int) {
	if !f.sifts(task{len(values) / f.features, to - from, dense}) {
		f.descent().add(margins, values, from, to)
		return
	}
	b := f.rank(values)
	b.add(margins, from, to)
	f.blocks.Put(b)
}

// Leaves stores the number of the node where each row ends in each tree, as rows × (to−from).
func (f *Forest) Leaves(leaves []int32, values []float32, from, to int) {
	if !f.sifts(task{len(values) / f.features, to - from, dense}) {
		f.descent().leaves(leaves, values, from, to)
		return
	}
	b := f.rank(values)
	b.leaves(leaves, from, to)
	f.blocks.Put(b)
}

// Rows are rows that will visit the trees in several calls, from one goroutine at a time.
type Rows struct {
	forest *Forest
	values []float32
	ranked *block // nil if descending is faster
}

// Prepare does once the work that does not depend on the trees. The values must stay unchanged
// until the result is released.
func (f *Forest) Prepare(values []float32) *Rows {
	r := &Rows{forest: f, values: values}
	if f.sifts(task{len(values) / f.features, f.trees, dense}) {
		r.ranked = f.rank(values)
	}
	return r
}

// Add is [Forest.Add] on these rows.
func (r *Rows) Add(margins []float32, from, to int) {
	if r.ranked == nil {
		r.forest.descent().add(margins, r.values, from, to)
		return
	}
	r.ranked.add(margins, from, to)
}

// Release hands the rows' memory on to later calls.
func (r *Rows) Release() {
	if r.ranked != nil {
		r.forest.blocks.Put(r.ranked)
		r.ranked = nil
	}
}

func (f *Forest) block() *block {
	if b, ok := f.blocks.Get().(*block); ok {
		return b
	}
	return newBlock(f.sieve(), f.kernels, f.cost.prices, f.outputs)
}

func (f *Forest) rank(values []float32) *block {
	b := f.block()
	b.rank(values, f.features)
	return b
}
