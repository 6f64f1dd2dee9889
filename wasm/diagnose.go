//go:build wasip1

package main

import (
	"github.com/xgeval/xgeval/diagnose"
	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/metric"
)

// Diagnostics pass over the rows more than once, so these come into the guest whole.
func pullData[F metric.Float](flags abi.Flags, targets int32) metric.Data[F] {
	var b batch
	b.open(flags, targets)
	return pullWhole[F](&b)
}

// atWidth runs the one of two instances of a diagnostic that suits the batch.
func atWidth[Option, Result any](
	flags abi.Flags, targets int32, option Option,
	narrow func(metric.Data[float32], Option) (Result, error), wide func(metric.Data[float64], Option) (Result, error),
) Result {
	if flags&abi.Wide == 0 {
		return must(narrow(pullData[float32](flags, targets), option))
	}
	return must(wide(pullData[float64](flags, targets), option))
}

//go:wasmexport calibration
func calibration(flags abi.Flags, targets, bins int32) {
	defer report()
	pushJSON(listOf(atWidth(flags, targets, int(bins), diagnose.Calibration, diagnose.Calibration), func(b diagnose.CalibrationBin) object {
		return object{"lower", b.Lower, "upper", b.Upper, "weight", b.Weight, "predicted", b.Predicted, "observed", b.Observed}
	}))
}

func confusionAt[F metric.Float](d metric.Data[F], thresholds []float64) ([]diagnose.Confusion, error) {
	return diagnose.ConfusionAt(d, thresholds...)
}

//go:wasmexport confusion
func confusion(flags abi.Flags, targets int32) {
	defer report()
	const matrixBytes = 1 << 10
	reserve(matrixBytes * length(abi.Thresholds))
	pushJSON(listOf(atWidth(flags, targets, pullAll[float64](abi.Thresholds), confusionAt, confusionAt), func(c diagnose.Confusion) object {
		return object{
			"threshold", c.Threshold, "truePositives", c.TruePositives, "falsePositives", c.FalsePositives,
			"falseNegatives", c.FalseNegatives, "trueNegatives", c.TrueNegatives,
		}
	}))
}

// reserveSquare makes sure of room for a matrix and its text.
func reserveSquare(side int) {
	side = min(side, diagnose.MaxBins)
	reserve(32 * side * side)
}

func classMatrix[F metric.Float](d metric.Data[F], _ struct{}) ([][]float64, error) {
	reserveSquare(len(d.Predictions) / max(1, len(d.Labels)))
	return diagnose.ClassConfusion(d)
}

//go:wasmexport classConfusion
func classConfusion(flags abi.Flags, targets int32) {
	defer report()
	pushJSON(atWidth(flags, targets, struct{}{}, classMatrix, classMatrix))
}

//go:wasmexport residuals
func residuals(flags abi.Flags, targets, bins int32) {
	defer report()
	h := atWidth(flags, targets, int(bins), diagnose.Residuals, diagnose.Residuals)
	pushJSON(object{"edges", h.Edges, "weights", h.Weights})
}

//go:wasmexport density
func density(flags abi.Flags, targets, bins int32) {
	defer report()
	reserveSquare(int(bins))
	g := atWidth(flags, targets, int(bins), diagnose.Density, diagnose.Density)
	pushJSON(object{"edges", g.Edges, "weights", g.Weights})
}
