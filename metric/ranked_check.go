package metric

import (
	"context"
	"math"
	"slices"

	"github.com/xgeval/xgeval/internal/scoresort"
	"github.com/xgeval/xgeval/internal/simd"
)

// traits is what is known of some checked rows. The zero value is that of none.
type traits struct {
	nonBinary, ungraded bool    // whether a label may be other than 0 or 1, and than a whole number from 0 to 31
	heaviest            float64 // the largest weight
	highestScore        float64 // known only if a metric limits the scores
}

func (t traits) binary() bool { return !t.nonBinary }

func (t traits) with(u traits) traits {
	return traits{t.nonBinary || u.nonBinary, t.ungraded || u.ungraded, max(t.heaviest, u.heaviest), max(t.highestScore, u.highestScore)}
}

var (
	relevantOrNot = finiteAnd(func(x float64) bool { return x == 0 || x == 1 }, "is neither 0 nor 1; for graded relevance, use ndcg")
	grade         = finiteAnd(func(x float64) bool { return 0 <= x && x <= 31 && x == math.Trunc(x) },
		"is not a whole number from 0 to 31, which a gain of 2^label - 1 needs; set ndcg_exp_gain=0 to make the label the gain")
	linearGain = finiteAnd(notNegative, "is negative, and a gain cannot be; shift the labels so that the least is 0")
)

// labelFault returns what is wrong with a label. The classes are 0 unless each has a prediction.
func labelFault(m *Metric, label float64, classes int, grouped bool) fault {
	allowed := finite
	switch kind := m.def.ranked; {
	case classes > 0:
		return checkClass(label, classes)
	case kind == discountedGain && m.number(exponentialGain) == 1:
		allowed = grade
	case kind == discountedGain:
		allowed = linearGain
	case kind.isListwise():
		allowed = relevantOrNot
	case kind == medianSignificance || (kind.isArea() && (kind != rocArea || !grouped)):
		allowed = binaryLabel
	}
	return fault{FieldLabel, -1, label, allowed(label)}
}

func scoreFault(m *Metric, score, label float64) fault {
	cause := anyScore(score)
	if m.def.ranked == partialLikelihood {
		if cause = expectation(score); cause == "" && score == 0 && label > 0 {
			cause = "is a hazard that makes the row's event impossible, so the loss is infinite"
		}
	}
	return fault{FieldPrediction, -1, score, cause}
}

// rankedChecker checks batches. Every rule allows an interval, or the whole numbers in one, so it is enough to
// try a few witnesses: the extremes and one fraction. Only if these fail does it go through the rows.
type rankedChecker[F Float] struct {
	metrics []*Metric
	isa     simd.ISA
	layout  layout
	grouped bool
}

// witnesses are the least and the most of some values, and one that is not whole if there is one.
type witnesses [3]float64

var anyScores = witnesses{math.Inf(-1), math.Inf(1)}

// check sets the traits of a part. If rows of weight 0 hold values that the sort cannot take, it gives the part a
// copy with harmless ones.
func (c *rankedChecker[F]) check(ctx context.Context, isa simd.ISA, metrics []*Metric, p *part[F], l layout, grouped bool) error {
	*c = rankedChecker[F]{metrics, isa, l, grouped}
	if c.survey(ctx, p) {
		return ctx.Err()
	}
	d := &p.data
	d.Predictions, d.Labels, d.Weights = slices.Clone(d.Predictions), slices.Clone(d.Labels), slices.Clone(d.Weights)
	if err := c.checkRows(ctx, p); err != nil {
		return err
	}
	c.survey(ctx, p)
	return ctx.Err()
}

