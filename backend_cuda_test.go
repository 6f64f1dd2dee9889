//go:build cuda

package xgeval_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval"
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
	onCPU, err := xgeval.LoadModel("examples/data/cancer.json")
	require.NoError(t, err)
	onAuto, err := xgeval.LoadModel("examples/data/cancer.json", xgeval.ModelOptions{Backend: auto})
	require.NoError(t, err)

	const rows = 2_000_000
	columns := onCPU.Model().NumFeatures()
	values, truth := make([]float32, rows*columns), xgeval.Data[float32]{Labels: make([]float32, rows)}
	for i := range values {
		values[i], truth.Labels[i/columns] = float32(i%997)/float32(1+i%1009), float32(i/columns%2)
	}
	x := xgeval.Dense(values, columns)
	expected, err := onCPU.Evaluate(x, truth, "logloss", "auc")
	require.NoError(t, err)
	for turn := 0; turn < 1000; turn++ {
		got, err := onAuto.Evaluate(x, truth, "logloss", "auc")
		require.NoError(t, err)
		require.Equal(t, expected, got)
		if auto.Name() == want {
			break
		}
	}
	require.Equal(t, want, auto.Name())
	head := xgeval.Dense(values[:300_000*columns], columns)
	wantLeaves, err := onCPU.Leaves(head)
	require.NoError(t, err)
	leaves, err := onAuto.Leaves(head)
	require.NoError(t, err)
	require.True(t, slices.Equal(wantLeaves, leaves))
	require.NoError(t, onAuto.Close())
	require.NoError(t, auto.Close())
}
