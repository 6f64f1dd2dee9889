package xgbeam_test

import (
	"context"
	"fmt"
	"log"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"

	xgbeam "github.com/xgeval/xgeval/beam"
	"github.com/xgeval/xgeval/predict"
)

func init() {
	register.Function1x0(printResult)
	register.Function1x2(keyByCountry)
	register.Function2x0(printKeyed)
	register.Function1x0(printPredictions)
}

func printResult(r xgbeam.Result) { fmt.Printf("%d rows: %.4g\n", r.Rows, r.Metrics["auc"]) }

// Each shard alone scores 1. Together they score 0.75.
func ExampleScore() {
	p, s := beam.NewPipelineWithRoot()
	rows := beam.Create(s,
		xgbeam.Rows{Labels: []float64{0, 1}, Predictions: []float64{0.1, 0.2}},
		xgbeam.Rows{Labels: []float64{0, 1}, Predictions: []float64{0.8, 0.9}},
	)
	result, err := xgbeam.Score(s, xgbeam.Options{Metrics: []string{"auc"}}, rows)
	if err != nil {
		log.Fatal(err)
	}
	beam.ParDo0(s, printResult, result)
	if _, err := prism.Execute(context.Background(), p); err != nil {
		log.Fatal(err)
	}
	// Output: 4 rows: 0.75
}

type sale struct {
	Country          string
	Sold, Forecasted float64
}

func keyByCountry(s sale) (string, xgbeam.Rows) {
	return s.Country, xgbeam.Rows{Labels: []float64{s.Sold}, Predictions: []float64{s.Forecasted}}
}

func printKeyed(key string, r xgbeam.Result) { fmt.Println(key, r.Metrics) }

func ExampleScorePerKey() {
	p, s := beam.NewPipelineWithRoot()
	sales := beam.Create(s, sale{"fr", 10, 12}, sale{"de", 7, 7}, sale{"fr", 5, 1}, sale{"de", 3, 4})
	results, err := xgbeam.ScorePerKey(s, xgbeam.Options{Metrics: []string{"mae"}}, beam.ParDo(s, keyByCountry, sales))
	if err != nil {
		log.Fatal(err)
	}
	beam.ParDo0(s, printKeyed, results)
	if _, err := prism.Execute(context.Background(), p); err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// de map[mae:0.5]
	// fr map[mae:3]
}

// patient is the first row of diabetes.csv, for which XGBoost predicts 239.56245.
var patient = xgbeam.Rows{Features: []float32{54, 2, 36.1, 115, 163, 98.4, 43, 4, 4.6821, 101}, Labels: []float64{321}}

func printPredictions(r xgbeam.Rows) { fmt.Printf("%.5f\n", r.Predictions) }

func ExamplePredict() {
	ctx := context.Background()
	model, err := xgbeam.LoadModel(ctx, "../examples/data/diabetes.json", xgbeam.ModelOptions{})
	if err != nil {
		log.Fatal(err)
	}
	p, s := beam.NewPipelineWithRoot()
	predicted, err := xgbeam.Predict(s, model, predict.Prediction, beam.Create(s, patient))
	if err != nil {
		log.Fatal(err)
	}
	beam.ParDo0(s, printPredictions, predicted)
	if _, err := prism.Execute(ctx, p); err != nil {
		log.Fatal(err)
	}
	// Output: [239.56245]
}

func printRMSE(r xgbeam.Result) { fmt.Printf("rmse %.2f\n", r.Metrics["rmse"]) }

func init() { register.Function1x0(printRMSE) }

// With no metric named, the result has the objective's own.
func ExampleEvaluate() {
	ctx := context.Background()
	model, err := xgbeam.LoadModel(ctx, "../examples/data/diabetes.json", xgbeam.ModelOptions{})
	if err != nil {
		log.Fatal(err)
	}
	p, s := beam.NewPipelineWithRoot()
	result, err := xgbeam.Evaluate(s, model, xgbeam.Options{}, beam.Create(s, patient))
	if err != nil {
		log.Fatal(err)
	}
	beam.ParDo0(s, printRMSE, result)
	if _, err := prism.Execute(ctx, p); err != nil {
		log.Fatal(err)
	}
	// Output: rmse 81.44
}
