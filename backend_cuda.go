//go:build cuda

package xgeval

import (
	"github.com/xgeval/xgeval/backend/cuda"
	"github.com/xgeval/xgeval/internal/auto"
)

func openCUDA() (Backend, error) {
	gpu, err := cuda.Open(cuda.Options{})
	if err != nil {
		return nil, err
	}
	return gpu, nil
}

func openAuto() Backend {
	return auto.New(func() (auto.GPU, error) { return cuda.Open(cuda.Options{}) })
}
