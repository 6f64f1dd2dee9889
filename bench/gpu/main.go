//go:build cuda

// Command gpu times the CUDA back end, for bench/gpu.py.
package main

import (
	"context"
	"os"
	"runtime"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/xgeval/xgeval/backend/cuda"
	"github.com/xgeval/xgeval/bench/internal/timing"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// A job names a metric or a model. Each of its arrays is a file, whose values are repeated so many times.
type job struct {
	Metric                                     string
	Params                                     metric.Params
	Predictions, Labels, Weights, Lower, Upper string
	Model, Values, Margins                     string // Margins receives those of the rows in the file
	Repeats                                    int
	Host                                       bool // also time from host slices
}

type answer struct {
	Resident  float64 `json:"resident"`
	Host      float64 `json:"host"`
	PlainCopy float64 `json:"plain_copy"`
	Value     float64 `json:"value"`
}

type timer struct {
	gpu     *cuda.Backend
	buffers [5][]float32 // kept, because fresh gigabytes are slow to touch
}

func main() {
	t := timer{gpu: timing.Must(cuda.Open(cuda.Options{}))}
	timing.Serve(func(j job) answer {
		if j.Model != "" {
			return t.trees(j)
		}
		return t.metric(j)
	})
}

func (t *timer) load(buffer int, path string, repeats int) []float32 {
	values := timing.Load[float32](path)
	if size := len(values) * repeats; cap(t.buffers[buffer]) < size {
		t.buffers[buffer] = make([]float32, size)
	}
	repeated := t.buffers[buffer][:len(values)*repeats]
	t.gpu.Parallel(repeats, func(_, i int) { copy(repeated[i*len(values):], values) })
	return repeated
}

func (t *timer) metric(j job) (a answer) {
	var data metric.Data[float32]
	paths := []string{j.Predictions, j.Labels, j.Weights, j.Lower, j.Upper}
	for i, column := range []*[]float32{&data.Predictions, &data.Labels, &data.Weights, &data.LabelLower, &data.LabelUpper} {
		*column = t.load(i, paths[i], j.Repeats)
	}
	ctx, m := context.Background(), timing.Must(metric.New(j.Metric, j.Params))
	batch := timing.Must(cuda.Upload(t.gpu, data))
	a.Resident = timing.Best(func() { a.Value = timing.Must(batch.Score(ctx, m))[0] })
	timing.Check(batch.Close())
	if j.Host {
		a.Host = timing.Best(func() { timing.Must(metric.Score(ctx, t.gpu, m, data)) })
		a.PlainCopy = plainCopy(data.Predictions) + plainCopy(data.Labels)
	}
	return a
}

// plainCopy times the driver's own copy of a Go slice to the device.
func plainCopy(values []float32) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	timing.Check(cu.SetCurrentContext(timing.Must(cu.Device(0).RetainPrimaryCtx())))
	size := int64(4 * len(values))
	address := timing.Must(cu.MemAlloc(size))
	defer func() { timing.Check(cu.MemFree(address)) }()
	return timing.Best(func() { timing.Check(cu.MemcpyHtoD(address, unsafe.Pointer(&values[0]), size)) })
}

// trees times what XGBoost does for a CuPy array: rows on the device become predictions on the device.
func (t *timer) trees(j job) (a answer) {
	m, values := timing.Must(model.Load(j.Model)), t.load(0, j.Values, j.Repeats)
	forest := timing.Must(t.gpu.Compile(m))
	rows := timing.Must(forest.(predict.Device).Upload(values))
	timing.Check(rows.Label(metric.Data[float32]{Labels: make([]float32, len(values)/m.NumFeatures())}))
	intercepts := make([]float32, m.NumOutputs())
	for output := range intercepts {
		intercepts[output] = m.Intercept(output)
	}
	a.Resident = timing.Best(func() {
		timing.Check(rows.Start(intercepts))
		timing.Check(rows.Add(0, m.NumTrees()))
		timing.Must(timing.Must(rows.Batch(m.Objective().Transform)).Fetch(0, 1)) // waits for the kernels
	})
	margins := make([]float32, len(values)/m.NumFeatures()*m.NumOutputs())
	timing.Check(rows.Read(margins))
	timing.Check(os.WriteFile(j.Margins, unsafe.Slice((*byte)(unsafe.Pointer(&margins[0])), 4*len(margins)/j.Repeats), 0o600))
	timing.Check(rows.Close())
	timing.Check(forest.Close())

	p, x := timing.Must(predict.New(m, t.gpu, predict.Options{})), predict.Dense(values, m.NumFeatures())
	a.Host = timing.Best(func() { timing.Must(p.Compute(context.Background(), margins, predict.Prediction, x)) })
	timing.Check(p.Close())
	return a
}
