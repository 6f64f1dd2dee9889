//go:build cuda && tune

package cuda

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorgonia.org/cu"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
)

func best(n int, f func()) float64 {
	b := 1e9
	for range n {
		s := time.Now()
		f()
		b = min(b, time.Since(s).Seconds())
	}
	return b * 1e6
}

func variants(b *Backend, module *string, prefix string, f func(name string)) {
	files, _ := filepath.Glob("/tmp/var/" + prefix + "*.cubin")
	old := *module
	for _, file := range append([]string{"ptx"}, files...) {
		if raw, err := os.ReadFile(file); err == nil {
			*module = string(raw)
		}
		delete(b.modules, module)
		clear(b.loaded)
		f(filepath.Base(file))
	}
	*module = old
}

func TestTuneReduce(t *testing.T) {
	b, s := open(t, Options{}), newSource[float32](1)
	const n, rep = 1_000_000, 128
	up := func(v []float32) uintptr {
		var a array[float32]
		require.NoError(t, b.run(func(j *job) {
			a = allocate[float32](j, len(v)*rep)
			j.owned = nil
			small := upload(j, v)
			for i := range rep {
				cu.MemcpyDtoD(a.slice(i*len(v), 0).address, small.address, int64(4*len(v)))
			}
		}))
		return uintptr(a.address)
	}
	means := draw[float32](n, func() float64 { return math.Exp(s.NormFloat64()) })
	var gam, cnt []float32
	for _, m := range means {
		gam = append(gam, m*float32(s.ExpFloat64()+s.ExpFloat64()+s.ExpFloat64()+s.ExpFloat64())/4)
		k := 0
		for e := s.ExpFloat64(); e < float64(m); e += s.ExpFloat64() {
			k++
		}
		cnt = append(cnt, float32(k))
	}
	bin := s.binary(n)
	M, G, C, P, Y, W := up(means), up(gam), up(cnt), up(bin.Predictions), up(bin.Labels), up(draw[float32](n, s.Float64))
	cases := []struct {
		name string
		p, y uintptr
	}{{"rmse", M, G}, {"rmsle", M, G}, {"mape", M, G}, {"mphe", M, G}, {"logloss", P, Y}, {"error", P, Y}, {"poisson-nloglik", M, C}, {"tweedie-nloglik@1.5", M, C}, {"gamma-deviance", M, G}, {"gamma-nloglik", M, G}}
	fmt.Println("rmse rmsle mape mphe logloss error poisson tweedie gdev gnll (plain/weighted us)")
	variants(b, &reduce32PTX, "reduce", func(name string) {
		fmt.Printf("%-24s", name)
		for _, c := range cases {
			list := metrics(t, nil, c.name)
			for i, w := range []uintptr{0, W} {
				batch, err := Wrap[float32](b, Pointers{Predictions: c.p, Labels: c.y, Weights: w, Rows: n * rep})
				require.NoError(t, err)
				fmt.Printf("%c%.0f", " /"[i], best(8, func() { _, err := batch.Score(t.Context(), list...); require.NoError(t, err) }))
			}
		}
		fmt.Println()
	})
	batch, _ := Wrap[float32](b, Pointers{Predictions: M, Labels: G, Rows: 10})
	list := metrics(t, nil, "rmse")
	fmt.Println("overhead", best(20, func() { batch.Score(t.Context(), list...) }))
}

func TestTuneAreas(t *testing.T) {
	b, s := open(t, Options{}), newSource[float32](1)
	data := s.binary(32_000_000)
	for i := range data.Predictions {
		data.Predictions[i] = float32(1 / (1 + math.Exp(2*s.NormFloat64())))
	}
	batch, err := Upload(b, data)
	require.NoError(t, err)
	list := metrics(t, nil, "auc")
	if os.Getenv("ONCE") != "" {
		batch.Score(t.Context(), list...)
		return
	}
	run := func(name string) {
		var v []float64
		fmt.Println(name, best(8, func() { v, err = batch.Score(t.Context(), list...) }), v, err)
	}
	variants(b, &sortPTX, "sort", run)
	variants(b, &curvePTX, "curve", run)
}

func TestTuneWalk(t *testing.T) {
	b, s := open(t, Options{}), newSource[float32](1)
	values := slices.Repeat(draw[float32](50*50_000, s.NormFloat64), 80)
	var rows, margins array[float32]
	b.run(func(j *job) { rows, margins = upload(j, values), allocate[float32](j, 40_000_000); j.owned = nil })
	for _, name := range []string{"depth6", "depth10"} {
		m, err := model.Load("/tmp/xgeval-bench/model-" + name + ".json")
		require.NoError(t, err)
		c, _ := b.Compile(m)
		f := c.(*forest)
		walk := func() {
			if err := b.run(func(j *job) { f.add(j, margins, rows, 0, m.NumTrees()); cu.NoStream.Synchronize() }); err != nil {
				fmt.Print("!")
			}
		}
		if os.Getenv("ONCE") != "" {
			walk()
			continue
		}
		fmt.Println(name, f.block, best(3, walk))
	}
}

func TestTuneCopy(t *testing.T) {
	s := newSource[float32](1)
	data := s.binary(1_000_000)
	data.Predictions, data.Labels = slices.Repeat(data.Predictions, 64), slices.Repeat(data.Labels, 64)
	list := metrics(t, nil, "rmse")
	for _, pieceBytes = range []int{1 << 18, 1 << 19, 1 << 20, 2 << 20, 4 << 20} {
		b := open(t, Options{})
		fmt.Printf("piece %d:", pieceBytes)
		for _, copyThreads = range []int{2, 4, 6, 8, 12, 16} {
			fmt.Printf(" %d:%.1fGB/s", copyThreads, 512e3/best(3, func() { metric.ScoreAll(t.Context(), b, list, data) }))
		}
		fmt.Println()
	}
}
