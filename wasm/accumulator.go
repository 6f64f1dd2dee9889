//go:build wasip1

package main

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/metric"
)

// An accumulator is a metric.Accumulator whose width the host may leave to the first rows.
type accumulator struct {
	metricSet
	narrow *metric.Accumulator[float32]
	wide   *metric.Accumulator[float64]
	bits   int  // which of the two is in use
	fixed  bool // whether the host chose that

	firstRow int64
}

// A metricSet is the metrics of an accumulator or an evaluation.
type metricSet struct {
	metrics  []*metric.Metric
	names    []string
	additive bool
}

func newMetricSet(metrics []*metric.Metric, names []string) metricSet {
	if len(metrics) == 0 {
		refuse(abi.CodeConfig, "the list of metrics is empty")
	}
	return metricSet{metrics, names, !slices.ContainsFunc(metrics, func(m *metric.Metric) bool { return !m.Info().Additive })}
}

// keepsRows reports whether a batch takes memory beyond the call that adds it.
func (s *metricSet) keepsRows(b *batch) bool {
	return !s.additive && (len(b.groups) == 0 || slices.ContainsFunc(s.metrics, func(m *metric.Metric) bool {
		return !m.Info().Additive && !m.Info().Grouped
	}))
}

// sortBytes bounds what sorting takes for a row, in units of the bytes in a value.
const sortBytes = 6

// eitherWidth is what accumulators of both widths do alike. With MarshalBinary in it, the linker would
// keep that method of every type.
type eitherWidth interface {
	Rows() int64
	Result(i int) (float64, error)
	Results() ([]float64, error)
	Curve(column, maxPoints int) (metric.Curve, error)
}

func (a *accumulator) active() eitherWidth {
	if a.bits == 32 {
		return a.narrow
	}
	return a.wide
}

func (a *accumulator) use(bits int) {
	if a.bits = bits; bits == 32 && a.narrow == nil {
		a.narrow = metric.NewAccumulator[float32](backend, a.metrics...)
		a.narrow.StartAt(a.firstRow)
	} else if bits == 64 && a.wide == nil {
		a.wide = metric.NewAccumulator[float64](backend, a.metrics...)
		a.wide.StartAt(a.firstRow)
	}
}

func bitsOf(flags abi.Flags) int { return 32 << (flags & abi.Wide) }

func accumulatorAt(handle int32) *accumulator { return objects[handle].(*accumulator) }

// newAccumulator takes the metrics as a request, and a width of 32, 64 or 0 for that of the first rows.
//
//go:wasmexport newAccumulator
func newAccumulator(bits int32, firstRow float64) int32 {
	defer report()
	a := &accumulator{metricSet: newMetricSet(pullRequest().metrics(nil)), fixed: bits != 0, firstRow: int64(firstRow)}
	a.use(max(32, int(bits)))
	return keep(a)
}

//go:wasmexport restore
func restore() int32 {
	defer report()
	reserve(3 * length(abi.Bytes))
	state := pullAll[byte](abi.Bytes)
	a := &accumulator{bits: must(metric.StateWidth(state))}
	if a.bits == 32 {
		a.narrow = must(metric.Restore[float32](backend, state))
		a.metrics = a.narrow.Metrics()
	} else {
		a.wide = must(metric.Restore[float64](backend, state))
		a.metrics = a.wide.Metrics()
	}
	a.metricSet = newMetricSet(a.metrics, namesOf(a.metrics))
	return keep(a)
}

//go:wasmexport add
func add(handle int32, flags abi.Flags, targets int32) {
	defer report()
	a := accumulatorAt(handle)
	switch {
	case a.fixed:
	case a.active().Rows() == 0:
		a.use(bitsOf(flags))
	case bitsOf(flags) > a.bits:
		refuse(abi.CodeInput, "these rows are float64, but the earlier ones were float32; "+
			"give Float32Arrays throughout, or choose the accumulator's precision")
	}
	var b batch
	b.open(flags, targets)
	a.add(&b)
}

func (a *accumulator) add(b *batch) {
	if a.bits == 32 {
		addBatch(a.narrow, &a.metricSet, b)
	} else {
		addBatch(a.wide, &a.metricSet, b)
	}
}

// sortingBytes bounds the memory for a batch, and for sorting it together with some earlier rows.
func (b *batch) sortingBytes(valueBytes, earlier int) int {
	return valueBytes*(b.values()+sortBytes*(earlier+max(b.labels, b.lower))) + 8*len(b.queries)
}

