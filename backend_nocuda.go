//go:build !cuda

package xgeval

import (
	"fmt"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

func openCUDA() (Backend, error) {
	return nil, fmt.Errorf("cuda: %w: this program was built without the tag cuda; see `make cuda`", metric.ErrUnavailable)
}

func openAuto() Backend { return cpu.Default() }
