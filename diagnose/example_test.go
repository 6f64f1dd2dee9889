package diagnose_test

import (
	"fmt"
	"log"

	"github.com/xgeval/xgeval/diagnose"
	"github.com/xgeval/xgeval/metric"
)

var classified = metric.Data[float64]{Predictions: []float64{0.1, 0.4, 0.35, 0.8}, Labels: []float64{0, 0, 1, 1}}

func ExampleCalibration() {
	bins, err := diagnose.Calibration(classified, 2)
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range bins {
		fmt.Printf("%g rows: predicted %.2f, observed %.2f\n", b.Weight, b.Predicted, b.Observed)
	}
	// Output:
	// 3 rows: predicted 0.28, observed 0.33
	// 1 rows: predicted 0.80, observed 1.00
}

func ExampleConfusionAt() {
	matrices, err := diagnose.ConfusionAt(classified, 0.3, 0.5)
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range matrices {
		fmt.Printf("%+v\n", m)
	}
	// Output:
	// {Threshold:0.3 TruePositives:2 FalsePositives:1 FalseNegatives:0 TrueNegatives:1}
	// {Threshold:0.5 TruePositives:1 FalsePositives:0 FalseNegatives:1 TrueNegatives:2}
}

func ExampleResiduals() {
	h, err := diagnose.Residuals(metric.Data[float32]{Predictions: []float32{2, 4, 5, 9}, Labels: []float32{4, 4, 6, 7}}, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(h.Edges, h.Weights)
	// Output: [-2 0 2] [1 3]
}

func ExampleClassConfusion() {
	fmt.Println(diagnose.ClassConfusion(metric.Data[float32]{
		Predictions: []float32{0.7, 0.2, 0.1, 0.1, 0.3, 0.6, 0.2, 0.2, 0.6}, Labels: []float32{0, 1, 2},
	}))
	// Output: [[1 0 0] [0 0 1] [0 0 1]] <nil>
}

func ExampleDensity() {
	fmt.Println(diagnose.Density(metric.Data[float32]{Predictions: []float32{2, 4, 7, 9}, Labels: []float32{1, 6, 6, 7}}, 2))
	// Output: {[1 5 9] [[1 0] [1 2]]} <nil>
}