// survey sets the traits, and reports whether the rows are sure to be good.
func (c *rankedChecker[F]) survey(ctx context.Context, p *part[F]) bool {
	d, good := &p.data, true
	p.traits = traits{heaviest: 1}
	if len(d.Weights) > 0 {
		largest := scoresort.Largest(d.Weights)
		p.traits.heaviest, good = math.Float64frombits(largest), largest <= math.Float64bits(math.MaxFloat64)
	}
	step := max(1, (1<<14)/c.layout.perRow)
	for from := 0; from < p.rows && ctx.Err() == nil; from += step {
		to := min(from+step, p.rows)
		found, ok := c.surveyPiece(cut(d.Predictions, p.rows, from, to), cut(d.Labels, p.rows, from, to))
		p.traits, good = p.traits.with(found), good && ok
	}
	return good
}

func (c *rankedChecker[F]) surveyPiece(scores, labels []F) (traits, bool) {
	if len(scores) == len(labels) {
		if c.allows(anyScores, witnesses{0, 1}) && simd.AllBinary(c.isa, scores, labels) {
			return traits{}, true
		}
		if c.allows(anyScores, witnesses{0, 31}) && simd.AllGraded(c.isa, scores, labels) {
			return traits{nonBinary: true}, true
		}
	}
	s, l := witnessesOf(scores, false), witnessesOf(labels, true)
	ungraded := grade(l[0]) != "" || grade(l[1]) != "" || grade(l[2]) != ""
	return traits{nonBinary: ungraded || l[1] > 1, ungraded: ungraded, highestScore: s[1]}, c.allows(s, l)
}

// witnessesOf returns NaN as an extreme if there is one, since the keys of NaN lie beyond those of the infinities.
func witnessesOf[F Float](values []F, fractions bool) witnesses {
	first, last := scoresort.KeyRange(values)
	w := witnesses{float64(scoresort.Score[F](last)), float64(scoresort.Score[F](first))}
	w[2] = w[0]
	for i := 0; fractions && i < len(values); i++ {
		if value := float64(values[i]); value != math.Trunc(value) {
			w[2], fractions = value, false
		}
	}
	return w
}

func (c *rankedChecker[F]) classes() int {
	return c.layout.perRow * bit(c.layout.perRow != c.layout.targets)
}

func (c *rankedChecker[F]) allows(scores, labels witnesses) bool {
	for _, m := range c.metrics {
		for i := range labels {
			if labelFault(m, labels[i], c.classes(), c.grouped).cause != "" || scoreFault(m, scores[i], labels[1]).cause != "" {
				return false
			}
		}
	}
	return true
}

// checkRows returns the first fault, and overwrites those in rows of weight 0.
func (c *rankedChecker[F]) checkRows(ctx context.Context, p *part[F]) error {
	d, group, left := &p.data, -1, 0
	for row := range p.rows {
		if row%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for ; left == 0; group++ {
			if left = 1; len(d.Groups) > 0 {
				left = d.Groups[group+1]
			}
		}
		left--
		weight := 1.0
		if len(d.Weights) > 0 {
			d.Weights[group] += 0 // −0 becomes 0
			weight = float64(d.Weights[group])
		}
		for _, m := range c.metrics {
			f := checkWeight(weight, false)
			if f.cause == "" {
				f = c.checkRow(m, cut(d.Predictions, p.rows, row, row+1), cut(d.Labels, p.rows, row, row+1), weight == 0)
			}
			if f.cause != "" {
				return rowError[F](m, p.position+int64(row), f)
			}
		}
	}
	return nil
}

func (c *rankedChecker[F]) checkRow(m *Metric, scores, labels []F, ignored bool) fault {
	for i, label := range labels {
		if f := labelFault(m, float64(label), c.classes(), c.grouped); f.cause != "" {
			if f.column, labels[i] = columnAmong(i, len(labels)), 0; !ignored {
				return f
			}
		}
	}
	for i, score := range scores {
		if f := scoreFault(m, float64(score), float64(labels[0])); f.cause != "" {
			if f.column, scores[i] = columnAmong(i, len(scores)), F(math.Inf(-1)); !ignored {
				return f
			}
		}
	}
	return fault{}
}
