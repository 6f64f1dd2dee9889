package metric

import (
	"context"

	"github.com/xgeval/xgeval/internal/refusal"
)

// family groups the metrics that keep the same kind of state.
type family uint8

const (
	meanFamily family = iota
	customFamily
	varianceFamily
	confusionFamily
	rankedFamily
)

func (f family) additive() bool { return f <= confusionFamily }

// tally is the state of an accumulator's metrics of one family.
type tally[F Float] interface {
	// Stage checks a batch and prepares to add it, but changes no result. Unless Commit follows, the next call
	// of Stage forgets the batch. The batch has rows, and a shape that fits the metrics and earlier batches.
	Stage(ctx context.Context, in *input[F]) error
	Commit()
	// Merge adds a tally of the same metrics and layout, and leaves that one as it is.
	Merge(other tally[F])
	// Result returns the value of the tally's i-th metric. There is at least one row.
	Result(ctx context.Context, i int) (float64, error)
	Reset()
	Encode(w *stateWriter)
	// Decode fills an empty tally. The layout is that of the rows it has seen.
	Decode(r *stateReader, l layout)
}

// sharesTally reports whether one tally serves both metrics.
func sharesTally(a, b *Metric) bool {
	return a.def.family == b.def.family && (a.def.family != confusionFamily || a.argument == b.argument)
}

func newTally[F Float](metrics []*Metric, backend *Backend) tally[F] {
	switch metrics[0].def.family {
	case varianceFamily:
		return &varianceTally[F]{metric: metrics[0]}
	case confusionFamily:
		return &confusionTally[F]{metrics: metrics}
	case rankedFamily:
		return newRankedTally[F](metrics, backend)
	default:
		return newMeanTally[F](metrics)
	}
}

// input is a batch on its way into the tallies.
type input[F Float] struct {
	Batch[F]
	shape   Shape
	backend Backend
	// firstRow is the position of the batch's first row, for messages and for ties that go by row order.
	firstRow int64
	// host is the same rows if they are in host memory, else nil.
	host *Data[F]
	// borrowed promises that the rows stay as they are until the tally is reset, so it need not copy them.
	borrowed bool
}

// pieceValues bounds the memory that fetching takes, and the time between looks at a context.
const pieceValues = 1 << 20

// eachPiece passes the batch through host memory, with the position of each piece's first row.
func (in *input[F]) eachPiece(ctx context.Context, visit func(piece Data[F], firstRow int64) error) error {
	step := max(1, pieceValues/in.shape.PerRow)
	for from := 0; from < in.shape.Rows; from += step {
		if err := ctx.Err(); err != nil {
			return err
		}
		piece, err := in.Fetch(from, min(from+step, in.shape.Rows))
		if err != nil {
			return err
		}
		if err := visit(piece, in.firstRow+int64(from)); err != nil {
			return err
		}
	}
	return nil
}

func errNoWeight(m *Metric) error {
	return refusal.New(ErrUndefined, "%s: every weight is 0, so there is nothing to score", m.Name())
}
