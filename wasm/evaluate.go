//go:build wasip1

package main

import (
	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/predict"
)

type evaluation struct {
	metricSet
	evaluator *predict.Evaluator
	predictor *predict.Predictor
	byRound   bool
}

// newEvaluation takes the rounds and a request for metrics as settings.
//
//go:wasmexport newEvaluation
func newEvaluation(handle int32, byRound bool) int32 {
	defer report()
	p, r := withRounds(modelAt(handle).Predictor), pullRequest()
	metrics, names := r.metrics(p.Model().MetricParams())
	options := predict.EvalOptions{Configured: metrics, ByRound: byRound}
	if len(metrics) == 0 {
		options.Params = r.params
	}
	if byRound {
		const roundBytes = 4 << 10 // for each metric
		reserve(roundBytes * p.Model().NumRounds() * max(1, len(metrics)))
	}
	e := must(p.NewEvaluator(options))
	if len(metrics) == 0 {
		metrics, names = e.Metrics(), namesOf(e.Metrics())
	}
	return keep(&evaluation{newMetricSet(metrics, names), e, p, byRound})
}

//go:wasmexport evaluate
func evaluate(handle int32, flags abi.Flags, targets, columns int32) {
	defer report()
	e := objects[handle].(*evaluation)
	t := openTable(e.predictor, columns)
	var truth batch
	truth.open(flags, targets)
	e.reserveFor(&t, &truth)
	if !t.divisible || !measureTruth(&truth, t.rows) {
		check(e.evaluator.Add(ctx, t.pullWhole(), pullWhole[float32](&truth)))
		return
	}
	addPart := func(p part) { check(e.evaluator.Add(ctx, t.pullPart(p), pullPart[float32](&truth, p))) }
	// Parts are larger than in predicting, since each one visits an accumulator for every round.
	size := t.partRows(truth.values()/t.rows+1, 8)
	check(e.evaluator.Atomically(func() error { return attempt(func() { truth.eachPart(size, addPart) }) }))
}

// measureTruth reports whether a batch without predictions fits the rows.
func measureTruth(truth *batch, rows int) bool {
	scored := *truth
	scored.predictions = rows
	if scored.targets == 0 {
		scored.targets = truth.labels / rows
	}
	err := scored.measure()
	truth.shape = scored.shape
	return err == nil && scored.shape.Rows == rows
}

func (e *evaluation) reserveFor(t *table, truth *batch) {
	values := 0
	if e.keepsRows(truth) || e.byRound && !e.additive {
		values = t.rows*t.outputs + truth.values() + 2*len(truth.queries) + sortBytes*(int(e.rows())+t.rows)
	}
	if e.byRound && !e.additive {
		values += 3 * t.rows * (t.columns + t.outputs) // the rows themselves, and the walker's form of them
	}
	reserve(4 * values)
}

func (e *evaluation) rows() int64 { return e.evaluator.Rows() }

func (e *evaluation) results() []float64 { return must(e.evaluator.Results()) }

//go:wasmexport learningCurve
func learningCurve(handle int32) {
	defer report()
	e := objects[handle].(*evaluation)
	if !e.byRound {
		refuse(abi.CodeConfig, "this evaluation keeps no learning curve; start it with byRound")
	}
	var rounds []any
	for round, end := e.predictor.Rounds(); round < end; round++ {
		rounds = append(rounds, round)
	}
	pushJSON(object{"rounds", rounds, "values", must(e.evaluator.Curve())})
}
