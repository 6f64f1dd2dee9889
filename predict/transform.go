package predict

import (
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/model"
)

// isa only decides speed: every instruction set gives the same bits.
var isa = simd.Best()

// transform applies t in place to rows of margins. A device must do the same arithmetic.
func transform(t model.Transform, margins []float32, outputs int) {
	switch t {
	case model.Sigmoid:
		simd.Sigmoid(isa, margins, margins)
	case model.Exp:
		simd.RoundedExp(isa, margins, margins)
	case model.Step:
		above(margins, margins, 0)
	case model.Softmax:
		softmax(margins, outputs)
	case model.Sort:
		for row := range slices.Chunk(margins, outputs) {
			slices.Sort(row)
		}
	case model.Cumulative:
		accumulateGaps(margins, outputs)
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

// ordered maps the bits of numbers to integers in the same order, and back. The greatest of integers is found
// without a branch, which matters because the winning class cannot be foreseen.
func ordered(bits uint32) int32 { return int32(bits) ^ int32(bits)>>31&math.MaxInt32 }

func greatest(row []float32) float32 {
	best := int32(math.MinInt32)
	for _, v := range row {
		best = max(best, ordered(math.Float32bits(v)))
	}
	return math.Float32frombits(uint32(ordered(uint32(best))))
}

// argMax stores the place of each row's first greatest value.
func argMax(dst, src []float32) {
	classes := len(src) / len(dst)
	for row := range dst {
		best := int64(math.MinInt64)
		for class, v := range src[row*classes:][:classes] {
			best = max(best, int64(ordered(math.Float32bits(v+0)))<<32-int64(class)) // adding 0 turns −0 into 0
		}
		dst[row] = float32(uint32(-best))
	}
}

func softmax(margins []float32, classes int) {
	for rest := margins; len(rest) > 0; rest = rest[classes:] {
		row := rest[:classes]
		top := greatest(row)
		for i := range row {
			row[i] -= top
		}
	}
	simd.RoundedExp(isa, margins, margins)
	for rest := margins; len(rest) > 0; rest = rest[classes:] {
		row, sum := rest[:classes], 0.0
		for _, v := range row {
			sum += float64(v)
		}
		total := float32(sum)
		for i := range row {
			row[i] /= total
		}
	}
}

// accumulateGaps makes expectiles that cannot cross: each margin of a row after the first stands for a step up.
func accumulateGaps(margins []float32, outputs int) {
	const leastStep = 1e-6
	var buffer [64]float64
	for first, output := 0, 0; first < len(margins); first += len(buffer) {
		// Rounding float64 results keeps the steps XGBoost's even where the sum cancels.
		tails := buffer[:min(len(buffer), len(margins)-first)]
		for i := range tails {
			tails[i] = -math.Abs(float64(margins[first+i]))
		}
		simd.Exp(isa, tails, tails)
		for i, tail := range tails {
			tails[i] = float64(float32(tail))
		}
		simd.Log1p(isa, tails, tails)
		for i, tail := range tails {
			if at := first + i; output > 0 {
				margins[at] = margins[at-1] + (leastStep + (max(margins[at], 0) + float32(tail)))
			}
			if output++; output == outputs {
				output = 0
			}
		}
	}
}
