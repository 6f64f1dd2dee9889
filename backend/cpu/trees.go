package cpu

import (
	"github.com/xgeval/xgeval/internal/walk"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

func init() {
	predict.Register("cpu_predictor", func() (predict.Backend, error) { return Default(), nil })
}

// Compile implements [predict.Backend].
func (b *Backend) Compile(m *model.Model) (predict.Forest, error) {
	return forest{walk.New(m, b.isa)}, nil
}

// forest is a [predict.Forest] and a [predict.Preparer] that cannot fail.
type forest struct{ walker *walk.Forest }

func (forest) BlockRows() int { return walk.BlockRows }

func (f forest) Add(margins, values []float32, from, to int) error {
	f.walker.Add(margins, values, from, to)
	return nil
}

func (f forest) AddSparse(margins []float32, offsets, features []int32, values []float32, from, to int) error {
	f.walker.AddSparse(margins, walk.Sparse{Offsets: offsets, Features: features, Values: values}, from, to)
	return nil
}

func (f forest) Leaves(leaves []int32, values []float32, from, to int) error {
	f.walker.Leaves(leaves, values, from, to)
	return nil
}

func (f forest) Prepare(values []float32) (predict.Prepared, error) {
	return prepared{f.walker.Prepare(values)}, nil
}

func (forest) Close() error { return nil }

type prepared struct{ rows *walk.Rows }

func (p prepared) Add(margins []float32, from, to int) error {
	p.rows.Add(margins, from, to)
	return nil
}

func (p prepared) Close() error {
	p.rows.Release()
	return nil
}
