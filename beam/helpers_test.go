package xgbeam_test

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"reflect"
	"sync"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	xgbeam "github.com/xgeval/xgeval/beam"
	"github.com/xgeval/xgeval/metric"
)

type silence struct{}

func (silence) Log(context.Context, log.Severity, int, string) {}

func TestMain(m *testing.M) {
	beam.RegisterType(reflect.TypeFor[keyedRows]())
	register.Function2x0(emitStaged)
	register.Function1x2(unpair)
	register.Function2x0(keep)
	register.Function1x2(withoutKey)
	register.Emitter1[keyedRows]()
	beam.Init()
	slog.SetDefault(slog.New(slog.DiscardHandler))
	log.SetLogger(silence{})
	m.Run()
}

type keyedRows struct {
	Key   string
	Index int
}

// Prism's workers run in this process, so tests hand over input and take results through variables.
var (
	staged  []xgbeam.Rows
	keys    []string
	mutex   sync.Mutex
	results map[string]xgbeam.Result
)

func emitStaged(_ []byte, emit func(keyedRows)) {
	for i := range staged {
		emit(keyedRows{keys[i], i})
	}
}

func unpair(k keyedRows) (string, xgbeam.Rows) { return k.Key, staged[k.Index] }

func withoutKey(r xgbeam.Result) (string, xgbeam.Result) { return "", r }

func keep(key string, r xgbeam.Result) {
	mutex.Lock()
	defer mutex.Unlock()
	results[key] = r
}

type transform func(beam.Scope, beam.PCollection) (beam.PCollection, error)

// runKeyed passes the batches through a shuffle, and so through their coder, and then through the transform.
func runKeyed(batchKeys []string, batches []xgbeam.Rows, apply transform) (map[string]xgbeam.Result, beam.PipelineResult, error) {
	staged, keys, results = batches, batchKeys, map[string]xgbeam.Result{}
	p, s := beam.NewPipelineWithRoot()
	out, err := apply(s, beam.Reshuffle(s, beam.ParDo(s, unpair, beam.ParDo(s, emitStaged, beam.Impulse(s)))))
	if err != nil {
		return nil, nil, err
	}
	beam.ParDo0(s, keep, out)
	job, err := prism.Execute(context.Background(), p)
	return results, job, err
}

func run(batches []xgbeam.Rows, apply transform) (xgbeam.Result, beam.PipelineResult, error) {
	all, job, err := runKeyed(make([]string, len(batches)), batches, func(s beam.Scope, keyed beam.PCollection) (beam.PCollection, error) {
		out, err := apply(s, beam.DropKey(s, keyed))
		if err != nil {
			return out, err
		}
		return beam.ParDo(s, withoutKey, out), nil
	})
	return all[""], job, err
}

func scoring(o xgbeam.Options) transform {
	return func(s beam.Scope, rows beam.PCollection) (beam.PCollection, error) { return xgbeam.Score(s, o, rows) }
}

// shards cuts data into batches of 1 to most rows, and returns them last first.
func shards(d metric.Data[float64], most int) (batches []xgbeam.Rows) {
	shape, err := d.Shape()
	if err != nil {
		panic(err)
	}
	for to := shape.Rows; to > 0; {
		from := max(0, to-1-(len(batches)*7919)%most)
		part := d.Slice(from, to)
		rows := xgbeam.Rows{
			Predictions: part.Predictions, Labels: part.Labels, Weights: part.Weights, Targets: part.Targets,
			LabelLower: part.LabelLower, LabelUpper: part.LabelUpper, Position: int64(from),
		}
		for _, id := range part.Queries {
			rows.Queries = append(rows.Queries, fmt.Sprint("query ", id))
		}
		batches, to = append(batches, rows), from
	}
	return batches
}

func narrow(values []float64) (narrowed []float32) {
	for _, v := range values {
		narrowed = append(narrowed, float32(v))
	}
	return narrowed
}

// assertAsOnOneMachine compares with the library, which the conformance suite compares with XGBoost.
func assertAsOnOneMachine(t *testing.T, o xgbeam.Options, d metric.Data[float64], got xgbeam.Result) {
	t.Helper()
	metrics, err := metric.NewList(o.Metrics, o.Params)
	require.NoError(t, err)
	want, err := metric.ScoreAll(t.Context(), cpu.Default(), metrics, d)
	if o.Float32 {
		want, err = metric.ScoreAll(t.Context(), cpu.Default(), metrics, metric.Data[float32]{
			Predictions: narrow(d.Predictions), Labels: narrow(d.Labels), Weights: narrow(d.Weights), Targets: d.Targets,
			Queries: d.Queries, LabelLower: narrow(d.LabelLower), LabelUpper: narrow(d.LabelUpper),
		})
	}
	require.NoError(t, err)
	shape, _ := d.Shape()
	assert.EqualValues(t, shape.Rows, got.Rows)
	require.Len(t, got.Metrics, len(want))
	for i, name := range o.Metrics {
		assert.InDelta(t, want[i], got.Metrics[name], 1e-12*math.Abs(want[i]), name)
	}
}
