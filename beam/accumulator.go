package xgbeam

import (
	"context"
	"errors"
	"slices"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

// panel is the metrics of one stage, in a form that reaches workers.
type panel struct {
	Metrics []namedMetric
	Float32 bool

	built []*metric.Metric
}

type namedMetric struct {
	Name   string // in results
	Spec   string
	Params metric.Params
}

// Setup builds the metrics on a worker.
func (p *panel) Setup() error {
	p.built = make([]*metric.Metric, len(p.Metrics))
	for i, m := range p.Metrics {
		var err error
		if p.built[i], err = metric.New(m.Spec, m.Params); err != nil {
			return err
		}
	}
	return nil
}

func (p *panel) newAccumulator() accumulator {
	if p.Float32 {
		return &sized[float32]{Accumulator: metric.NewAccumulator[float32](cpu.Default(), p.built...)}
	}
	return &sized[float64]{Accumulator: metric.NewAccumulator[float64](cpu.Default(), p.built...)}
}

// result reads every metric. One that does not exist for these rows is no error, as other keys may have theirs.
func (p *panel) result(value func(i int) (float64, error)) (Result, error) {
	result := Result{Metrics: map[string]float64{}, Undefined: map[string]string{}}
	for i, m := range p.Metrics {
		switch v, err := value(i); {
		case err == nil:
			result.Metrics[m.Name] = v
		case errors.Is(err, metric.ErrUndefined):
			result.Undefined[m.Name] = err.Error()
		default:
			return result, err
		}
	}
	return result, nil
}

// accumulator is a [metric.Accumulator] of either width.
type accumulator interface {
	add(ctx context.Context, r *Rows) error
	// addQuery adds all rows of one query, of which only sums are kept.
	addQuery(r *Rows) error
	merge(accumulator) error

	Reset()
	Rows() int64
	Result(i int) (float64, error)
	Ties(ctx context.Context, column int) ([]metric.Tie, error)
	MarshalBinary() ([]byte, error)
}

type sized[F metric.Float] struct {
	*metric.Accumulator[F]
	data metric.Data[F]
}

func restore(state []byte) (accumulator, error) {
	if width, _ := metric.StateWidth(state); width == 32 {
		return restoreSized[float32](state)
	}
	return restoreSized[float64](state)
}

func restoreSized[F metric.Float](state []byte) (accumulator, error) {
	a, err := metric.Restore[F](cpu.Default(), state)
	return &sized[F]{Accumulator: a}, err
}

func (a *sized[F]) load(r *Rows) metric.Data[F] {
	a.StartAt(r.Position)
	d := &a.data
	d.Predictions, d.Labels, d.Weights = convert(d.Predictions, r.Predictions), convert(d.Labels, r.Labels), convert(d.Weights, r.Weights)
	d.LabelLower, d.LabelUpper, d.Targets = convert(d.LabelLower, r.LabelLower), convert(d.LabelUpper, r.LabelUpper), r.Targets
	return *d
}

// add takes rows with query ids as rows of a single query: metrics that tell queries apart get them one by one.
func (a *sized[F]) add(ctx context.Context, r *Rows) error {
	a.data.Queries = slices.Grow(a.data.Queries[:0], len(r.Queries))[:len(r.Queries)]
	return r.locate(a.AddContext(ctx, a.load(r)))
}

func (a *sized[F]) addQuery(r *Rows) error {
	data := a.load(r)
	data.Groups, data.Queries = []int{r.count()}, nil
	return a.Add(data)
}

func (a *sized[F]) merge(other accumulator) error { return a.Merge(other.(*sized[F]).Accumulator) }

// convert returns values in another width, in buf if that has the room. In the same width it returns them as they are.
func convert[To, From metric.Float](buf []To, values []From) []To {
	if same, ok := any(values).([]To); ok {
		return same
	}
	buf = slices.Grow(buf[:0], len(values))[:len(values)]
	for i, v := range values {
		buf[i] = To(v)
	}
	return buf
}
