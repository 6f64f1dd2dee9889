package metric

import "context"

// Score returns one metric of data in memory. Once warm, it allocates nothing for small inputs.
func Score[F Float](ctx context.Context, backend Backend, m *Metric, data Data[F]) (float64, error) {
	idle := &m.idle[widthOf[F]()/64]
	a, warm := idle.Get().(*Accumulator[F])
	if !warm {
		a = NewAccumulator[F](backend, m)
	}
	a.host.backend = backend
	value, err := 0.0, a.addData(ctx, &data, true)
	if err == nil {
		value, err = a.result(ctx, 0)
	}
	a.Reset()
	idle.Put(a)
	return value, err
}

// ScoreAll returns several metrics of data in memory, from one pass and at most one sort.
func ScoreAll[F Float](ctx context.Context, backend Backend, metrics []*Metric, data Data[F]) ([]float64, error) {
	a := NewAccumulator[F](backend, metrics...)
	if err := a.addData(ctx, &data, true); err != nil {
		return nil, err
	}
	return a.ResultsContext(ctx)
}
