package wasm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/xgeval/xgeval/backend/wasm"
	"github.com/xgeval/xgeval/metric"
)

func ExampleOpen() {
	backend, err := wasm.Open(wasm.Options{MemoryLimit: 64 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer backend.Close()

	auc, _ := metric.New("auc", nil)
	fmt.Println(metric.Score(context.Background(), backend, auc, metric.Data[float32]{
		Predictions: []float32{0.1, 0.4, 0.35, 0.8}, Labels: []float32{0, 0, 1, 1},
	}))
	// Output: 0.75 <nil>
}
