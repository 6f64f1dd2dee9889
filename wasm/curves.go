//go:build wasip1

package main

import (
	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/metric"
)

// curves sends the thresholds and the two axes of the ROC curve or else the precision-recall curve.
//
//go:wasmexport curves
func curves(flags abi.Flags, targets, column, maxPoints int32, roc bool) {
	defer report()
	a := &accumulator{metricSet: newMetricSet([]*metric.Metric{must(metric.New("average-precision", nil))}, nil)}
	a.use(bitsOf(flags))
	var b batch
	b.open(flags, targets)
	a.add(&b)
	const pointBytes = 96 // five arrays, three of which grow by appending
	points := int(a.rows())
	if maxPoints > 0 {
		points = min(points, int(maxPoints))
	}
	reserve(pointBytes * points)
	c := must(a.active().Curve(int(column), int(maxPoints)))
	axes := c.PrecisionRecall
	if roc {
		axes = c.ROC
	}
	first, second := axes()
	push(0, c.Thresholds)
	push(1, first)
	push(2, second)
}
