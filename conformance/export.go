package conformance

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"

	"github.com/xgeval/xgeval/internal/reduce"
	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
)

// An object is part of the exported JSON. js/replay.js declares their shapes.
type object = map[string]any

// Export writes the recorded cases as calls of the npm package, for js/replay.js. With each goes the
// answer of portable Go, which JavaScript must match in every bit or word. It fails unless those
// answers are the recorded ones.
func Export(w io.Writer) error {
	var suites []object
	for _, file := range [][2]string{
		{"documented vectors", "documented_vectors.json"}, {"XGBoost's metrics", "metrics.json"},
		{"scikit-learn's metrics", "sklearn.json"}, {"exact arithmetic", "accuracy.json"},
	} {
		checks, err := exportMetricFile(file[1])
		if err != nil {
			return err
		}
		suites = append(suites, object{"name": file[0], "checks": checks})
	}
	models, err := exportModels()
	if err != nil {
		return err
	}
	suites = append(suites, object{"name": "same bits", "checks": exportSamples()}, object{"name": "XGBoost's models", "checks": models})
	return json.NewEncoder(w).Encode(object{"suites": suites})
}

func exportMetricFile(name string) (checks []object, err error) {
	file, err := readMetricFile(name)
	if err != nil {
		return nil, err
	}
	for _, c := range file.Cases {
		export := exportCase[float32]
		if c.Width == 64 {
			export = exportCase[float64]
		}
		check, err := export(c)
		if err != nil {
			return nil, about(c.ID, err)
		}
		checks = append(checks, check)
	}
	return checks, nil
}

func exportCase[F metric.Float](c *metricCase) (object, error) {
	data := dataOf[F](c)
	return object{
		"id": c.ID, "metric": c.Metric, "params": c.Params, "data": packData(data), "answers": []object{scored(c.Metric, c.Params, data)},
	}, replayCase[F](portable, c)
}

func exportSamples() (checks []object) {
	for _, m := range sample.Metrics() {
		checks = append(checks, exportSample[float32](m, false), exportSample[float32](m, true), exportSample[float64](m, true))
	}
	return checks
}

// exportSample has answers for every tail of the kernels, and for rows that close a block.
func exportSample[F metric.Float](m *metric.Metric, weighted bool) object {
	const rows = reduce.Block + 13
	data := sample.Data[F](m, rows, weighted, 1)
	answers := []object{scored(m.Spec(), m.Params(), data)}
	for head := 1; head <= longestTail; head++ {
		answer := scored(m.Spec(), m.Params(), data.Slice(0, head))
		answer["rows"], answers = head, append(answers, answer)
	}
	id := fmt.Sprintf("%s %v in %T, weighted %v", m.Spec(), m.Params(), F(0), weighted)
	return object{"id": id, "metric": m.Spec(), "params": m.Params(), "data": packData(data), "answers": answers}
}

func scored[F metric.Float](spec string, params metric.Params, data metric.Data[F]) object {
	m, err := metric.New(spec, params)
	if err != nil {
		return answerOf(nil, err)
	}
	return answerOf(metric.Score(context.Background(), portable, m, data))
}

func answerOf(value any, err error) object {
	if err != nil {
		return object{"error": err.Error()}
	}
	return object{"value": value}
}

func packData[F metric.Float](d metric.Data[F]) object {
	packed := object{"targets": d.Targets, "groups": d.Groups, "queries": d.Queries}
	for name, values := range map[string][]F{
		"predictions": d.Predictions, "labels": d.Labels, "weights": d.Weights, "labelLower": d.LabelLower, "labelUpper": d.LabelUpper,
	} {
		packed[name] = pack(values)
	}
	return packed
}

// pack spells an array as its type and the base64 of its bytes, which keeps NaN and every bit.
func pack[T byte | int32 | float32 | float64](values []T) string {
	bytes, _ := binary.Append(nil, binary.LittleEndian, values) // the type has a fixed size
	return fmt.Sprintf("%T:%s", T(0), base64.StdEncoding.EncodeToString(bytes))
}
