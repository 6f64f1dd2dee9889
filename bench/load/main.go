// Command load times model.Load for bench/load.py.
package main

import (
	"os"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/bench/internal/timing"
	"github.com/xgeval/xgeval/model"
)

type job struct {
	Path string
	Row  []float32
}

type answer struct {
	Seconds   float64 `json:"seconds"`
	PeakBytes int     `json:"peak_bytes"`
	Leaves    []int   `json:"leaves"`
}

func main() {
	timing.Serve(func(j job) answer {
		m := timing.Must(model.Load(j.Path))
		a := answer{PeakBytes: peakBytes()}
		for i := range m.NumTrees() {
			a.Leaves = append(a.Leaves, m.Tree(i).Walk(j.Row))
		}
		a.Seconds = timing.Best(func() { timing.Must(model.Load(j.Path)) })
		return a
	})
}

// peakBytes returns the most memory that this process has held so far. It needs Linux.
func peakBytes() int {
	_, rest, _ := strings.Cut(string(timing.Must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	return timing.Must(strconv.Atoi(strings.Fields(rest)[0])) << 10
}
