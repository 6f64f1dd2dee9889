package xgbeam

import (
	"fmt"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/typex"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/xgeval/xgeval/metric"
)

// DefaultRangeSize is Options.RangeSize unless that is set.
const DefaultRangeSize = 1 << 21

// Options choose the metrics, and how they are worked out.
type Options struct {
	// Metrics names the metrics, as in XGBoost. With a model, none means the objective's own.
	Metrics []string
	// Params holds their parameters. With a model, they override the stored ones.
	Params metric.Params
	// ByQuery says that the rows have query ids. Ranking metrics, auc and aucpr are then means over the queries,
	// and refuse rows that contradict it.
	ByQuery bool
	// Float32 rounds the numbers as XGBoost does. With a model it is implied.
	Float32 bool
	// RangeSize is about how many scores one worker sorts at a time for auc and the other areas.
	RangeSize int
}

func init() {
	register.Function1x2(addEmptyKey)
	register.Function1x2(noRows)
	register.Function2x2(joinResults)
	register.Function2x2(requireDefined)
	register.Iter1[Result]()
}

// Score turns a PCollection<Rows> into a PCollection<Result> with one element for each window. A metric that is
// undefined, as all are without rows, fails the job.
func Score(s beam.Scope, o Options, rows beam.PCollection) (beam.PCollection, error) {
	return globally(s.Scope("xgbeam.Score"), rows, o.score)
}

// ScorePerKey turns a PCollection<KV<string, Rows>> into a PCollection<KV<string, Result>>.
func ScorePerKey(s beam.Scope, o Options, keyed beam.PCollection) (beam.PCollection, error) {
	return perKey(s.Scope("xgbeam.ScorePerKey"), keyed, o.score)
}

// scoring turns KV<string, Rows> into several KV<string, Result>, each with some of the metrics.
type scoring func(beam.Scope, beam.PCollection) ([]beam.PCollection, error)

var (
	rowsType  = typex.New(reflect.TypeFor[Rows]())
	keyedType = typex.NewKV(typex.New(reflect.TypeFor[string]()), rowsType)
)

func checkType(input beam.PCollection, want typex.FullType) error {
	if !input.IsValid() || !typex.IsEqual(input.Type(), want) {
		return fmt.Errorf("xgbeam: the input is %v, but must be a PCollection of %v", input, want)
	}
	return nil
}

func globally(s beam.Scope, rows beam.PCollection, score scoring) (beam.PCollection, error) {
	if err := checkType(rows, rowsType); err != nil {
		return beam.PCollection{}, err
	}
	keyed := beam.ParDo(s, addEmptyKey, rows)
	if rows.WindowingStrategy().Fn.Kind == window.GlobalWindows {
		// Beam combines no elements into no result, and the job would succeed in silence.
		keyed = beam.Flatten(s, keyed, beam.ParDo(s, noRows, beam.Impulse(s)))
	}
	results, err := perKey(s, keyed, score)
	if err != nil {
		return results, err
	}
	return beam.ParDo(s, requireDefined, results), nil
}

func perKey(s beam.Scope, keyed beam.PCollection, score scoring) (beam.PCollection, error) {
	if err := checkType(keyed, keyedType); err != nil {
		return beam.PCollection{}, err
	}
	parts, err := score(s, keyed)
	switch {
	case err != nil:
		return beam.PCollection{}, err
	case len(parts) == 1:
		return parts[0], nil
	}
	return beam.ParDo(s, joinResults, beam.GroupByKey(s, beam.Flatten(s, parts...))), nil
}

func addEmptyKey(r Rows) (string, Rows) { return "", r }

func noRows([]byte) (string, Rows) { return "", Rows{} }

func joinResults(key string, next func(*Result) bool) (string, Result) {
	var all Result
	for _, part := range collect(next) {
		all = all.Join(part)
	}
	return key, all
}

func requireDefined(_ string, r Result) (Result, error) { return r, r.Err() }

func (o Options) score(s beam.Scope, keyed beam.PCollection) ([]beam.PCollection, error) {
	if len(o.Metrics) == 0 {
		return nil, fmt.Errorf("%w: no metric is named", metric.ErrConfig)
	}
	metrics, err := metric.NewList(o.Metrics, o.Params)
	if err != nil {
		return nil, err
	}
	return o.route(s, o.Metrics, metrics, keyed), nil
}
