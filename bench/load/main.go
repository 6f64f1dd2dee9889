// Command load times model.Load for bench/load.py.
package main

import (
	"log"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/bench/internal/timing"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

type job struct {
	Path            string
	Values, Margins string // paths of some rows, and of XGBoost's margins for them
}

type answer struct {
	Seconds      float64 `json:"seconds"`
	PeakBytes    int     `json:"peak_bytes"`
	FirstSeconds float64 `json:"first_seconds"` // with the first prediction, which lays the trees out
	FirstBytes   int     `json:"first_bytes"`
}

func main() {
	timing.Serve(func(j job) (a answer) {
		load := func() *model.Model { return timing.Must(model.Load(j.Path)) }
		m := load()
		a.PeakBytes = peakBytes()
		rows := predict.Dense(timing.Load[float32](j.Values), m.NumFeatures())
		margins := func(m *model.Model) []float32 {
			return timing.Must(timing.Must(predict.New(m, oneCore, predict.Options{})).Margins(rows))
		}
		if !slices.Equal(margins(m), timing.Load[float32](j.Margins)) {
			log.Fatalf("%s: the margins differ from XGBoost's", j.Path)
		}
		a.FirstBytes = peakBytes()
		a.Seconds = timing.Best(func() { load() })
		a.FirstSeconds = timing.Best(func() { margins(load()) })
		return a
	})
}

var oneCore = timing.Must(cpu.New(cpu.Options{Threads: 1}))

// peakBytes returns the most memory that this process has held so far. It needs Linux.
func peakBytes() int {
	_, rest, _ := strings.Cut(string(timing.Must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	return timing.Must(strconv.Atoi(strings.Fields(rest)[0])) << 10
}
