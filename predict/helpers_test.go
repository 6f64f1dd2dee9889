package predict_test

import (
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

type truth = metric.Data[float32]

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

// must unwraps a result that the test is not about.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func refused(t *testing.T, err, kind error, text string) {
	t.Helper()
	require.ErrorIs(t, err, kind)
	require.ErrorContains(t, err, text)
}

// stump is a tree that sends values below a threshold, and missing ones, left.
func stump(feature int, threshold, left, right float32) model.TreeSpec {
	return model.TreeSpec{Nodes: []model.Node{model.Split(feature, threshold, 1, 2, true), model.Leaf(left), model.Leaf(right)}}
}

func onCPU(spec model.Spec, o predict.Options) *predict.Predictor {
	return must(predict.New(must(model.New(spec)), cpu.Default(), o))
}

// echo returns a model without trees, whose margins are whatever base margin it is given.
func echo(objective string, outputs int, margins ...float32) (*predict.Predictor, predict.Features) {
	p := onCPU(model.Spec{Objective: objective, Outputs: outputs, Features: 1}, predict.Options{})
	return p, predict.Dense(make([]float32, len(margins)/outputs), 1).WithBaseMargin(margins)
}

var smallShape = randomforest.Shape{Features: 6, Rounds: 10, Depth: 4, Thresholds: 40, Categorical: 1, Categories: 5}

func random(shape randomforest.Shape, b predict.Backend, o predict.Options) (*randomforest.Forest, *predict.Predictor) {
	f := randomforest.New(shape, 1)
	return f, must(predict.New(must(model.Parse(f.JSON())), b, o))
}

// A spy is the CPU back end with tiny blocks. It counts its work and the things it has handed out.
type spy struct {
	*cpu.Backend
	device bool
	steps  atomic.Int64 // rows times trees
	open   atomic.Int64
	reads  atomic.Int64 // of margins from the device
}

func eachSpy(t *testing.T, test func(*testing.T, *spy)) {
	t.Run("host", func(t *testing.T) { test(t, &spy{Backend: cpu.Default()}) })
	t.Run("device", func(t *testing.T) { test(t, &spy{Backend: cpu.Default(), device: true}) })
}

func (s *spy) Compile(m *model.Model) (predict.Forest, error) {
	s.open.Add(1)
	f := spyForest{must(s.Backend.Compile(m)), s, m}
	if s.device {
		return spyDevice{f}, nil
	}
	return f, nil
}

type spyForest struct {
	predict.Forest
	spy   *spy
	model *model.Model
}

func (spyForest) BlockRows() int { return 7 }

func (f spyForest) Add(margins, values []float32, from, to int) error {
	f.spy.steps.Add(int64(len(values) / f.model.NumFeatures() * (to - from)))
	return f.Forest.Add(margins, values, from, to)
}

func (f spyForest) Leaves(leaves []int32, values []float32, from, to int) error {
	f.spy.steps.Add(int64(len(leaves)))
	return f.Forest.Leaves(leaves, values, from, to)
}

func (f spyForest) Close() error {
	f.spy.open.Add(-1)
	return nil
}

type spyDevice struct{ spyForest }

func (d spyDevice) Upload(values []float32) (predict.Resident, error) {
	d.spy.open.Add(1)
	return &spyResident{spyForest: d.spyForest, values: slices.Clone(values)}, nil
}

type spyResident struct {
	spyForest
	values, margins []float32
	truth           truth
}

func (r *spyResident) Start(margins []float32) error {
	r.margins = slices.Repeat(margins, len(r.values)/r.model.NumFeatures()*r.model.NumOutputs()/len(margins))
	return nil
}

func (r *spyResident) Add(from, to int) error {
	rows := slices.Collect(slices.Chunk(r.values, r.model.NumFeatures()))
	for i, row := range rows {
		if err := r.spyForest.Add(r.margins[i*r.model.NumOutputs():][:r.model.NumOutputs()], row, from, to); err != nil {
			return err
		}
	}
	return nil
}

func (r *spyResident) Read(dst []float32) error {
	r.spy.reads.Add(1)
	copy(dst, r.margins)
	return nil
}

func (r *spyResident) Label(t truth) error {
	r.truth = t
	return nil
}

func (r *spyResident) Batch(t model.Transform) (metric.Batch[float32], error) {
	if t != model.Identity {
		return nil, errors.ErrUnsupported
	}
	d := r.truth
	d.Predictions = r.margins
	return spyBatch{r.spy, d}, nil
}

type spyBatch struct {
	spy  *spy
	data truth
}

func (b spyBatch) Shape() metric.Shape               { return must(b.data.Shape()) }
func (b spyBatch) Reduce(r *metric.Reduction) error  { return b.spy.Reduce32(r, b.data) }
func (b spyBatch) Fetch(from, to int) (truth, error) { return b.data.Slice(from, to), nil }
