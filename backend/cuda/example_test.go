//go:build cuda

package cuda_test

import (
	"context"
	"fmt"
	"log"

	"github.com/xgeval/xgeval"
	"github.com/xgeval/xgeval/backend/cuda"
	"github.com/xgeval/xgeval/metric"
)

// These examples have no recorded output, because they need a GPU.

func ExampleUpload() {
	gpu, err := cuda.Open(cuda.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer gpu.Close()

	batch, err := cuda.Upload(gpu, metric.Data[float32]{
		Predictions: []float32{0.1, 0.4, 0.35, 0.8},
		Labels:      []float32{0, 0, 1, 1},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer batch.Close()
	metrics, _ := metric.NewList([]string{"auc", "error"}, nil)
	fmt.Println(batch.Score(context.Background(), metrics...))
}

func ExampleOpen() {
	gpu, err := cuda.Open(cuda.Options{MemoryLimit: 2 << 30})
	if err != nil {
		log.Fatal(err)
	}
	defer gpu.Close()

	m, err := xgeval.LoadModel("../../examples/data/cancer.json", xgeval.ModelOptions{Backend: gpu})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer m.Close()
	columns := m.Model().NumFeatures()
	fmt.Println(m.Predict(xgeval.Dense(make([]float32, columns), columns)))
}
