//go:build cuda

package cuda

import (
	"errors"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorgonia.org/cu"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

func TestMissingGPUIsAnOrdinaryError(t *testing.T) {
	_, err := Open(Options{Device: 1000})
	require.ErrorIs(t, err, metric.ErrUnavailable)
}

func TestGoroutinesShareABackend(t *testing.T) {
	b, list := open(t, Options{}), metrics(t, nil, "logloss", "rmse", "auc")
	p, values := predictor(t, parse(t, smallForest), b), smallForest.Rows(2000, 0.1, 1)
	wantMargins := smallForest.Margins(values, 0, smallForest.Trees())
	data := newSource[float32](1).binary(many(600_000))
	want, err := metric.ScoreAll(t.Context(), cpu.Default(), list, data)
	require.NoError(t, err)
	batch, err := Upload(b, data)
	require.NoError(t, err)

	var goroutines sync.WaitGroup
	errs := make([]error, 64)
	for i := range errs {
		goroutines.Go(func() {
			for range many(3) {
				streamed, streamErr := metric.ScoreAll(t.Context(), b, list, data)
				resident, residentErr := batch.Score(t.Context(), list...)
				margins, marginsErr := p.Margins(predict.Dense(values, smallForest.Features))
				errs[i] = errors.Join(errs[i], streamErr, residentErr, marginsErr)
				assert.Equal(t, want, streamed)
				assert.Equal(t, want, resident)
				assert.Equal(t, wantMargins, margins)
			}
		})
	}
	goroutines.Wait()
	require.NoError(t, errors.Join(errs...))
}

func TestWorkBeyondTheLimitIsRefused(t *testing.T) {
	b, s := open(t, Options{MemoryLimit: 1 << 20}), newSource[float32](1)
	large := s.binary(1 << 20)
	_, err := Upload(b, large)
	require.ErrorIs(t, err, ErrMemory)
	_, err = metric.ScoreAll(t.Context(), b, metrics(t, nil, "auc"), large)
	require.ErrorIs(t, err, ErrMemory)
	require.Zero(t, bytesInUse(t, b))
	requireAsOnCPU(t, b, metrics(t, nil, "auc", "rmse"), s.binary(1000))
}

func TestWorkBeyondTheCardIsRefused(t *testing.T) {
	b := open(t, Options{})
	total, err := b.device.TotalMem()
	require.NoError(t, err)
	require.ErrorIs(t, b.run(func(j *job) { allocate[byte](j, int(total)+1) }), ErrMemory)
	requireAsOnCPU(t, b, metrics(t, nil, "auc", "rmse"), newSource[float32](1).binary(1000))
}

func TestUseAfterCloseIsAnError(t *testing.T) {
	b, list, data := open(t, Options{}), metrics(t, nil, "rmse"), newSource[float32](1).binary(10)
	closed, err := Upload(b, data)
	require.NoError(t, err)
	orphan, err := Upload(b, data)
	require.NoError(t, err)
	require.NoError(t, errors.Join(closed.Close(), closed.Close()))
	_, err = closed.Score(t.Context(), list...)
	require.ErrorIs(t, err, ErrClosed)

	require.NoError(t, b.Close())
	_, err = orphan.Score(t.Context(), list...)
	require.ErrorIs(t, err, ErrClosed)
	_, err = metric.ScoreAll(t.Context(), b, list, data)
	require.ErrorIs(t, err, ErrClosed)
	require.NoError(t, orphan.Close())
}

// footprint is what a leak would grow.
type footprint struct{ device, heap int64 }

func measure(t *testing.T, b *Backend) footprint {
	t.Helper()
	require.Zero(t, bytesInUse(t, b))
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	var free, total int64
	require.NoError(t, b.enter(func() (err error) {
		free, total, err = cu.MemInfo()
		return err
	}))
	return footprint{total - free, int64(stats.HeapAlloc)}
}

// requireNoLeak runs a round so many times, after a few that warm the pools.
func requireNoLeak(t *testing.T, b *Backend, rounds int, round func()) {
	t.Helper()
	for range 3 {
		round()
	}
	before := measure(t, b)
	for range rounds {
		round()
	}
	after := measure(t, b)
	require.LessOrEqual(t, after.device, before.device)
	require.Less(t, after.heap, before.heap+1<<20)
}

func TestBatchesAndModelsLeakNothing(t *testing.T) {
	b, list, data := open(t, Options{}), metrics(t, nil, "rmse", "auc"), newSource[float32](1).binary(3000)
	m, x := parse(t, smallForest), predict.Dense(smallForest.Rows(100, 0, 1), smallForest.Features)
	requireNoLeak(t, b, many(10_000), func() {
		batch, err := Upload(b, data)
		require.NoError(t, err)
		_, err = batch.Score(t.Context(), list...)
		require.NoError(t, errors.Join(err, batch.Close()))

		p, err := predict.New(m, b, predict.Options{})
		require.NoError(t, err)
		_, err = p.Evaluate(x, metric.Data[float32]{Labels: data.Labels[:100]})
		require.NoError(t, errors.Join(err, p.Close()))
		require.Zero(t, b.inUse, "only the collector would free this")
	})
}

func TestBackendsLeakNothing(t *testing.T) {
	b, list, data := open(t, Options{}), metrics(t, nil, "rmse"), newSource[float32](1).binary(1<<20)
	round := 0
	requireNoLeak(t, b, many(10_000), func() {
		another, err := Open(Options{})
		require.NoError(t, err)
		if round++; round%500 == 1 { // loading kernels and pinning buffers take milliseconds
			_, err = metric.ScoreAll(t.Context(), another, list, data)
		}
		require.NoError(t, errors.Join(err, another.Close()))
	})
}

func TestAbandonedRowsMakeRoom(t *testing.T) {
	b, list, data := open(t, Options{MemoryLimit: 1 << 20}), metrics(t, nil, "auc"), newSource[float32](1).binary(10_000)
	for range 40 {
		batch, err := Upload(b, data)
		require.NoError(t, err)
		require.NoError(t, metric.NewAccumulator[float32](b, list...).AddBatch(t.Context(), batch))
	}
	require.Zero(t, bytesInUse(t, b))
}
