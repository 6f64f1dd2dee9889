package metric

import (
	"context"
	"io"
	"slices"

	"github.com/xgeval/xgeval/internal/reduce"
)

// stream keeps the sums of some terms, and of the weights, as batches go by.
type stream[F Float] struct {
	owners      []owner // one for each term
	now, staged *progress
}

// owner is the metric that a term belongs to, which explains its bad rows.
type owner struct {
	metric *Metric
	how    *mean
}

// progress is the state of a stream.
type progress struct {
	Reduction
	unweighted int64 // elements that came without weights
	anyWeight  bool  // tells weights that cancel from weights that are all 0
}

func (p *progress) weight() float64 {
	if p.unweighted == 0 {
		return p.Weights.Float64()
	}
	return p.Weights.Float64() + float64(p.unweighted)
}

func (p *progress) set(other *progress) {
	p.Position, p.unweighted, p.anyWeight = other.Position, other.unweighted, other.anyWeight
	p.Weights.Set(&other.Weights)
	for i := range p.Sums {
		p.Sums[i].Set(&other.Sums[i])
	}
}

func (p *progress) advance(elements int) { p.Position = (p.Position + elements) % reduce.Block }

func (s *stream[F]) addTerms(m *Metric, how *mean, terms ...Term) {
	if s.now == nil {
		s.now, s.staged = new(progress), new(progress)
	}
	for _, p := range []*progress{s.now, s.staged} {
		p.Terms = append(p.Terms, terms...)
		p.Sums = append(p.Sums, make([]Sum, len(terms))...)
		p.NonNegative = p.NonNegative || how.nonNegative
	}
	s.owners = append(s.owners, slices.Repeat([]owner{{m, how}}, len(terms))...)
}

func (s *stream[F]) Stage(ctx context.Context, in *input[F]) error {
	s.staged.set(s.now)
	custom := s.owners[0].how.custom != nil
	if !custom {
		if err := s.reduce(ctx, in); err != nil {
			return err
		}
	}
	if custom || !s.staged.Finite() {
		s.staged.set(s.now)
		if err := s.reduceCarefully(ctx, in); err != nil {
			return err
		}
	}
	if !in.shape.Weights {
		s.staged.unweighted += int64(in.shape.Rows) * int64(in.shape.Targets)
	}
	if s.staged.anyWeight || s.staged.weight() != 0 {
		s.staged.anyWeight = true
		return nil
	}
	_, found, err := in.firstWeighted(ctx)
	s.staged.anyWeight = found
	return err
}

// interruptibleValues is a few milliseconds of work, and enough to keep a GPU's pipeline full.
const interruptibleValues = 1 << 25

// reduce hands the batch to its back end: at once, or in parts if a context may end meanwhile.
func (s *stream[F]) reduce(ctx context.Context, in *input[F]) error {
	step := max(1, interruptibleValues/in.shape.PerRow)
	if in.host == nil || in.shape.Rows <= step || ctx.Done() == nil {
		err := in.Reduce(&s.staged.Reduction)
		s.staged.advance(in.shape.Rows * in.shape.Targets)
		return err
	}
	for from := 0; from < in.shape.Rows; from += step {
		to := min(from+step, in.shape.Rows)
		part := hostBatch[F]{backend: in.backend, data: in.host.Slice(from, to)}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := part.Reduce(&s.staged.Reduction); err != nil {
			return err
		}
		s.staged.advance((to - from) * in.shape.Targets)
	}
	return nil
}

// firstWeighted returns the labels of the batch's first row whose weight is not 0.
func (in *input[F]) firstWeighted(ctx context.Context) (labels []F, found bool, err error) {
	err = in.eachPiece(ctx, func(piece Data[F], _ int64) error {
		row := 0
		if in.shape.Weights {
			if row = slices.IndexFunc(piece.Weights, func(w F) bool { return w != 0 }); row < 0 {
				return nil
			}
		}
		labels = piece.Slice(row, row+1).Labels
		return io.EOF
	})
	if err == io.EOF { //nolint:errorlint // the value returned just above
		return labels, true, nil
	}
	return nil, false, err
}

func (s *stream[F]) Commit() { s.now, s.staged = s.staged, s.now }

func (s *stream[F]) Merge(other *stream[F]) {
	for i := range s.now.Sums {
		other.now.Sums[i].AddTo(&s.now.Sums[i].Total)
	}
	other.now.Weights.AddTo(&s.now.Weights.Total)
	s.now.unweighted += other.now.unweighted
	s.now.anyWeight = s.now.anyWeight || other.now.anyWeight
}

func (s *stream[F]) Reset() {
	p := s.now
	p.Position, p.unweighted, p.anyWeight = 0, 0, false
	p.Weights.Reset()
	for i := range p.Sums {
		p.Sums[i].Reset()
	}
}

func (s *stream[F]) Encode(w *stateWriter) {
	p := s.now
	w.count(int64(p.Position))
	w.count(p.unweighted)
	w.flag(p.anyWeight)
	w.sum(&p.Weights)
	for i := range p.Sums {
		w.sum(&p.Sums[i])
	}
}

func (s *stream[F]) Decode(r *stateReader) {
	p := s.now
	p.Position, p.unweighted, p.anyWeight = int(r.count(reduce.Block-1)), r.count(maxCount), r.flag()
	r.sum(&p.Weights)
	for i := range p.Sums {
		r.sum(&p.Sums[i])
	}
}
