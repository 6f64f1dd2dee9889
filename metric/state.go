package metric

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/xgeval/xgeval/internal/refusal"
)

// A saved accumulator is the signature, the format's version, the width in bits, the metrics with their
// parameters, the row counts and layout, each tally unless there are no rows, and a CRC-32 of all that.
// What a release has saved must open in every later one: a change of any part needs a new version.
const (
	stateSignature = "xgeval"
	stateVersion   = 1
	maxCount       = 1 << 56
)

// MarshalBinary returns the accumulator's metrics and state. Restore reads them on any machine, back end and
// later release, and carries on with the same bits as if nothing had been saved.
func (a *Accumulator[F]) MarshalBinary() ([]byte, error) {
	if ranked := a.rankedTally(); ranked != nil {
		if err := ranked.fetch(context.Background()); err != nil {
			return nil, err
		}
	}
	w := &stateWriter{[]byte(stateSignature)}
	w.count(stateVersion)
	w.count(int64(widthOf[F]()))
	w.count(int64(len(a.metrics)))
	for _, m := range a.metrics {
		w.text(m.Spec())
		w.count(int64(len(m.settings)))
		for _, name := range slices.Sorted(maps.Keys(m.settings)) {
			w.text(name)
			w.text(m.settings[name].text)
		}
	}
	w.count(a.rows)
	w.integer(a.nextRow)
	if a.rows > 0 {
		w.count(int64(a.layout.targets))
		w.count(int64(a.layout.perRow))
		for _, t := range a.tallies {
			t.Encode(w)
		}
	}
	return binary.LittleEndian.AppendUint32(w.bytes, crc32.ChecksumIEEE(w.bytes)), nil
}

// StateWidth returns 32 or 64: the F that Restore needs for a saved accumulator.
func StateWidth(state []byte) (int, error) {
	_, width, err := openState(state)
	return width, err
}

func openState(state []byte) (r *stateReader, width int, err error) {
	if !bytes.HasPrefix(state, []byte(stateSignature)) {
		return nil, 0, refusal.New(ErrState, "these bytes are not a saved accumulator")
	}
	end := len(state) - crc32.Size
	if end < len(stateSignature) || binary.LittleEndian.Uint32(state[end:]) != crc32.ChecksumIEEE(state[:end]) {
		return nil, 0, errDamaged
	}
	r = &stateReader{bytes: state[len(stateSignature):end]}
	if version := r.count(maxCount); version > stateVersion {
		return nil, 0, refusal.New(ErrState, "the accumulator was saved in format %d, and this release reads up to %d; upgrade xgeval", version, stateVersion)
	}
	if width = int(r.count(64)); width != 32 && width != 64 {
		return nil, 0, errDamaged
	}
	return r, width, nil
}

var errDamaged = refusal.New(ErrState, "the saved accumulator is cut off or damaged")

// Restore returns the accumulator that MarshalBinary saved. Custom metrics in it must be registered first.
func Restore[F Float](backend Backend, state []byte) (*Accumulator[F], error) {
	r, width, err := openState(state)
	if err != nil {
		return nil, err
	}
	if width != widthOf[F]() {
		return nil, refusal.New(ErrState, "the accumulator was saved for float%d input, not float%d", width, widthOf[F]())
	}
	metrics, err := readMetrics(r)
	if err != nil {
		return nil, err
	}
	a := NewAccumulator[F](backend, metrics...)
	a.rows, a.nextRow = r.count(maxCount), r.integer()
	if a.rows > 0 {
		a.layout = layout{int(r.count(1<<31 - 1)), int(r.count(1<<31 - 1))}
		shape := Shape{Rows: 1, Targets: a.layout.targets, PerRow: a.layout.perRow, Labels: true, Bounds: true}
		if min(shape.Targets, shape.PerRow) == 0 || a.checkFit(shape) != nil {
			return nil, errDamaged
		}
		for _, t := range a.tallies {
			t.Decode(r, a.layout)
		}
	}
	if r.failed || len(r.bytes) > 0 {
		return nil, errDamaged
	}
	return a, nil
}

// maxStoredValues bounds the metrics of a saved accumulator, each alpha counted, and with them its memory.
const maxStoredValues = 50_000

func readMetrics(r *stateReader) ([]*Metric, error) {
	var metrics []*Metric
	values := 0
	for range r.count(int64(len(r.bytes))) {
		spec, params := r.text(), Params{}
		for range r.count(int64(len(r.bytes))) {
			name := r.text()
			params[name] = r.text()
		}
		if r.failed {
			return nil, errDamaged
		}
		m, err := New(spec, params)
		if err != nil {
			return nil, refusal.New(ErrState, "the saved accumulator cannot be opened here: %v", err)
		}
		values++
		for _, s := range m.settings {
			values += len(s.numbers)
		}
		if values > maxStoredValues {
			return nil, refusal.New(ErrState, "the saved accumulator has more than %d metrics and alphas", maxStoredValues)
		}
		metrics = append(metrics, m)
	}
	return metrics, nil
}
