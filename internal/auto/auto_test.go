package auto

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/curve"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

var errFull = errors.New("out of device memory")

// fakeGPU walks trees on the CPU, has no memory to sort or keep rows in, and counts what it is asked.
type fakeGPU struct {
	predict.Backend
	opens, closes, sums, sorts, walked int
}

type fakeForest struct {
	predict.Forest
	gpu *fakeGPU
}

func (g *fakeGPU) Compile(m *model.Model) (predict.Forest, error) {
	forest, err := g.Backend.Compile(m)
	return fakeForest{forest, g}, err
}

func (f fakeForest) Add(margins, values []float32, from, to int) error {
	f.gpu.walked += len(margins)
	return f.Forest.Add(margins, values, from, to)
}

func (fakeForest) Upload([]float32) (predict.Resident, error) { return nil, errFull }

func (g *fakeGPU) Reduce32(*metric.Reduction, metric.Data[float32]) error {
	g.sums++
	return nil
}

func (g *fakeGPU) Areas32([]metric.Data[float32], []metric.Batch[float32], curve.Want) ([]curve.Sums, bool, error) {
	g.sorts++
	return nil, false, errFull
}

func (g *fakeGPU) Areas64([]metric.Data[float64], []metric.Batch[float64], curve.Want) ([]curve.Sums, bool, error) {
	return nil, false, errFull
}

func (g *fakeGPU) Close() error {
	g.closes++
	return nil
}

// newBackend returns a back end with one thread, so that its choices do not depend on the machine.
func newBackend(t *testing.T, opening error) (*Backend, *fakeGPU) {
	host, err := cpu.New(cpu.Options{Threads: 1})
	require.NoError(t, err)
	gpu := &fakeGPU{Backend: host}
	b := New(func() (GPU, error) {
		gpu.opens++
		return gpu, opening
	})
	b.Backend = host
	return b, gpu
}

func requireScore(t *testing.T, b *Backend, name string, rows int) {
	var data metric.Data[float32]
	random := rand.New(rand.NewPCG(1, 1))
	for row := range rows {
		data.Predictions, data.Labels = append(data.Predictions, random.Float32()), append(data.Labels, float32(row%2))
	}
	m, err := metric.New(name, nil)
	require.NoError(t, err)
	want, err := metric.Score(t.Context(), cpu.Default(), m, data)
	require.NoError(t, err)
	got, err := metric.Score(t.Context(), b, m, data)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestSumsAndSmallSortsStayOnTheCPU(t *testing.T) {
	b, gpu := newBackend(t, nil)
	b.forgone = costToOpen
	requireScore(t, b, "logloss", 200_000)
	requireScore(t, b, "auc", 1000)
	require.Equal(t, fakeGPU{Backend: gpu.Backend}, *gpu)
	require.Equal(t, "cpu", b.Name())
}

func TestASortThatDoesNotFitGoesToTheCPU(t *testing.T) {
	b, gpu := newBackend(t, nil)
	b.forgone = costToOpen
	requireScore(t, b, "auc", 50_000)
	require.Equal(t, 1, gpu.sorts)
	require.Equal(t, "cpu", b.Name())
}

func TestWithoutAGPUTheCPUDoesAll(t *testing.T) {
	b, gpu := newBackend(t, metric.ErrUnavailable)
	b.forgone = costToOpen
	requireScore(t, b, "auc", 50_000)
	requireScore(t, b, "auc", 50_000)
	require.NoError(t, b.Close())
	require.Equal(t, fakeGPU{Backend: gpu.Backend, opens: 1}, *gpu)
}

func TestTheGPUOpensOnceItWouldHavePaid(t *testing.T) {
	forest := randomforest.New(randomforest.Shape{Features: 4, Rounds: 100, Depth: 3, Thresholds: 20}, 1)
	m, err := model.Parse(forest.JSON())
	require.NoError(t, err)
	b, gpu := newBackend(t, nil)
	p, err := predict.New(m, b, predict.Options{})
	require.NoError(t, err)
	requireMargins := func(rows int) {
		values := forest.Rows(rows, 0.1, 1)
		x, err := p.Cache(predict.Dense(values, forest.Features))
		require.NoError(t, err)
		got, err := p.Margins(x)
		require.NoError(t, err)
		require.Equal(t, forest.Margins(values, 0, forest.Trees()), got)
	}

	const large = 5000
	requireMargins(large)
	require.Zero(t, gpu.opens)
	b.forgone = costToOpen - b.forgone/2
	requireMargins(10)
	require.Zero(t, gpu.opens)
	requireMargins(large)
	requireMargins(10)
	require.Equal(t, "cuda", b.Name())
	require.NoError(t, errors.Join(p.Close(), b.Close(), b.Close()))
	require.Equal(t, fakeGPU{Backend: gpu.Backend, opens: 1, closes: 1, walked: large}, *gpu)
}
