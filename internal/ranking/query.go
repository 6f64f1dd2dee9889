// Package ranking scores one query at a time: ndcg, map, precision, and the areas under its curves.
package ranking

import (
	"math"
	"math/bits"

	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/metric/formula"
)

// Float is the width of the input.
type Float = scoresort.Float

// grades is the number of labels, from 0 up, that exponential gain allows.
const grades = 32

// Query measures the rows of one query after another, and keeps its memory between them. The zero value is
// ready. Each measure takes a cut-off k of at least 1.
type Query[F Float] struct {
	scores, labels []F
	order          []uint32 // the best rows, best first
	graded         bool     // whether all labels are whole numbers below grades

	byScore, byLabel selector[F]
	discounts        []float64
	levelOf          []uint32
	ranks            []uint32
	passed           counter
	steps            []float64
}

// Load takes checked rows, at least one, and ranks them for every cut-off up to depth. Graded says that all
// labels are whole numbers from 0 to 31.
func (q *Query[F]) Load(scores, labels []F, graded bool, depth int) {
	q.scores, q.labels, q.graded = scores, labels, graded
	q.order = q.byScore.top(scores, min(depth, len(scores)))
}

// Unload lets go of the rows.
func (q *Query[F]) Unload() { q.scores, q.labels = nil, nil }

// Precision returns the share of the first k rows that have label 1. The others have 0.
func (q *Query[F]) Precision(k int) float64 {
	k = min(k, len(q.labels))
	hits := 0
	for _, row := range q.order[:k] {
		hits += int(q.labels[row])
	}
	return float64(hits) / float64(k)
}

// AveragePrecision returns the mean precision at each hit in the first k rows, or false if no row is a hit.
func (q *Query[F]) AveragePrecision(k int) (float64, bool) {
	k = min(k, len(q.labels))
	relevant := 0
	for _, label := range q.labels {
		relevant += int(label)
	}
	hits, sum := 0.0, 0.0
	for i, row := range q.order[:k] {
		label := float64(q.labels[row])
		hits += label
		sum += hits * label / float64(i+1)
	}
	return sum / float64(min(k, relevant)), relevant > 0
}

// NDCG returns the discounted gain of the first k rows over the most that any order gives, or false if that is 0.
// With averaged ties, each row gains the mean of the rows that share its score.
func (q *Query[F]) NDCG(k int, exponential, averageTies bool) (float64, bool) {
	k = min(k, len(q.labels))
	for len(q.discounts) < k {
		q.discounts = append(q.discounts, math.Ln2/formula.Log(float64(len(q.discounts)+2)))
	}
	discounts := q.discounts[:k]
	var gained float64
	if averageTies {
		gained = q.averagedGain(discounts, exponential)
	} else {
		gained = q.gainOf(q.order, discounts, exponential)
	}
	ideal := q.idealGain(discounts, exponential)
	if math.IsInf(ideal, 1) {
		return math.NaN(), true
	}
	return min(1, gained/ideal), ideal > 0
}

func gain[F Float](label F, exponential bool) float64 {
	if exponential {
		return float64(int64(1)<<(int(label)&(grades-1)) - 1)
	}
	return float64(label)
}

func (q *Query[F]) gainOf(order []uint32, discounts []float64, exponential bool) (sum float64) {
	for i, row := range order[:len(discounts)] {
		sum += float64(gain(q.labels[row], exponential) * discounts[i])
	}
	return sum
}

func (q *Query[F]) averagedGain(discounts []float64, exponential bool) (sum float64) {
	for start, end := 0, 0; start < len(discounts); start = end {
		total := 0.0
		for score := q.scores[q.order[start]]; end < len(q.order) && q.scores[q.order[end]] == score; end++ {
			total += gain(q.labels[q.order[end]], exponential)
		}
		mean := total / float64(end-start)
		for _, discount := range discounts[start:min(end, len(discounts))] {
			sum += float64(mean * discount)
		}
	}
	return sum
}

// idealGain adds the same terms in the same order by either way, so a perfect ranking scores exactly 1.
func (q *Query[F]) idealGain(discounts []float64, exponential bool) (sum float64) {
	if !q.graded {
		return q.gainOf(q.byLabel.top(q.labels, len(discounts)), discounts, exponential)
	}
	var counts [grades]int
	present := uint32(0)
	for _, label := range q.labels {
		grade := int(label) & (grades - 1)
		counts[grade]++
		present |= 1 << grade
	}
	for grade := bits.Len32(present) - 1; grade > 0 && len(discounts) > 0; grade-- {
		worth, rows := gain(F(grade), exponential), min(counts[grade], len(discounts))
		for _, discount := range discounts[:rows] {
			sum += float64(worth * discount)
		}
		discounts = discounts[rows:]
	}
	return sum
}
