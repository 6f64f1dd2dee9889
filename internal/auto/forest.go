package auto

import (
	"errors"
	"sync"

	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// chooser is a model on the CPU, and on the GPU from the first table that is worth it.
type chooser struct {
	predict.Forest
	backend *Backend
	model   *model.Model

	compile sync.Once
	onGPU   predict.Forest // nil if that failed
}

// Compile implements [predict.Backend].
func (b *Backend) Compile(m *model.Model) (predict.Forest, error) {
	onCPU, err := b.Backend.Compile(m)
	if err != nil {
		return nil, err
	}
	return &chooser{Forest: onCPU, backend: b, model: m}, nil
}

func (c *chooser) For(rows int) predict.Forest {
	m := c.model
	gpu := c.backend.gpuFor(float64(rows)*float64(m.NumTrees())*costOfTree, 4*rows*(m.NumFeatures()+2*m.NumOutputs()), 1)
	if gpu == nil {
		return c.Forest
	}
	c.compile.Do(func() {
		if compiled, err := gpu.Compile(m); err == nil {
			c.onGPU = lenient{compiled}
		}
	})
	if c.onGPU == nil {
		return c.Forest
	}
	c.backend.used.Store(true)
	return c.onGPU
}

func (c *chooser) Close() error {
	if c.onGPU == nil {
		return c.Forest.Close()
	}
	return errors.Join(c.onGPU.Close(), c.Forest.Close())
}

// lenient is a forest on the GPU that streams the rows for which it has no room.
type lenient struct{ predict.Forest }

func (l lenient) Upload(values []float32) (predict.Resident, error) {
	if device, ok := l.Forest.(predict.Device); ok {
		if resident, err := device.Upload(values); err == nil {
			return resident, nil
		}
	}
	return nil, errors.ErrUnsupported
}
