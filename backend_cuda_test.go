//go:build cuda

package xgeval_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval"
	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/metric"
)

func TestCUDAOpensOrIsUnavailable(t *testing.T) {
	backend, err := xgeval.OpenBackend("cuda")
	if os.Getenv("XGEVAL_REQUIRE_GPU") == "" && err != nil {
		require.ErrorIs(t, err, metric.ErrUnavailable)
		require.Nil(t, backend)
		return
	}
	require.NoError(t, err)
	require.Equal(t, "cuda", backend.Name())
	require.NoError(t, backend.Close())
}

func TestAutoMovesALongJobToTheGPUIfThereIsOne(t *testing.T) {
	if testing.Short() {
		t.Skip("too long for the emulator")
	}
	want := "cpu"
	if gpu, err := xgeval.OpenBackend("cuda"); err == nil {
		want = gpu.Name()
		require.NoError(t, gpu.Close())
	}
	auto, err := xgeval.OpenBackend("auto")
	require.NoError(t, err)
	forest := randomforest.New(randomforest.Shape{Features: 5, Rounds: 3000, Depth: 4, Thresholds: 50}, 1)
	onCPU, err := xgeval.ParseModel(forest.JSON())
	require.NoError(t, err)
	onAuto, err := xgeval.ParseModel(forest.JSON(), xgeval.ModelOptions{Backend: auto})
	require.NoError(t, err)

	const rows = 200_000
	values, truth := forest.Rows(rows, 0.1, 1), xgeval.Data[float32]{Labels: slices.Repeat([]float32{0, 1}, rows/2)}
	x := xgeval.Dense(values, forest.Features)
	expected, err := onCPU.Evaluate(x, truth, "rmse", "auc")
	require.NoError(t, err)
	for range 200 {
		got, err := onAuto.Evaluate(x, truth, "rmse", "auc")
		require.NoError(t, err)
		require.Equal(t, expected, got)
		if auto.Name() == want {
			break
		}
	}
	require.Equal(t, want, auto.Name())
	head := xgeval.Dense(values[:10_000*forest.Features], forest.Features)
	wantLeaves, err := onCPU.Leaves(head)
	require.NoError(t, err)
	leaves, err := onAuto.Leaves(head)
	require.NoError(t, err)
	require.True(t, slices.Equal(wantLeaves, leaves))
	require.NoError(t, onAuto.Close())
	require.NoError(t, auto.Close())
}