func addBatch[F metric.Float](a *metric.Accumulator[F], s *metricSet, b *batch) {
	size := int(unsafe.Sizeof(F(0)))
	if s.keepsRows(b) {
		reserve(b.sortingBytes(size, int(a.Rows())))
	}
	if size*b.values() <= partBytes {
		check(a.Add(pullWhole[F](b)))
		return
	}
	check(b.measure())
	if err := a.AddBatch(ctx, outline[F](b.shape)); !errors.Is(err, errOutline) {
		check(err)
	}
	undo := a.Checkpoint()
	if err := attempt(func() { b.eachPart(b.partRows(size), func(p part) { check(a.Add(pullPart[F](b, p))) }) }); err != nil {
		undo()
		check(err)
	}
}

// score is add, results and reset in one call. It returns the first result, and sends them all on request.
//
//go:wasmexport score
func score(handle int32, flags abi.Flags, targets int32, all bool) float64 {
	defer report()
	a := accumulatorAt(handle)
	a.use(bitsOf(flags))
	var b batch
	b.open(flags, targets)
	if a.keepsRows(&b) && a.bits/8*b.values() > partBytes {
		return answerScores(scoreWhole(a, &b), all)
	}
	defer a.reset()
	a.add(&b)
	if all {
		return answerScores(must(a.active().Results()), all)
	}
	return must(a.active().Result(0))
}

// scoreWhole spares metrics that sort a second copy of the rows.
func scoreWhole(a *accumulator, b *batch) []float64 {
	reserve(b.sortingBytes(a.bits/8, 0))
	if a.bits == 32 {
		return must(metric.ScoreAll(ctx, backend, a.metrics, pullWhole[float32](b)))
	}
	return must(metric.ScoreAll(ctx, backend, a.metrics, pullWhole[float64](b)))
}

func answerScores(values []float64, all bool) float64 {
	if all {
		push(0, values)
	}
	return values[0]
}

//go:wasmexport merge
func merge(handle, from int32) {
	defer report()
	a, other := accumulatorAt(handle), accumulatorAt(from)
	switch {
	case a.bits == other.bits:
	case !a.fixed && a.active().Rows() == 0:
		a.use(other.bits)
	case other.active().Rows() == 0:
		other = &accumulator{metricSet: other.metricSet}
		other.use(a.bits)
	default:
		refuse(abi.CodeConfig, "an accumulator of float%d rows cannot be merged into one of float%d", other.bits, a.bits)
	}
	other.reserveRows()
	if a.bits == 32 {
		check(a.narrow.Merge(other.narrow))
	} else {
		check(a.wide.Merge(other.wide))
	}
}

// reserveRows makes sure of room to copy or sort the rows that are kept.
func (a *accumulator) reserveRows() {
	if !a.additive {
		reserve(a.bits / 8 * sortBytes * int(a.active().Rows()))
	}
}

//go:wasmexport reset
func reset(handle int32) { accumulatorAt(handle).reset() }

func (a *accumulator) reset() {
	const worthKeeping = 1 << 14 // rows; the memory of more goes back to the heap
	switch {
	case !a.additive && a.active().Rows() > worthKeeping:
		a.narrow, a.wide = nil, nil
		a.use(a.bits)
	case a.bits == 32:
		a.narrow.Reset()
		a.narrow.StartAt(a.firstRow)
	default:
		a.wide.Reset()
		a.wide.StartAt(a.firstRow)
	}
}

//go:wasmexport save
func save(handle int32) {
	defer report()
	a := accumulatorAt(handle)
	a.reserveRows()
	if a.bits == 32 {
		push(0, must(a.narrow.MarshalBinary()))
	} else {
		push(0, must(a.wide.MarshalBinary()))
	}
}

//go:wasmexport result
func result(handle, i int32) float64 {
	defer report()
	a := accumulatorAt(handle)
	a.reserveRows()
	return must(a.active().Result(int(i)))
}

// The remaining exports serve evaluations too.
type stream interface {
	set() *metricSet
	rows() int64
	results() []float64
}

func (s *metricSet) set() *metricSet { return s }

func (a *accumulator) rows() int64 { return a.active().Rows() }

func (a *accumulator) results() []float64 {
	a.reserveRows()
	return must(a.active().Results())
}

//go:wasmexport names
func names(handle int32) {
	defer report()
	s := objects[handle].(stream).set()
	pushNames(s.metrics, s.names)
}

//go:wasmexport rows
func rows(handle int32) float64 { return float64(objects[handle].(stream).rows()) }

//go:wasmexport results
func results(handle int32) {
	defer report()
	push(0, objects[handle].(stream).results())
}
