package xgbeam

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/xgeval/xgeval/metric"
)

// route sends each metric the cheapest way that gives its exact value.
func (o Options) route(s beam.Scope, names []string, metrics []*metric.Metric, keyed beam.PCollection) []beam.PCollection {
	empty := panel{Float32: o.Float32}
	sums, queries, ranges, gathered := empty, empty, empty, empty
	for i, m := range metrics {
		p := &gathered
		switch {
		case m.Info().Additive:
			p = &sums
		case o.ByQuery && followsQueries(m):
			p = &queries
		case isArea(m):
			p = &ranges
		}
		p.Metrics = append(p.Metrics, namedMetric{names[i], m.Spec(), m.Params()})
	}
	// Even without a metric, the sums count the rows and check that all have the same columns.
	parts := []beam.PCollection{scoreBySums(s, sums, keyed)}
	if len(queries.Metrics) > 0 {
		parts = append(parts, scoreByQuery(s, queries, keyed))
	}
	if len(ranges.Metrics) > 0 {
		parts = append(parts, scoreByRanges(s, ranges, cmp.Or(o.RangeSize, DefaultRangeSize), keyed))
	}
	if len(gathered.Metrics) > 0 {
		parts = append(parts, scoreGathered(s, gathered, keyed))
	}
	return parts
}

func isArea(m *metric.Metric) bool {
	return slices.Contains([]string{"auc", "aucpr", "auc-macro", "average-precision"}, m.Info().Name)
}

// followsQueries reports whether query ids make a metric a mean over the queries.
func followsQueries(m *metric.Metric) bool {
	return m.Info().Grouped || m.Info().Name == "auc" || m.Info().Name == "aucpr"
}

// checkUngrouped refuses query ids that would change a metric of a panel that was planned without them.
func (p *panel) checkUngrouped(r *Rows) error {
	if i := slices.IndexFunc(p.built, followsQueries); len(r.Queries) > 0 && i >= 0 {
		return r.locate(fmt.Errorf("the rows have query ids; set Options.ByQuery for the mean %s of the queries, or leave them out", p.Metrics[i].Name))
	}
	return nil
}
