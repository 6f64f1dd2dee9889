package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	xgbeam "github.com/xgeval/xgeval/beam"
	"github.com/xgeval/xgeval/internal/job"
	"github.com/xgeval/xgeval/internal/table"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

const (
	// largeBatchValues makes batches of up to half a million rows, so that each of thousands of ranges gets a fair piece.
	largeBatchValues = 1 << 23
	// positionsPerFile orders rows across files whose lengths are not known.
	positionsPerFile = 1 << 40
)

func init() {
	register.DoFn3x1[context.Context, file, func(string, xgbeam.Rows), error](&source{})
}

// source says how to turn a file into rows. It is the DoFn that does so.
type source struct {
	Spec  job.Spec
	Model *xgbeam.Model // nil if the predictions are in the files
	First *table.Columns
	// BatchValues is 0 where the reader's own small batches do, as those stay in the processor's cache.
	BatchValues int
}

// read returns KV<string, Rows>, keyed by the cells of Spec.ID or else by "".
func read(s beam.Scope, from source, files []file) beam.PCollection {
	s = s.Scope("Read")
	return beam.ParDo(s, &from, beam.Reshuffle(s, beam.CreateList(s, files)))
}

// plan is a way to read the files, and the metrics that take them so.
type plan struct {
	source  source
	options xgbeam.Options
}

// plan reads the header of the table. There are two plans if some metrics take both probabilities of two classes,
// and some only the second.
func (s source) plan(ctx context.Context, files []table.Source) (plans []plan, err error) {
	params, err := s.Spec.Params()
	if err != nil {
		return nil, err
	}
	add := func(names []string, metrics []*metric.Metric, columns *table.Columns, grouped bool) {
		s.Spec.Metric, s.First = names, columns
		if len(s.Spec.ID) > 0 || !grouped && slices.ContainsFunc(metrics, func(m *metric.Metric) bool { return !m.Info().Additive }) {
			s.BatchValues = largeBatchValues
		}
		plans = append(plans, plan{s, xgbeam.Options{Metrics: names, Params: params, ByQuery: grouped, Float32: s.Spec.Float32}})
	}
	if s.Model != nil {
		r, metrics, err := s.openEval(ctx, files)
		if err != nil {
			return nil, err
		}
		defer r.Close()
		add(s.Spec.MetricNames(), metrics, r.Columns(), r.Grouped())
		return plans, s.checkKey(r.IDNames())
	}
	r, metrics, err := s.openScore(ctx, files)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	sharing := map[bool][]string{}
	for i, name := range s.Spec.MetricNames() {
		sharing[r.TakesSecond(metrics[i])] = append(sharing[r.TakesSecond(metrics[i])], name)
	}
	for _, second := range []bool{true, false} {
		if names := sharing[second]; len(names) > 0 {
			add(names, metrics, r.Columns(), r.Grouped())
		}
	}
	return plans, s.checkKey(r.IDNames())
}

func (s source) checkKey(columns []string) error {
	if len(columns) > 1 {
		return fmt.Errorf("--by %s stands for %d columns, where one is needed", s.Spec.ID[0], len(columns))
	}
	return nil
}

func (s source) input(files []table.Source) job.Input {
	return job.Input{Rows: files, First: s.First, BatchValues: s.BatchValues}
}

func (s source) openScore(ctx context.Context, files []table.Source) (*job.Reader[float64], []*metric.Metric, error) {
	metrics, err := s.Spec.Metrics()
	if err != nil {
		return nil, nil, err
	}
	r, err := job.OpenScore[float64](ctx, s.input(files), s.Spec, metrics)
	return r, metrics, err
}

func (s source) openEval(ctx context.Context, files []table.Source) (*job.Reader[float32], []*metric.Metric, error) {
	p, err := s.Model.Predictor(ctx)
	params, paramsErr := s.Spec.Params()
	if err := cmp.Or(err, paramsErr); err != nil {
		return nil, nil, err
	}
	evaluator, err := p.NewEvaluator(predict.EvalOptions{Metrics: s.Spec.MetricNames(), Params: params})
	if err != nil {
		return nil, nil, err
	}
	r, err := job.OpenEval(ctx, s.input(files), s.Spec, p.Model(), evaluator.Metrics())
	return r, evaluator.Metrics(), err
}

func (s *source) ProcessElement(ctx context.Context, f file, emit func(string, xgbeam.Rows)) error {
	files := []table.Source{f.source(ctx)}
	if s.Model != nil {
		r, metrics, err := s.openEval(ctx, files)
		if err != nil {
			return err
		}
		return emitBatches(r, metrics[0], f, emit)
	}
	r, metrics, err := s.openScore(ctx, files)
	if err != nil {
		return err
	}
	return emitBatches(r, metrics[0], f, emit)
}

// emitBatches copies the batches, as a runner may keep an element and the reader uses its memory again.
func emitBatches[F metric.Float](r *job.Reader[F], m *metric.Metric, f file, emit func(string, xgbeam.Rows)) error {
	defer r.Close()
	position := f.Index * positionsPerFile
	return r.Each(func(b *job.Batch[F]) error {
		data := b.For(m)
		first, lines := b.Lines()
		rows := xgbeam.Rows{
			Predictions: widen(data.Predictions), Labels: widen(data.Labels), Weights: widen(data.Weights), Targets: data.Targets,
			Queries: texts(b.Groups), LabelLower: widen(data.LabelLower), LabelUpper: widen(data.LabelUpper),
			Features: slices.Clone(b.Values), BaseMargins: slices.Clone(b.BaseMargin),
			Position: position, Origin: xgbeam.Origin{File: first.File, Unit: first.Unit(), Numbers: lines},
		}
		position += int64(b.Rows)
		if len(b.IDs) == 0 {
			emit("", rows)
			return nil
		}
		if row := slices.IndexFunc(b.IDs, func(key []byte) bool { return !utf8.Valid(key) }); row >= 0 {
			first.Line = lines[row]
			return &table.Error{Position: first, Column: r.IDNames()[0], Cause: "the cell is not UTF-8; save the file again as that"}
		}
		rows.Split(texts(b.IDs), emit)
		return nil
	})
}

func widen[F metric.Float](values []F) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

// texts makes one string for each run of equal cells.
func texts(cells [][]byte) []string {
	all := make([]string, len(cells))
	last := ""
	for i, cell := range cells {
		if string(cell) != last {
			last = string(cell)
		}
		all[i] = last
	}
	return all
}
