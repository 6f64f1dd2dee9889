package walk

import (
	"math/bits"

	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/model"
)

// Prices are rough times, in units of one row descending one level. They only decide which method
// runs, never the result. BenchmarkAdd shows where the methods cross.
type prices struct {
	split   float32 // to take a block through a split
	compare float32 // to make a plane by comparing
	search  float32 // to rank a value by searching
	page    float32 // to match a block with a page of a set
	lookup  float32 // to add a window's leaf to a row
}

var pricesByISA = [...]prices{
	simd.Portable: {split: 10, compare: 500, search: 5, page: 500, lookup: 0.8},
	simd.AVX2:     {split: 2.7, compare: 9, search: 1.3, page: 3, lookup: 0.2},
	simd.AVX512:   {split: 2.4, compare: 8, search: 1.3, page: 2, lookup: 0.1},
	simd.NEON:     {split: 4, compare: 16, search: 2, page: 7, lookup: 0.4},
	simd.Wasm:     {split: 3, compare: 10, search: 1.2, page: 6, lookup: 0.2},
}

const (
	treePrice     = 8   // to sift a block through a tree, in splits
	featurePrice  = 8   // to rank a feature for a block, in splits
	setPrice      = 2   // to match a block with a set, in pages
	entryPrice    = 5   // to rank an entry of a sparse row
	categoryPrice = 3.5 // of a level in a model with categories
)

func (p *prices) favourComparing(rows, thresholds int) bool {
	return p.compare*float32(thresholds) < p.search*float32(rows)
}

// cost predicts the time of both methods for a model.
type cost struct {
	*prices
	splits, levels float32 // of an average tree
}

func estimate(m *model.Model, isa simd.ISA) cost {
	var splits, levels float32
	for i := range m.NumTrees() {
		t := m.Tree(i)
		splits += float32(t.NumLeaves() - 1)
		levels += float32(1 + min(t.Depth(), 3*bits.Len(uint(t.NumLeaves())))) // few rows go deeper than this
	}
	trees := float32(m.NumTrees())
	return cost{&pricesByISA[isa], splits / trees, levels / trees}
}

// A task is some rows that are to visit some trees.
type task struct {
	rows, trees int
	entries     int // of sparse rows, else dense
}

const dense = -1

// sifts reports whether sifting is the faster method. It builds the sieve only if that may be so.
func (f *Forest) sifts(t task) bool {
	c, rows, trees := &f.cost, float32(t.rows), float32(t.trees)
	descending := rows * max(trees, unroll) * c.levels
	sifting := trees * (c.split*(treePrice+c.splits) + c.lookup*rows*(1+c.splits/windowStride))
	if descending < sifting {
		return false
	}
	s := f.sieve()
	if s == nil {
		return false
	}
	if s.sets > 0 {
		descending *= categoryPrice
		sifting += c.page * float32(s.pages+setPrice*s.sets) * trees / float32(f.trees)
	}
	features, planes := float32(len(s.features)), float32(s.planes)
	sifting += c.split * (featurePrice*features + planes/4)
	if t.entries == dense {
		return sifting+min(c.compare*planes, c.search*rows*features)+c.lookup*rows*features < descending
	}
	return sifting+entryPrice*float32(t.entries) < descending
}
