package metric

import "github.com/xgeval/xgeval/metric/formula"

var classificationMetrics = []*definition{
	elementwise(Info{Name: "logloss", Description: "Negative log-likelihood of binary labels", Binary: true, Probabilities: true},
		mean{loss: formula.LossLogLoss, domain: pairOf(probability, binaryLabel)}),
	elementwise(Info{Name: "brier", Description: "Mean squared error of binary probabilities", Binary: true, Probabilities: true},
		mean{loss: formula.LossBrier, domain: pairOf(probability, binaryLabel)}),
	{
		Name: "error", Description: "Share of binary labels missed, calling predictions above t (0.5) positive", Binary: true,
		argument: &argument{letter: "t", meaning: "threshold", example: "0.7", fallback: 0.5, hidesFallback: true},
		fits:     onePerLabel,
		mean: &mean{domain: pairOf(anyScore, binaryLabel), terms: func(m *Metric, round rounding) []Term {
			return []Term{{Loss: formula.LossMisclassified, Settings: formula.Settings{round(m.argument)}}}
		}},
	},
	{
		Name: "mlogloss", Description: "Negative log-likelihood of the true class", Classes: true, Probabilities: true,
		fits: onePerClass, mean: &mean{loss: formula.LossClassLogLoss, domain: classProbabilities, nonNegative: true},
	},
	{
		Name: "merror", Description: "Share of rows whose highest score is not the true class's", Classes: true,
		fits: onePerClass, mean: &mean{loss: formula.LossClassError, domain: classScores(anyScore), nonNegative: true},
	},
	counted("accuracy", "Share of rows classified right"),
	counted("precision", "Share of predicted positives that are right; macro-averaged over classes"),
	counted("recall", "Share of positives that are found; macro-averaged over classes"),
	counted("f1", "Harmonic mean of precision and recall; macro-averaged over classes"),
}

func counted(name, description string) *definition {
	return &definition{
		Name: name, Description: description, HigherIsBetter: true, Binary: true, Classes: true,
		argument: &argument{letter: "t", meaning: "threshold", example: "0.7", fallback: 0.5},
		family:   confusionFamily,
		fits: func(m *Metric, s Shape) string {
			switch {
			case s.PerRow == s.Targets && s.Targets <= MaxClasses:
				return labelled(s)
			case m.hasArgument:
				return "has a threshold, so it takes one prediction per label, but there are " + sizes(s)
			}
			return onePerClass(m, s)
		},
	}
}
