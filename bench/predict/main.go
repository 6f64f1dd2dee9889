// Command predict times cpu_predictor for bench/predict.py.
package main

import (
	"context"
	"log"
	"math"
	"slices"
	"testing"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/bench/internal/timing"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

type job struct {
	Model, Values, Margins string // paths; the margins are XGBoost's
	Offsets, Indices       string // paths, if the values are those of a CSR matrix
	Rows                   int    // how many to use; dense rows are repeated if there are too few
	Batch                  int    // rows in a call
	Threads                int
	ISA                    string
}

type answer struct {
	Seconds float64 `json:"seconds"` // for one call
	ISA     string  `json:"isa"`
}

func main() { timing.Serve(run) }

func run(j job) answer {
	backend := timing.Must(cpu.New(cpu.Options{Threads: j.Threads, ISA: j.ISA}))
	m := timing.Must(model.Load(j.Model))
	p := timing.Must(predict.New(m, backend, predict.Options{}))
	batches := j.batches(m.NumFeatures())

	var margins []float32
	for _, batch := range batches {
		margins = append(margins, timing.Must(p.Margins(batch))...)
	}
	if !slices.EqualFunc(margins, load(j.Margins, j.Rows*m.NumOutputs()), sameBits) {
		log.Fatalf("%+v: the margins differ from XGBoost's", j)
	}

	// A batch gets a new result, as it does from XGBoost.
	call := func() {
		for _, batch := range batches {
			timing.Must(p.Compute(context.Background(), nil, predict.Prediction, batch))
		}
	}
	if j.Batch == 1 {
		values, out := load(j.Values, j.Rows*m.NumFeatures()), []float32(nil)
		call = func() {
			for row := range slices.Chunk(values, m.NumFeatures()) {
				out = timing.Must(p.PredictRow(out, row))
			}
		}
		if testing.AllocsPerRun(1, call) > 0 {
			log.Fatalf("%+v: predicting one row allocates", j)
		}
	}
	return answer{timing.Best(call) / float64(len(batches)), backend.ISA()}
}

func (j job) batches(columns int) (batches []predict.Features) {
	if j.Offsets == "" {
		for batch := range slices.Chunk(load(j.Values, j.Rows*columns), j.Batch*columns) {
			batches = append(batches, predict.Dense(batch, columns))
		}
		return batches
	}
	offsets, indices, values := timing.Load[int32](j.Offsets), timing.Load[int32](j.Indices), timing.Load[float32](j.Values)
	for row := 0; row < j.Rows; row += j.Batch {
		start, end, own := offsets[row], offsets[row+j.Batch], slices.Clone(offsets[row:][:j.Batch+1])
		for i := range own {
			own[i] -= start
		}
		batches = append(batches, predict.CSR(own, indices[start:end], values[start:end], columns))
	}
	return batches
}

// load returns the first values of a stored array, which it repeats as often as needed.
func load(path string, count int) []float32 {
	values := timing.Load[float32](path)
	return slices.Repeat(values, (count+len(values)-1)/len(values))[:count]
}

func sameBits(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
