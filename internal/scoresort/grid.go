package scoresort

import (
	"math"
	"math/bits"

	"github.com/xgeval/xgeval/metric/formula"
)

const samples = 512

// grid cuts the scores into cells, by formula.Cell. It affects only the speed of a sort.
type grid[F Float] struct {
	unit, top, scale F
	shift            uint // joins cells, where there are few rows
}

// sampleGrid spreads the cells over the finite scores of a sample, and half their range on either side.
func sampleGrid[F Float](source Source[F], buffer []F) grid[F] {
	n, inf := uint64(source.Len()), F(math.Inf(1))
	lowest, highest, unit := inf, -inf, F(math.MaxFloat32)
	for i := range uint64(samples) {
		row, _ := bits.Mul64(i*0x9e3779b97f4a7c15, n) // the golden ratio spreads evenly with no period
		score := source.Scores(int(row), buffer)[0]
		if size := max(score, -score); size < inf {
			lowest, highest = min(lowest, score), max(highest, score)
			if size > 0 {
				unit = min(unit, size)
			}
		}
	}
	top := formula.Level(highest, unit)
	span := max(top-formula.Level(lowest, unit), 0x1p-40)
	return grid[F]{unit, top + span/2, maxCells / (2 * span), uint(max(0, 25-bits.Len64(n)))}
}
