package randomforest

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Rows returns n row-major rows, of whose values the given share is missing. Most of the rest lie
// on or next to a threshold; a few are extreme, or are not valid categories.
func (f *Forest) Rows(n int, missing float64, seed uint64) []float32 {
	random := rand.New(rand.NewPCG(seed, 2))
	inf := float32(math.Inf(1))
	odd := []float32{
		0, float32(math.Copysign(0, -1)), -0.5, -1, 0.99, 255, 256, 65536, 1 << 24, 1 << 31, 1 << 32,
		math.SmallestNonzeroFloat32, -math.SmallestNonzeroFloat32, math.MaxFloat32, -math.MaxFloat32, inf, -inf,
	}
	values := make([]float32, n*f.Features)
	for i := range values {
		switch {
		case random.Float64() < missing:
			values[i] = math.Float32frombits(0x7fc00000 | random.Uint32()) // NaNs of either sign
		case random.IntN(50) == 0:
			values[i] = odd[random.IntN(len(odd))]
		case i%f.Features < f.Categorical:
			values[i] = float32(random.IntN(2*f.Categories+3)) / 2
		default:
			on := f.threshold(random.IntN(f.Thresholds))
			values[i] = math.Nextafter32(on, [3]float32{-inf, on, inf}[random.IntN(3)])
		}
	}
	return values
}

// Margins returns [BaseScore] plus the leaves of trees from to to−1, as rows × outputs.
func (f *Forest) Margins(values []float32, from, to int) []float32 {
	margins := make([]float32, 0, len(values)/f.Features*f.Outputs)
	for row := range slices.Chunk(values, f.Features) {
		sums := slices.Repeat([]float32{BaseScore}, f.Outputs)
		for _, t := range f.trees[from:to] {
			for i, value := range t.nodes[t.walk(row)].values {
				sums[t.output+i] += float32(value * t.weight)
			}
		}
		margins = append(margins, sums...)
	}
	return margins
}

// Leaves returns the node at which each row ends in trees from to to−1, as rows × trees.
func (f *Forest) Leaves(values []float32, from, to int) []int32 {
	leaves := make([]int32, 0, len(values)/f.Features*(to-from))
	for row := range slices.Chunk(values, f.Features) {
		for _, t := range f.trees[from:to] {
			leaves = append(leaves, int32(t.walk(row)))
		}
	}
	return leaves
}

func (t tree) walk(row []float32) int {
	at := 0
	for n := &t.nodes[0]; n.left != 0; n = &t.nodes[at] {
		at = n.left
		if !n.goesLeft(row[n.feature]) {
			at++
		}
	}
	return at
}

func (n *node) goesLeft(value float32) bool {
	switch {
	case math.IsNaN(float64(value)):
		return n.missingLeft
	case n.categories == nil:
		return value < n.threshold
	case value < 0 || value >= 1<<24:
		return true
	}
	_, listed := slices.BinarySearch(n.categories, int(value))
	return !listed
}
