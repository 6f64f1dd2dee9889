package predict

import (
	"sort"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/model"
)

// A Range chooses the boosting rounds to predict with. The starting margin always counts.
//
// The zero Range does what the class that saved the model would: the scikit-learn estimators stop
// after the best iteration, and a Booster uses every round.
type Range struct {
	kind       rangeKind
	begin, end int
}

type rangeKind uint8

const (
	asSaved rangeKind = iota
	byRounds
	untilBest
	byTreeLimit
)

// Rounds is XGBoost's iteration_range: rounds begin to end−1, where an end of 0 means the last.
func Rounds(begin, end int) Range { return Range{byRounds, begin, end} }

// AllRounds chooses every stored round, whatever early stopping found.
func AllRounds() Range { return Rounds(0, 0) }

// BestRounds chooses the rounds up to and including the model's best iteration.
func BestRounds() Range { return Range{kind: untilBest} }

// TreeLimit is XGBoost's former ntree_limit: the first n trees of each output. 0, or more than
// there are, means all.
func TreeLimit(n int) Range { return Range{kind: byTreeLimit, end: n} }

// ParseRange reads "A:B" as [Rounds], "best" and "all". An empty text is the zero Range.
func ParseRange(text string) (Range, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "":
		return Range{}, nil
	case "best":
		return BestRounds(), nil
	case "all":
		return AllRounds(), nil
	}
	first, last, paired := strings.Cut(text, ":")
	begin, beginOK := parseBound(first)
	end, endOK := parseBound(last)
	if !paired || !beginOK || !endOK {
		return Range{}, badConfig("%q is not a range of rounds: write best, all, or A:B for rounds A to B-1, as in 0:50", text)
	}
	return Rounds(begin, end), nil
}

func parseBound(text string) (int, bool) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, true
	}
	n, err := strconv.Atoi(text)
	return n, err == nil && n >= 0
}

// A span is the numbers from to to−1, of trees or of rows.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

// of returns the part of row-major values that belongs to a span of rows.
func of[T any](values []T, rows span, width int) []T { return values[rows.from*width : rows.to*width] }

// resolve returns the trees that the range chooses. A linear model counts as one tree.
func (r Range) resolve(m *model.Model) (span, error) {
	switch {
	case r.begin < 0 || r.end < 0:
		return span{}, badConfig("rounds and tree limits cannot be negative")
	case m.Booster() == model.GBLinear && r.begin > 0:
		return span{}, badConfig("a linear model does not keep its rounds apart, so a range cannot begin at %d", r.begin)
	case m.Booster() == model.GBLinear:
		return span{0, 1}, nil
	case r.kind == byTreeLimit:
		return span{0, limitedTrees(m, r.end)}, nil
	}
	stored, end := m.NumRounds(), r.end
	switch best, ok := m.BestIteration(); {
	case r.kind == asSaved:
		end = m.DefaultRounds()
	case r.kind == untilBest && !ok:
		return span{}, badConfig("the model has no best iteration, as it was not trained with early stopping; use all rounds")
	case r.kind == untilBest && best >= stored:
		return span{}, badConfig("the model's best iteration, %d, is not among its %d rounds; use all rounds", best, stored)
	case r.kind == untilBest:
		end = best + 1
	case end == 0:
		end = stored
	}
	if end > stored || r.begin > end {
		return span{}, badConfig("rounds %d:%d do not lie within the model's 0:%d", r.begin, r.end, stored)
	}
	return span{m.RoundStart(r.begin), m.RoundStart(end)}, nil
}

func limitedTrees(m *model.Model, limit int) int {
	if limit == 0 || limit >= m.NumTrees() {
		return m.NumTrees()
	}
	return min(limit*m.NumOutputs()/m.Tree(0).Width(), m.NumTrees())
}

// WithRange returns a view of the predictor that uses other rounds. It is cheap: the two share the
// compiled model and the cache, and closing either closes both.
func (p *Predictor) WithRange(r Range) (*Predictor, error) {
	trees, err := r.resolve(p.model)
	if err != nil {
		return nil, err
	}
	return &Predictor{p.engine, trees}, nil
}

// Rounds returns the rounds in use, begin to end−1, of the Model().NumRounds() that are stored.
// A tree limit may use only a part of the last.
func (p *Predictor) Rounds() (begin, end int) {
	roundAt := func(tree int) int {
		return sort.Search(p.model.NumRounds(), func(round int) bool { return p.model.RoundStart(round) >= tree })
	}
	return roundAt(p.trees.from), roundAt(p.trees.to)
}
