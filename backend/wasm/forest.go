package wasm

import (
	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/internal/walk"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// A forest is a model that is compiled in the guest. The back end's mutex guards it.
type forest struct {
	backend *Backend
	model   *model.Model
	home    *guest // the one that knows the handle
	handle  int
}

// Compile implements [predict.Backend].
func (b *Backend) Compile(m *model.Model) (predict.Forest, error) {
	f := &forest{backend: b, model: m}
	if err := b.use(f.settleIn); err != nil {
		return nil, err
	}
	return f, nil
}

// settleIn compiles the model unless this guest has it, which one that replaces a crashed guest does not.
func (f *forest) settleIn(g *guest) error {
	if f.home == g {
		return nil
	}
	file, err := f.model.MarshalBinary()
	if err != nil {
		return err
	}
	var with arrays
	with.inputs[abi.Bytes] = inputOf(file)
	if f.handle, err = g.call("compileForest", with); err == nil {
		f.home = g
	}
	return err
}

// BlockRows keeps a block of wide rows from outgrowing the guest's memory.
func (f *forest) BlockRows() int {
	const blockValues = 1 << 20
	return min(walk.BlockRows, max(1, blockValues/(f.model.NumFeatures()+f.model.NumOutputs())))
}

func (f *forest) Add(margins, values []float32, from, to int) error {
	with := arrays{output: abi.AsBytes(margins)}
	with.inputs[abi.BaseMargin] = inputOf(margins)
	return f.walk(with, values, from, to)
}

func (f *forest) Leaves(leaves []int32, values []float32, from, to int) error {
	return f.walk(arrays{output: abi.AsBytes(leaves)}, values, from, to)
}

func (f *forest) walk(with arrays, values []float32, from, to int) error {
	with.inputs[abi.Features] = inputOf(values)
	return f.backend.use(func(g *guest) error {
		if err := f.settleIn(g); err != nil {
			return err
		}
		_, err := g.call("walk", with, f.handle, len(values)/f.model.NumFeatures(), from, to)
		return err
	})
}

func (f *forest) Close() error {
	f.backend.mutex.Lock()
	defer f.backend.mutex.Unlock()
	if f.home != nil && f.home == f.backend.guest {
		f.home.free(f.handle)
	}
	f.home = nil
	return nil
}
