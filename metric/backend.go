package metric

import "github.com/xgeval/xgeval/internal/reduce"

// Backend sums losses over data whose sizes have been checked, and whose Weights, if any, are one per row.
// It must be safe for concurrent use, and fails only if its hardware does.
type Backend interface {
	// Name is "cpu", "cuda" or "wasm".
	Name() string
	Reduce32(*Reduction, Data[float32]) error
	Reduce64(*Reduction, Data[float64]) error
}

// What a Backend works on.
type (
	// Reduction lists the losses to sum over a batch, and holds the sums.
	Reduction = reduce.Reduction
	// Term is one loss of a Reduction.
	Term = reduce.Term
	// Sum is one running sum of a Reduction.
	Sum = reduce.Sum
)

// Batch is rows that need not be in host memory, such as those uploaded to a GPU.
type Batch[F Float] interface {
	Shape() Shape
	// Reduce does what a Backend does, where the rows are.
	Reduce(*Reduction) error
	// Fetch returns rows from to to − 1 in host memory, for metrics that finish there and to explain a bad row.
	// If the shape has Groups, it is asked for all rows at once or its groups are ignored.
	Fetch(from, to int) (Data[F], error)
}

// hostBatch is Data with the back end that reduces it.
type hostBatch[F Float] struct {
	backend Backend
	data    Data[F]
	shape   Shape
}

func (h *hostBatch[F]) Shape() Shape { return h.shape }

func (h *hostBatch[F]) Reduce(r *Reduction) error {
	if narrow, ok := any(&h.data).(*Data[float32]); ok {
		return h.backend.Reduce32(r, *narrow)
	}
	return h.backend.Reduce64(r, *any(&h.data).(*Data[float64]))
}

func (h *hostBatch[F]) Fetch(from, to int) (Data[F], error) { return h.data.Slice(from, to), nil }
