package predict_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// These time what surrounds the tree walk. A model of one stump shows that work alone, and one of 200 trees
// its share. Vary GOMAXPROCS to see what threads add.

const benchRows, benchFeatures = 100_000, 50

var (
	oneStump  = randomforest.Shape{Features: benchFeatures, Rounds: 1, Depth: 1, Thresholds: 200}
	manyTrees = randomforest.Shape{Features: benchFeatures, Rounds: 200, Depth: 6, Thresholds: 200}
)

func benchModel(shape randomforest.Shape, objective string, o predict.Options) (*predict.Predictor, []float32) {
	f := randomforest.New(shape, 1)
	file := bytes.Replace(f.JSON(), []byte("reg:squarederror"), []byte(objective), 1)
	return must(predict.New(must(model.Parse(file)), cpu.Default(), o)), f.Rows(benchRows, 0.1, 1)
}

func perRow(b *testing.B, name string, rows int, work func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			work()
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
	})
}

func BenchmarkInput(b *testing.B) {
	dst := make([]float32, benchRows)
	for _, shape := range []randomforest.Shape{oneStump, manyTrees} {
		p, values := benchModel(shape, "reg:squarederror", predict.Options{})
		zeroIsMissing := must(predict.New(p.Model(), cpu.Default(), predict.Options{Missing: new(float32)}))
		for _, rows := range []int{1, 16, benchRows} {
			forms := everyForm(values[:rows*benchFeatures], p.FeatureNames())
			name := fmt.Sprintf("trees=%d/rows=%d/form=", shape.Rounds, rows)
			for _, form := range []string{"float32", "float64", "named", "shuffled", "sparse"} {
				x := forms[form]
				perRow(b, name+form, rows, func() { must(p.Compute(b.Context(), dst, predict.Margin, x)) })
			}
			x := forms["float32"]
			perRow(b, name+"missing", rows, func() { must(zeroIsMissing.Compute(b.Context(), dst, predict.Margin, x)) })
		}
	}
}

func BenchmarkRow(b *testing.B) {
	for _, shape := range []randomforest.Shape{oneStump, manyTrees} {
		p, values := benchModel(shape, "binary:logistic", predict.Options{})
		dst, row, named := make([]float32, 1), values[:benchFeatures], map[string]any{}
		for feature, name := range p.FeatureNames() {
			named[name] = float64(row[feature])
		}
		name := fmt.Sprintf("trees=%d/call=", shape.Rounds)
		perRow(b, name+"PredictRow", 1, func() { must(p.PredictRow(dst, row)) })
		perRow(b, name+"Predict", 1, func() { must(p.Predict(predict.Dense(row, benchFeatures))) })
		perRow(b, name+"PredictNamed", 1, func() { must(p.PredictNamed(named)) })
	}
}

func BenchmarkTransform(b *testing.B) {
	for _, c := range []struct {
		objective string
		outputs   int
	}{
		{"reg:squarederror", 1}, {"binary:logistic", 1}, {"count:poisson", 1}, {"multi:softprob", 3}, {"multi:softprob", 10},
		{"multi:softmax", 10}, {"reg:quantileerror", 3}, {"reg:expectileerror", 3},
	} {
		margins := normals(benchRows * c.outputs)
		p, x := echo(c.objective, c.outputs, margins...)
		dst := make([]float32, len(margins))
		perRow(b, fmt.Sprintf("%s/outputs=%d", c.objective, c.outputs), benchRows, func() {
			must(p.Compute(b.Context(), dst, predict.Prediction, x))
		})
	}
}

func BenchmarkLinear(b *testing.B) {
	values := normals(benchRows * benchFeatures)
	for _, outputs := range []int{1, 10} {
		p := onCPU(model.Spec{Features: benchFeatures, Outputs: outputs, Linear: normals((benchFeatures + 1) * outputs)}, predict.Options{})
		dst := make([]float32, benchRows*outputs)
		for _, rows := range []int{1, benchRows} {
			x := predict.Dense(values[:rows*benchFeatures], benchFeatures)
			perRow(b, fmt.Sprintf("outputs=%d/rows=%d", outputs, rows), rows, func() { must(p.Compute(b.Context(), dst, predict.Margin, x)) })
		}
	}
}

func BenchmarkEvaluate(b *testing.B) {
	p, values := benchModel(manyTrees, "binary:logistic", predict.Options{})
	for _, rows := range []int{100, benchRows} {
		x, labels := predict.Dense(values[:rows*benchFeatures], benchFeatures), truth{Labels: draws(rows, 2, 1)}
		name := fmt.Sprintf("rows=%d/call=", rows)
		perRow(b, name+"Predict", rows, func() { must(p.Predict(x)) })
		for _, metric := range []string{"logloss", "auc"} {
			perRow(b, name+"Evaluate/"+metric, rows, func() { must(p.Evaluate(x, labels, metric)) })
			perRow(b, name+"LearningCurve/"+metric, rows, func() { must(p.LearningCurve(x, labels, metric)) })
		}
	}
}

func normals(n int) []float32 {
	random, values := rand.New(rand.NewPCG(1, 1)), make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func BenchmarkSparse(b *testing.B) {
	const rows, features = 10_000, 500
	shape := manyTrees
	shape.Features = features
	f, p := random(shape, cpu.Default(), predict.Options{})
	dst := make([]float32, rows)
	for _, present := range []float64{0.01, 0.05, 0.1, 0.2, 0.5} {
		values := f.Rows(rows, 1-present, 1)
		for form, x := range map[string]predict.Features{"dense": predict.Dense(values, features), "sparse": sparse(values, features, slices.All)} {
			perRow(b, fmt.Sprintf("present=%v/form=%s", present, form), rows, func() { must(p.Compute(b.Context(), dst, predict.Margin, x)) })
		}
	}
}
