package metric

import (
	"context"

	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/internal/ranking"
	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/internal/simd"
)

// querySum is one metric's weighted scores of queries, their weights, and the weights of those that have no score.
type querySum struct{ scores, weights, skipped exact.Sum }

func addQuerySums(to, from []querySum) {
	for i := range from {
		to[i].scores.AddSum(&from[i].scores)
		to[i].weights.AddSum(&from[i].weights)
		to[i].skipped.AddSum(&from[i].skipped)
	}
}

func clearQuerySums(sums []querySum) {
	for i := range sums {
		sums[i].scores.Reset()
		sums[i].weights.Reset()
		sums[i].skipped.Reset()
	}
}

// queryScorer scores complete groups. It keeps its memory from one call to the next.
type queryScorer[F Float] struct {
	workers []*queryWorker[F]
	job     queryJob[F]

	// These serve gatherQueries.
	gathered Data[F]
	runs     []uint32 // the query of each run of rows
	next     []int    // where each query's next row goes
}

// queryJob is what the workers of one call share.
type queryJob[F Float] struct {
	data     *Data[F]
	traits   traits
	isa      simd.ISA
	measures []measure
	depth    int // how many rows of a query must be ranked
}

// measure is a metric with its parameters looked up.
type measure struct {
	index                    int
	kind                     rankedKind
	cutOff                   int
	exponential, averageTies bool
	withoutHits              float64 // the score of a query in which nothing is relevant
}

type queryWorker[F Float] struct {
	sums  []querySum
	query ranking.Query[F]
}

// sums returns those of the last call of score, for each metric.
func (s *queryScorer[F]) sums() []querySum { return s.workers[0].sums }

// score works out the metrics that are means over queries. It stops early if the context ends.
func (s *queryScorer[F]) score(ctx context.Context, host machine, metrics []*Metric, grouped bool, data *Data[F], found traits) {
	s.job = queryJob[F]{data: data, traits: found, isa: host.isa, measures: s.job.measures[:0]}
	for i, m := range metrics {
		if m.def.ranked.byQuery(grouped) {
			s.job.include(i, m)
		}
	}
	rows := len(data.Labels)
	shares := scoresort.Shares(host.pool, rows)
	for len(s.workers) < shares {
		s.workers = append(s.workers, &queryWorker[F]{sums: make([]querySum, len(metrics))})
	}
	if shares == 1 {
		s.workers[0].score(ctx, &s.job, 0, rows)
		return
	}
	host.pool.Parallel(shares, func(_, i int) {
		s.workers[i].score(ctx, &s.job, scoresort.ShareStart(rows, i, shares), scoresort.ShareStart(rows, i+1, shares))
	})
	for _, w := range s.workers[1:shares] {
		addQuerySums(s.sums(), w.sums)
	}
}

func (j *queryJob[F]) include(index int, m *Metric) {
	measure := measure{index: index, kind: m.def.ranked, cutOff: wholeQuery, withoutHits: float64(bit(!m.minus))}
	if measure.kind.isListwise() {
		measure.cutOff = m.cutOff()
	}
	if measure.kind == discountedGain {
		measure.exponential, measure.averageTies = m.number(exponentialGain) == 1, m.number(ndcgTies) == 1
	}
	j.measures, j.depth = append(j.measures, measure), max(j.depth, measure.cutOff)
}

// score takes the groups whose first row lies from from to to − 1.
func (w *queryWorker[F]) score(ctx context.Context, job *queryJob[F], from, to int) {
	clearQuerySums(w.sums)
	d, end := job.data, 0
	for group, size := range d.Groups {
		start, weight := end, 1.0
		if end += size; start >= to || (start>>14 != end>>14 && ctx.Err() != nil) {
			break
		}
		if len(d.Weights) > 0 {
			weight = float64(d.Weights[group])
		}
		if start >= from && size > 0 && weight > 0 {
			w.scoreGroup(job, d.Predictions[start:end], d.Labels[start:end], weight)
		}
	}
	// The caller's rows must not outlive the call.
	w.query.Unload()
}

func (w *queryWorker[F]) scoreGroup(job *queryJob[F], scores, labels []F, weight float64) {
	w.query.Load(scores, labels, !job.traits.ungraded, job.depth)
	for i := range job.measures {
		m, score, defined := &job.measures[i], 0.0, true
		switch m.kind {
		case discountedGain:
			score, defined = w.query.NDCG(m.cutOff, m.exponential, m.averageTies)
		case meanAveragePrecision:
			score, defined = w.query.AveragePrecision(m.cutOff)
		case precisionAtK:
			score = w.query.Precision(m.cutOff)
		case rocArea:
			score, defined = w.query.OrderedPairs()
		default:
			score, defined = w.query.PrecisionArea(job.isa)
		}
		sum := &w.sums[m.index]
		if !defined && !m.kind.isListwise() {
			sum.skipped.Add(weight)
			continue
		}
		if !defined {
			score = m.withoutHits
		}
		sum.scores.Add(score * weight)
		sum.weights.Add(weight)
	}
}
