package metric_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

func ExampleScore() {
	quantile, err := metric.New("quantile", metric.Params{"quantile_alpha": "[0.1,0.9]"})
	if err != nil {
		log.Fatal(err)
	}
	data := metric.Data[float64]{Predictions: []float64{0, 4, 1, 2}, Labels: []float64{1, 2}}
	value, err := metric.Score(context.Background(), cpu.Default(), quantile, data)
	fmt.Printf("%.3f %v\n", value, err)
	// Output: 0.125 <nil>
}

func ExampleFromJSON() {
	mphe, err := metric.FromJSON([]byte(`{"name":"mphe","pseudo_huber_param":{"huber_slope":"0.1"}}`))
	if err == nil {
		mphe, err = mphe.With(metric.Params{"huber_slope": "2"})
	}
	if err != nil {
		log.Fatal(err)
	}
	saved, err := json.Marshal(mphe)
	fmt.Println(string(saved), err)
	// Output: {"name":"mphe","pseudo_huber_param":{"huber_slope":"2"}} <nil>
}

func ExampleRegister() {
	err := metric.Register(metric.Loss{
		Name: "shortfall", Description: "Mean demand that the forecast does not cover",
		Element: func(forecast, demand float64) float64 { return math.Max(0, demand-forecast) },
	})
	if err != nil {
		log.Fatal(err)
	}
	shortfall, _ := metric.New("shortfall", nil)
	data := metric.Data[float32]{Predictions: []float32{10, 10}, Labels: []float32{7, 13}}
	fmt.Println(metric.Score(context.Background(), cpu.Default(), shortfall, data))
	// Output: 1.5 <nil>
}

// Workers send their state as bytes, and the totals merge exactly.
func ExampleRestore() {
	mae, _ := metric.New("mae", nil)
	total := metric.NewAccumulator[float32](cpu.Default(), mae)
	for _, predictions := range [][]float32{{1, 2}, {3, 6}} {
		worker := metric.NewAccumulator[float32](cpu.Default(), mae)
		if err := worker.Add(metric.Data[float32]{Predictions: predictions, Labels: []float32{0, 0}}); err != nil {
			log.Fatal(err)
		}
		state, _ := worker.MarshalBinary()

		received, err := metric.Restore[float32](cpu.Default(), state)
		if err == nil {
			err = total.Merge(received)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(total.Results())
	// Output: [3] <nil>
}

func ExampleRowError() {
	mape, _ := metric.New("mape", nil)
	data := metric.Data[float32]{Predictions: []float32{1, 3}, Labels: []float32{2, 0}}
	_, err := metric.Score(context.Background(), cpu.Default(), mape, data)
	if bad, ok := errors.AsType[*metric.RowError](err); ok {
		fmt.Println(bad.Row, bad.Field)
	}
	// Output: 1 label
}
