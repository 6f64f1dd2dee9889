package walk

import (
	"math/bits"

	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/model"
)

// Rough costs in processor cycles, as BenchmarkAdd shows them. They only decide which method runs.
const (
	featureCycles = 400 // to rank a feature, for a block of any size
	valueCycles   = 3   // and for each of its rows
	splitCycles   = 9   // to sift a block through a split
	treeCycles    = 150 // and through a tree
	levelCycles   = 5   // for a row to descend one level

	portableSlowdown = 5 // of sifting without vector instructions
)

// cost predicts the time of both methods for a model.
type cost struct {
	slowdown float32
	features float32 // that the trees may use
	sift     float32 // of an average tree, for a block of any size
	descend  float32 // of an average tree, for one row
}

func estimate(m *model.Model, isa simd.ISA) cost {
	var splits, levels int
	for i := range m.NumTrees() {
		t := m.Tree(i)
		splits += t.NumLeaves() - 1
		levels += min(t.Depth(), 3*bits.Len(uint(t.NumLeaves()))) // few rows go deeper than this
	}
	trees := float32(m.NumTrees())
	c := cost{
		slowdown: 1,
		features: float32(min(m.NumFeatures(), splits)),
		sift:     treeCycles + splitCycles*float32(splits)/trees,
		descend:  levelCycles * (1 + float32(levels)/trees),
	}
	if isa == simd.Portable {
		c.slowdown = portableSlowdown
	}
	return c
}

type speed struct{ compare int }

var speeds = [...]speed{simd.Portable: {200}, simd.AVX2: {14}, simd.AVX512: {6}, simd.NEON: {24}, simd.Wasm: {24}}

func (s *speed) favoursComparing(rows, thresholds int) bool { return thresholds*s.compare < rows }

func (c cost) rank(rows int) float32          { return c.features * float32(featureCycles+valueCycles*rows) }
func (c cost) rankSparse(entries int) float32 { return c.features*50 + float32(entries)*20 }

// favoursSifting reports whether that is the faster way to take some rows through some trees.
func (c cost) favoursSifting(rows, trees int, ranking float32) bool {
	sifting := ranking + float32(trees)*(c.sift+float32(rows))
	return c.slowdown*sifting < float32(rows)*float32(max(trees, unroll))*c.descend
}
