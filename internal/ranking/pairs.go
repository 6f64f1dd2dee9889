package ranking

import (
	"slices"

	"github.com/xgeval/xgeval/internal/scoresort"
)

// OrderedPairs returns the share of the pairs of rows with different labels in which the higher label has
// the higher score, or false if there is no such pair. A tie in score counts half. It needs every row ranked.
func (q *Query[F]) OrderedPairs() (float64, bool) {
	ranks, levels := q.rankLabels()
	q.passed = append(q.passed[:0], make([]int64, levels+1)...)
	// Counting the higher labels before and after a run of tied rows is passed takes a pair within it once,
	// and any other pair in order twice.
	var halves int64
	for start, end := 0, 0; start < len(ranks); start = end {
		for score := q.scores[q.order[start]]; end < len(ranks) && q.scores[q.order[end]] == score; {
			end++
		}
		if end == start+1 {
			halves += 2 * q.passed.before(ranks[start])
			q.passed.add(ranks[start])
			continue
		}
		halves += q.passed.beforeEach(ranks[start:end])
		for _, rank := range ranks[start:end] {
			q.passed.add(rank)
		}
		halves += q.passed.beforeEach(ranks[start:end])
	}
	var pairs, higher int64
	for level := range uint32(levels) {
		through := q.passed.before(level + 1)
		pairs, higher = pairs+higher*(through-higher), through
	}
	return float64(halves) / float64(2*pairs), pairs > 0
}

// rankLabels numbers the labels from the highest, at 0, and returns each row's number in order of score.
func (q *Query[F]) rankLabels() (ranks []uint32, levels int) {
	q.ranks = slices.Grow(q.ranks[:0], len(q.order))[:len(q.order)]
	if q.graded {
		for _, label := range q.labels {
			levels = max(levels, int(label)+1)
		}
		for i, row := range q.order {
			q.ranks[i] = uint32(levels - 1 - int(q.labels[row]))
		}
		return q.ranks, levels
	}
	q.levelOf = slices.Grow(q.levelOf[:0], len(q.order))[:len(q.order)]
	byLabel := q.byLabel.top(q.labels, len(q.labels))
	for i, row := range byLabel {
		levels += scoresort.OneIf(i == 0 || q.labels[row] != q.labels[byLabel[i-1]])
		q.levelOf[row] = uint32(levels - 1)
	}
	for i, row := range q.order {
		q.ranks[i] = q.levelOf[row]
	}
	return q.ranks, levels
}

// counter is a Fenwick tree of how many rows of each rank have been added.
type counter []int64

func (c counter) add(rank uint32) {
	for i := int(rank) + 1; i < len(c); i += i & -i {
		c[i]++
	}
}

// before returns how many rows have a lower rank.
func (c counter) before(rank uint32) (rows int64) {
	for i := rank; i > 0; i &= i - 1 {
		rows += c[i]
	}
	return rows
}

func (c counter) beforeEach(ranks []uint32) (rows int64) {
	for _, rank := range ranks {
		rows += c.before(rank)
	}
	return rows
}
