package metric

import (
	"context"
	"encoding/binary"
	"math"
)

// A saved tally is how its rows are grouped, the sums of its complete groups, and each part of its rows.
// MarshalBinary has fetched those that were on a device.
func (t *rankedTally[F]) Encode(w *stateWriter) {
	w.flag(t.grouped)
	w.flag(t.complete)
	for i := range t.sums {
		w.total(&t.sums[i].scores)
		w.total(&t.sums[i].weights)
		w.total(&t.sums[i].skipped)
	}
	w.count(t.rows.epoch)
	w.count(int64(len(t.rows.parts)))
	for i := range t.rows.parts {
		p := &t.rows.parts[i]
		w.count(p.epoch)
		w.integer(p.position)
		w.count(int64(p.rows))
		w.flag(len(p.data.Weights) > 0)
		w.flag(len(p.data.Queries) > 0)
		for _, values := range [][]F{p.data.Predictions, p.data.Labels, p.data.Weights} {
			writeValues(w, values)
		}
		for _, id := range p.data.Queries {
			w.integer(id)
		}
	}
}

// Decode checks the rows as it would new ones.
func (t *rankedTally[F]) Decode(r *stateReader, l layout) {
	t.layout, t.grouped, t.complete = l, r.flag(), r.flag()
	for i := range t.sums {
		r.total(&t.sums[i].scores)
		r.total(&t.sums[i].weights)
		r.total(&t.sums[i].skipped)
	}
	t.rows.epoch = r.count(maxCount)
	for range r.count(int64(len(r.bytes))) {
		p := readPart[F](r, l, t.rows.epoch)
		if r.failed || !t.admits(&p) {
			r.fail()
			return
		}
		t.queries.Commit()
		t.rows.insert(&p, true)
	}
	needsRows := !t.complete || t.any(func(k rankedKind) bool { return !k.byQuery(true) })
	if (t.complete && !t.grouped) || (needsRows && t.rows.count == 0) || !t.fit(Shape{Groups: t.grouped}) {
		r.fail()
	}
}

func (t *rankedTally[F]) admits(p *part[F]) bool {
	ctx, hasIDs := context.Background(), len(p.data.Queries) > 0
	if p.rows == 0 || (hasIDs && !t.grouped) || !t.fit(Shape{Weights: len(p.data.Weights) > 0, Queries: t.grouped}) ||
		t.checker.check(ctx, machineOf(*t.backend).isa, t.metrics, p, t.layout, t.grouped) != nil {
		return false
	}
	return !t.scoredLater(p) || t.queries.Stage(ctx, t.metrics[0], p) == nil
}

// fit reports whether all metrics take rows of the tally's layout with the fields of a shape.
func (t *rankedTally[F]) fit(s Shape) bool {
	s.Rows, s.Targets, s.PerRow, s.Labels = 1, t.layout.targets, t.layout.perRow, true
	for _, m := range t.metrics {
		if m.def.fits(m, s) != "" {
			return false
		}
	}
	return true
}

func readPart[F Float](r *stateReader, l layout, lastEpoch int64) part[F] {
	p := part[F]{epoch: r.count(lastEpoch), position: r.integer(), rows: int(r.count(int64(len(r.bytes))))}
	weighted, hasIDs := r.flag(), r.flag()
	p.data = Data[F]{Targets: l.targets}
	p.data.Predictions, p.data.Labels = readValues[F](r, p.rows, l.perRow), readValues[F](r, p.rows, l.targets)
	if weighted {
		p.data.Weights = readValues[F](r, p.rows, 1)
	}
	if hasIDs && r.holds(p.rows, 1) {
		p.data.Queries = make([]int64, p.rows)
		for i := range p.data.Queries {
			p.data.Queries[i] = r.integer()
		}
	}
	return p
}

func writeValues[F Float](w *stateWriter, values []F) {
	for _, value := range values {
		if widthOf[F]() == 32 {
			w.bytes = binary.LittleEndian.AppendUint32(w.bytes, math.Float32bits(float32(value)))
		} else {
			w.float(float64(value))
		}
	}
}

func readValues[F Float](r *stateReader, rows, perRow int) []F {
	size := widthOf[F]() / 8
	if !r.holds(perRow, size) || !r.holds(rows, perRow*size) {
		return nil
	}
	values := make([]F, rows*perRow)
	raw := r.take(len(values) * size)
	for i := range values {
		if size == 4 {
			values[i] = F(math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:])))
		} else {
			values[i] = F(math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:])))
		}
	}
	return values
}
