package metric

import (
	"fmt"
	"math"

	"github.com/xgeval/xgeval/metric/formula"
)

var regressionMetrics = []*definition{
	elementwise(Info{Name: "rmse", Description: "Root of the mean squared error"},
		mean{loss: formula.LossSquaredError, domain: pairOf(finite, finite), finish: math.Sqrt}),
	elementwise(Info{Name: "mse", Description: "Mean squared error"},
		mean{loss: formula.LossSquaredError, domain: pairOf(finite, finite)}),
	elementwise(Info{Name: "rmsle", Description: "Root of the mean squared error of ln(1 + x)"},
		mean{loss: formula.LossSquaredLogError, domain: pairOf(aboveMinusOne, aboveMinusOne), finish: math.Sqrt}),
	elementwise(Info{Name: "mae", Description: "Mean absolute error"},
		mean{loss: formula.LossAbsoluteError, domain: pairOf(finite, finite)}),
	elementwise(Info{Name: "mape", Description: "Mean absolute error as a fraction of the label"},
		mean{loss: formula.LossRelativeError, domain: pairOf(finite, divisor)}),
	{
		Name: "r2", Description: "Share of the labels' variance that is explained, averaged over targets", HigherIsBetter: true,
		family: varianceFamily,
		fits: func(m *Metric, s Shape) string {
			if s.Targets > maxVarianceTargets {
				return fmt.Sprintf("takes at most %d targets, but there are %d", maxVarianceTargets, s.Targets)
			}
			return onePerLabel(m, s)
		},
	},
	{
		Name: "mphe", Description: "Mean pseudo-Huber error",
		parameters: []*parameter{huberSlope}, fits: onePerLabel,
		mean: &mean{domain: pairOf(finite, finite), terms: func(m *Metric, round rounding) []Term {
			return []Term{{Loss: formula.LossPseudoHuber, Settings: formula.Settings{1 / round(m.number(huberSlope))}}}
		}},
	},
	withAlphas(Info{Name: "quantile", Description: "Mean pinball loss, over all alphas"}, formula.LossPinball),
	withAlphas(Info{Name: "expectile", Description: "Mean asymmetric squared error, over all alphas"}, formula.LossExpectile),
	elementwise(Info{Name: "poisson-nloglik", Description: "Negative log-likelihood of Poisson counts"},
		mean{loss: formula.LossPoisson, domain: pairOf(expectation, amount)}),
	elementwise(Info{Name: "gamma-deviance", Description: "Mean deviance of a gamma distribution"},
		mean{loss: formula.LossGammaDeviance, domain: pairOf(expectation, amount), cancelled: divideByEpsilon, finish: func(x float64) float64 { return 2 * x }}),
	elementwise(Info{Name: "gamma-nloglik", Description: "Negative log-likelihood of a gamma distribution"},
		mean{loss: formula.LossGamma, domain: pairOf(expectation, amount)}),
	{
		Name: "tweedie-nloglik", Description: "Negative log-likelihood of a Tweedie distribution of power r",
		argument: &argument{letter: "r", meaning: "variance power", example: "1.5", required: true, check: checkPower},
		fits:     onePerLabel,
		mean: &mean{domain: tweedieDomain, terms: func(m *Metric, round rounding) []Term {
			r := round(m.argument)
			return []Term{{Loss: formula.LossTweedie, Settings: formula.Settings{1 - r, 1 / (2 - r), 1 / (r - 1)}}}
		}},
	},
}

var huberSlope = &parameter{
	name: "huber_slope", block: "pseudo_huber_param", fallback: "1", example: "0.5",
	parse: oneNumber(func(x float32) bool { return x != 0 }, "must not be 0"),
}

func checkPower(power float64) string {
	switch r := float32(power); {
	case r == 1:
		return "1 divides by zero; that distribution is poisson-nloglik"
	case r < 1 || r >= 2:
		return "must lie above 1 and below 2"
	}
	return ""
}

func elementwise(info Info, how mean) *definition {
	return &definition{Info: info, fits: onePerLabel, mean: &how}
}

func withAlphas(info Info, loss formula.Loss) *definition {
	alpha := &parameter{name: info.Name + "_alpha", block: info.Name + "_loss_param", example: "[0.1,0.9]", parse: parseAlphas}
	terms := func(m *Metric, round rounding) (terms []Term) {
		for slot, alpha := range m.alphas() {
			terms = append(terms, Term{Loss: loss, Slot: int32(slot), Settings: formula.Settings{round(alpha)}})
		}
		return terms
	}
	return &definition{
		Info: info, parameters: []*parameter{alpha}, fits: onePerAlpha,
		mean: &mean{terms: terms, domain: pairOf(finite, finite), cancelled: refuse},
	}
}

func (m *Metric) alphas() []float64 { return m.settings[m.def.parameters[0].name].numbers }
