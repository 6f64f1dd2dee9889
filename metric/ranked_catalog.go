package metric

import (
	"math"
	"strconv"
	"strings"
)

// rankedKind is what a metric that sorts computes.
type rankedKind uint8

const (
	rocArea rankedKind = iota
	prArea
	macroROCArea
	averagePrecision
	discountedGain
	meanAveragePrecision
	precisionAtK
	medianSignificance
	partialLikelihood
)

// isArea reports whether the metric is an area under a curve.
func (k rankedKind) isArea() bool { return k <= averagePrecision }

// isListwise reports whether the metric always scores queries, so that rows without any are one.
func (k rankedKind) isListwise() bool { return discountedGain <= k && k <= precisionAtK }

// byQuery reports whether the metric is a mean over queries, for rows that do or do not have any.
func (k rankedKind) byQuery(grouped bool) bool { return k.isListwise() || (grouped && k <= prArea) }

var rankedMetrics = []*definition{
	area("auc", "Area under the ROC curve; classes count by their weight", rocArea),
	area("aucpr", "Interpolated area under the precision-recall curve", prArea),
	area("auc-macro", "Area under the ROC curve; classes count equally", macroROCArea),
	area("average-precision", "Mean of the precision at each positive, without interpolation", averagePrecision),
	listwise("ndcg", "Normalised discounted cumulative gain of the top k (32)", discountedGain, exponentialGain, ndcgTies, pairMethod),
	listwise("map", "Mean average precision of the top k (32)", meanAveragePrecision),
	listwise("pre", "Share of relevant rows in the top k (32)", precisionAtK),
	{
		Name: "ams", Description: "Approximate median significance of the top share r; 0 finds the best", HigherIsBetter: true, Binary: true,
		argument: &argument{letter: "r", meaning: "share of rows", example: "0.15", required: true, check: func(r float64) string {
			if inUnitRange(r) {
				return ""
			}
			return "must lie in [0, 1]"
		}},
		family: rankedFamily, ranked: medianSignificance, fits: onePerRow,
	},
	{
		Name: "cox-nloglik", Description: "Negative log partial likelihood of hazard ratios",
		family: rankedFamily, ranked: partialLikelihood,
		fits: func(m *Metric, s Shape) string {
			if s.Weights {
				return "has no weighted form, and XGBoost ignores the weights; leave them out"
			}
			return onePerRow(m, s)
		},
	},
}

func area(name, description string, kind rankedKind) *definition {
	return &definition{
		Name: name, Description: description, HigherIsBetter: true, Binary: true, Classes: true,
		family: rankedFamily, ranked: kind,
		fits: func(m *Metric, s Shape) string {
			switch {
			case kind.byQuery(s.Groups || s.Queries):
				return onePerRow(m, s)
			case s.PerRow == s.Targets:
				return labelled(s)
			case s.Targets > 1:
				return onePerLabel(m, s)
			}
			return onePerClass(m, s)
		},
	}
}

func listwise(name, description string, kind rankedKind, parameters ...*parameter) *definition {
	return &definition{
		Name: name, Description: description, HigherIsBetter: true, Grouped: true,
		argument: cutOffArgument, takesMinus: true, parameters: parameters,
		family: rankedFamily, ranked: kind, fits: onePerRow,
		title: func(m *Metric) string {
			if m.hasArgument || m.cutOff() == wholeQuery {
				return m.Name()
			}
			return strings.Replace(m.Name(), name, name+"@"+strconv.Itoa(m.cutOff()), 1)
		},
	}
}

func onePerRow(m *Metric, s Shape) string {
	byQuery := m.def.ranked.byQuery(s.Groups || s.Queries)
	switch {
	case s.PerRow == 1 && s.Targets == 1:
		s.Groups = s.Groups && !byQuery
		return labelled(s)
	case byQuery:
		return "ranks the rows of a query by one prediction and one label each, but there are " + sizes(s)
	}
	return "takes one prediction and one label in a row, but there are " + sizes(s)
}

// wholeQuery is a cut-off that no query exceeds.
const wholeQuery = math.MaxInt32

var cutOffArgument = &argument{letter: "k", meaning: "cut-off", example: "10", whole: true, fallback: 32, check: func(k float64) string {
	if k < 1 || k != math.Trunc(k) {
		return "must be a whole number, at least 1"
	}
	return ""
}}

// cutOff returns how many rows of a query count.
func (m *Metric) cutOff() int {
	if !m.hasArgument && m.def.ranked == discountedGain && m.number(pairMethod) == 1 {
		return wholeQuery
	}
	return int(min(m.argument, wholeQuery))
}

var (
	exponentialGain = &parameter{
		name: "ndcg_exp_gain", block: trainingBlock, fallback: "1", example: "0",
		parse: func(text string) ([]float64, string) {
			place, problem := oneOf("0", "1", "false", "true")(text)
			if problem == "" {
				place[0] = float64(int(place[0]) % 2)
			}
			return place, problem
		},
	}
	ndcgTies = &parameter{
		name: "ndcg_ties", block: trainingBlock, fallback: "order", example: "average", parse: oneOf("order", "average"),
	}
	pairMethod = &parameter{
		name: "lambdarank_pair_method", block: trainingBlock, fallback: "topk", example: "mean", parse: oneOf("topk", "mean"),
	}
)
