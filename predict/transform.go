package predict

import (
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/metric/formula"
	"github.com/xgeval/xgeval/model"
)

// isa only decides the speed of a transform: every instruction set gives the same bits.
var isa = simd.Best()

// transform applies t in place to rows of margins. A device must do the same arithmetic.
func transform(t model.Transform, margins []float32, outputs int) {
	switch t {
	case model.Sigmoid:
		simd.Sigmoid(isa, margins, margins)
	case model.Exp:
		simd.Exp(isa, margins, margins)
	case model.Step:
		above(margins, margins, 0)
	case model.Softmax:
		softmax(margins, outputs)
	case model.Sort:
		for row := range slices.Chunk(margins, outputs) {
			slices.Sort(row)
		}
	case model.Cumulative:
		for row := range slices.Chunk(margins, outputs) {
			accumulateGaps(row)
		}
	}
}

func above(dst, src []float32, threshold float32) {
	const one = 0x3f800000
	for i, v := range src {
		bits := uint32(0)
		if v > threshold {
			bits = one // choosing between integers needs no branch
		}
		dst[i] = math.Float32frombits(bits)
	}
}

func softmax(margins []float32, classes int) {
	for row := range slices.Chunk(margins, classes) {
		greatest := slices.Max(row)
		for i := range row {
			row[i] -= greatest
		}
	}
	simd.Exp(isa, margins, margins)
	for row := range slices.Chunk(margins, classes) {
		sum := 0.0
		for _, v := range row {
			sum += float64(v)
		}
		for i := range row {
			row[i] /= float32(sum)
		}
	}
}

// accumulateGaps makes expectiles that cannot cross: each margin after the first stands for a step up.
func accumulateGaps(row []float32) {
	const leastStep = 1e-6
	for i := 1; i < len(row); i++ {
		m := row[i]
		// Rounding float64 results keeps the steps XGBoost's even where the sum cancels.
		tail := float32(formula.Log1p(float64(float32(formula.Exp(-math.Abs(float64(m)))))))
		row[i] = row[i-1] + (leastStep + (max(m, 0) + tail))
	}
}
