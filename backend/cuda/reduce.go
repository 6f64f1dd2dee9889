//go:build cuda

package cuda

import (
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/internal/reduce"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/metric/formula"
)

// The shape of kernels/reduce.cuh.
const (
	lanes         = 16
	reduceThreads = 256
)

var reduceKernels = [...]string{formula.Pair: "pairs", formula.Row: "rows", formula.Bounds: "bounds"}

// termState and sumState are Term and Sum in kernels/reduce.cuh.
type (
	termState struct {
		input, loss, slot, nonNegative uint32
		settings                       formula.Settings
		losses, weights                sumState
	}
	sumState struct {
		openBefore, openAfter [lanes]float64
		limbs                 [exact.Limbs]int64
		spoiled               uint64
	}
)

// Reduce32 implements [metric.Backend].
func (b *Backend) Reduce32(r *metric.Reduction, data metric.Data[float32]) error {
	return stream(b, r, data)
}

// Reduce64 implements [metric.Backend].
func (b *Backend) Reduce64(r *metric.Reduction, data metric.Data[float64]) error {
	return stream(b, r, data)
}

func stream[F metric.Float](b *Backend, r *metric.Reduction, data metric.Data[F]) error {
	data.Groups, data.Queries = nil, nil
	shape, err := data.Shape()
	if err != nil {
		return err
	}
	const otherColumns = 3 // at most a weight and two bounds
	return b.run(func(j *job) {
		j.windows(shape.Rows, sizeOf[F]()*(shape.PerRow+shape.Targets+otherColumns), func(from, to int) {
			uploadRows(j, data.Slice(from, to)).reduce(j, r, (r.Position+from*shape.Targets)%reduce.Block)
		})
	})
}

// reduce adds the rows to the sums, whose open block holds position elements.
func (r rows[F]) reduce(j *job, to *metric.Reduction, position int) {
	elements := r.shape.Rows * r.shape.Targets
	if elements == 0 || len(to.Terms) == 0 {
		return
	}
	terms := make([]termState, len(to.Terms))
	for i, t := range to.Terms {
		terms[i] = termState{input: uint32(t.Loss.Input()), loss: uint32(t.Loss), slot: uint32(t.Slot), settings: t.Settings}
		terms[i].losses.openBefore = to.Sums[i].Lanes
	}
	terms[0].weights.openBefore, terms[0].nonNegative = to.Weights.Lanes, flag(to.NonNegative)

	module := &reduce32PTX
	if sizeOf[F]() == 8 {
		module = &reduce64PTX
	}
	state, blocks := upload(j, terms), ceilDiv(position+elements, reduce.Block)
	shape := grid{blocks: ceilDiv(blocks*lanes, reduceThreads) * len(terms), threads: reduceThreads}
	for input, name := range reduceKernels {
		if slices.ContainsFunc(terms, func(t termState) bool { return int(t.input) == input }) {
			j.launch(sized[F](module, name), shape, r.predictions, r.labels, r.weights, r.lower, r.upper,
				number(elements), number(r.shape.Targets), number(r.shape.PerRow), number(position), state, number(len(terms)))
		}
	}
	if download(j, terms, state); j.err != nil {
		return
	}
	for i := range terms {
		terms[i].losses.addTo(&to.Sums[i])
	}
	if r.shape.Weights {
		terms[0].weights.addTo(&to.Weights)
	}
}

func (s *sumState) addTo(sum *metric.Sum) {
	sum.Lanes = s.openAfter
	if s.limbs != [exact.Limbs]int64{} {
		sum.Total.AddLimbs(&s.limbs)
	}
	if s.spoiled != 0 {
		sum.Total.Add(math.NaN())
	}
}
