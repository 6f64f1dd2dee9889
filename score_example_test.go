package xgeval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/xgeval/xgeval"
)

func ExampleScore() {
	data := xgeval.Data[float32]{Predictions: []float32{0.1, 0.4, 0.35, 0.8}, Labels: []float32{0, 0, 1, 1}}
	fmt.Println(xgeval.Score("auc", data))

	data.Predictions[3] = 2.3
	_, err := xgeval.Score("logloss", data)
	fmt.Println(err)
	// Output:
	// 0.75 <nil>
	// logloss: row 3: prediction 2.3 is outside [0, 1]; if it is a margin, pass probabilities instead (for a binary model, the sigmoid of the margin)
}

func ExampleScoreAll() {
	data := xgeval.Data[float64]{Predictions: []float64{3, 7}, Labels: []float64{0, 4}}
	options := xgeval.ScoreOptions{Params: xgeval.Params{"huber_slope": "4"}}
	fmt.Println(xgeval.ScoreAll(context.Background(), []string{"rmse", "mphe"}, data, options))
	// Output: [3 4] <nil>
}

func ExampleNewAccumulator() {
	total, err := xgeval.NewAccumulator[float32]([]string{"auc", "error"}, xgeval.ScoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, predictions := range [][]float32{{0.1, 0.2}, {0.8, 0.9}} {
		if err := total.Add(xgeval.Data[float32]{Predictions: predictions, Labels: []float32{0, 1}}); err != nil {
			log.Fatal(err)
		}
		fmt.Println(total.Results())
	}
	// Output:
	// [1 0.5] <nil>
	// [0.75 0.5] <nil>
}

func ExampleOpenBackend() {
	backend, err := xgeval.OpenBackend("auto")
	if err != nil {
		log.Fatal(err)
	}
	defer backend.Close()
	data := xgeval.Data[float32]{Predictions: []float32{1, 4}, Labels: []float32{0, 2}}
	fmt.Println(xgeval.ScoreAll(context.Background(), []string{"mae"}, data, xgeval.ScoreOptions{Backend: backend}))
	// Output: [1.5] <nil>
}
