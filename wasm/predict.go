//go:build wasip1

package main

import (
	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/predict"
)

// An answer is what the host wants for each row.
type answer int32

const (
	predictionAnswer answer = iota
	marginAnswer
	probabilityAnswer
	classAnswer
	leafAnswer
	metricInputAnswer
)

var outputs = [...]predict.Output{
	predictionAnswer: predict.Prediction, marginAnswer: predict.Margin, probabilityAnswer: predict.Probability,
	classAnswer: predict.Class, metricInputAnswer: predict.MetricInput,
}

//go:wasmexport predict
func predictRows(handle int32, want answer, columns int32) {
	defer report()
	p := withRounds(modelAt(handle).Predictor)
	t, width := openTable(p, columns), p.Width(outputs[want])
	if want == leafAnswer {
		width = p.Trees()
	}
	step := t.rows
	if t.divisible && t.rows > 1 {
		step = t.partRows(2*width, 1)
	}
	if step >= t.rows {
		answerPart(p, want, t.pullWhole(), part{to: t.rows}, t.rows, width)
		return
	}
	for from := 0; from < t.rows; from += step {
		clearWindow()
		rows := part{from: from, to: min(from+step, t.rows)}
		answerPart(p, want, t.pullPart(rows), rows, t.rows, width)
	}
}

func answerPart(p *predict.Predictor, want answer, x predict.Features, rows part, allRows, width int) {
	size := (rows.to - rows.from) * width
	if want == leafAnswer {
		leaves, err := p.ComputeLeaves(ctx, scratch[int32](size), x)
		deliver(leaves, err, rows, allRows, width)
		return
	}
	values, err := p.Compute(ctx, scratch[float32](size), outputs[want], x)
	if want != classAnswer {
		deliver(values, err, rows, allRows, width)
		return
	}
	classes := scratch[int32](len(values))
	for i, code := range values {
		classes[i] = int32(code)
	}
	deliver(classes, err, rows, allRows, width)
}

func deliver[T abi.Element](values []T, err error, rows part, allRows, width int) {
	if err != nil {
		if row := rowIn(err); row != nil {
			*row += int64(rows.from)
		}
		check(err)
	}
	if rows.from == 0 {
		begin[T](0, allRows*width)
	}
	write(0, rows.from*width, values)
}
