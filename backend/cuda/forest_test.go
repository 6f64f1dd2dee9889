//go:build cuda

package cuda

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// shapes adds the forests that take this back end's own rare paths.
func shapes() []randomforest.Shape {
	return append(randomforest.Shapes(),
		randomforest.Shape{Name: "rows beyond shared memory", Features: 5000, Rounds: 60, Depth: 7, Thresholds: 20, Categorical: 500, Categories: 9},
		randomforest.Shape{Name: "sparse sets", Features: 2, Rounds: 6, Depth: 4, Thresholds: 9, Categorical: 1, Categories: 5000},
		randomforest.Shape{Name: "lone leaves", Features: 2, Rounds: 9, Thresholds: 1},
	)
}

func TestForestsMatchAPlainWalk(t *testing.T) {
	b := open(t, Options{})
	for _, shape := range shapes() {
		t.Run(shape.Name, func(t *testing.T) {
			forest := randomforest.New(shape, 1)
			compiled, err := b.Compile(parse(t, forest))
			require.NoError(t, err)
			for _, rows := range []int{1, 33, 256, 1501} {
				values := forest.Rows(rows, 0.1*float64(rows%2), uint64(rows))
				for _, trees := range [][2]int{{0, forest.Trees()}, {1, 2}, {2, forest.Trees() - 1}} {
					from, to := trees[0], trees[1]
					margins := slices.Repeat([]float32{randomforest.BaseScore}, rows*forest.Outputs)
					require.NoError(t, compiled.Add(margins, values, from, to))
					requireSame(t, forest.Margins(values, from, to), margins)
					leaves := make([]int32, rows*(to-from))
					require.NoError(t, compiled.Leaves(leaves, values, from, to))
					requireSame(t, forest.Leaves(values, from, to), leaves)
				}
			}
			require.NoError(t, compiled.Close())
		})
	}
	require.Zero(t, bytesInUse(t, b))
}

var smallForest = randomforest.New(randomforest.Shape{Features: 10, Rounds: 20, Depth: 5, Thresholds: 40, Stop: 0.1}, 1)

func TestPredictorStreamsRowsBeyondDeviceMemory(t *testing.T) {
	p := predictor(t, parse(t, smallForest), open(t, Options{MemoryLimit: 1 << 20}))
	values := smallForest.Rows(50_000, 0.1, 1)
	got, err := p.Margins(predict.Dense(values, smallForest.Features))
	require.NoError(t, err)
	requireSame(t, smallForest.Margins(values, 0, smallForest.Trees()), got)
}

func TestPredictorByName(t *testing.T) {
	open(t, Options{})
	p, err := predict.Open("gpu_predictor", parse(t, smallForest), predict.Options{})
	require.NoError(t, err)
	require.Equal(t, "cuda", p.Backend().Name())
	values := smallForest.Rows(1000, 0.1, 1)
	x, err := p.Cache(predict.Dense(values, smallForest.Features))
	require.NoError(t, err)
	for _, rounds := range []int{5, 5, 20, 3} {
		view, err := p.WithRange(predict.Rounds(0, rounds))
		require.NoError(t, err)
		got, err := view.Margins(x)
		require.NoError(t, err)
		requireSame(t, smallForest.Margins(values, 0, rounds), got)
	}
	require.NoError(t, p.Close())
}

func TestEvaluationKeepsPredictionsOnTheDevice(t *testing.T) {
	rows := 5000 + many(900_000)
	b, s := open(t, Options{}), newSource[float32](1)
	m, err := model.Load("../../examples/data/cancer.json")
	require.NoError(t, err)
	x := predict.Dense(draw[float32](rows*m.NumFeatures(), s.spread), m.NumFeatures())
	truth := metric.Data[float32]{Labels: draw[float32](rows, s.whole(2)), Weights: s.weights(rows)}
	names := []string{"logloss", "error", "auc", "aucpr"}
	onCPU, onGPU := predictor(t, m, cpu.Default()), predictor(t, m, b)

	want, err := onCPU.Evaluate(x, truth, names...)
	require.NoError(t, err)
	got, err := onGPU.Evaluate(x, truth, names...)
	require.NoError(t, err)
	require.Equal(t, want, got)
	require.Less(t, b.downloaded, rows)

	x, truth = predict.Dense(draw[float32](300*m.NumFeatures(), s.spread), m.NumFeatures()), truth.Slice(0, 300)
	for _, names := range [][]string{names[:2], names} {
		wantCurve, err := onCPU.LearningCurve(x, truth, names...)
		require.NoError(t, err)
		gotCurve, err := onGPU.LearningCurve(x, truth, names...)
		require.NoError(t, err)
		require.Equal(t, wantCurve, gotCurve)
	}
}
