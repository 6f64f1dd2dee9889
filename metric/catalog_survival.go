package metric

import "github.com/xgeval/xgeval/metric/formula"

var survivalMetrics = []*definition{
	{
		Name: "aft-nloglik", Description: "Negative log-likelihood of censored survival times", Bounds: true,
		parameters: []*parameter{aftDistribution, aftScale}, fits: onePerInterval,
		mean: &mean{domain: survivalDomain, nonNegative: true, terms: func(m *Metric, round rounding) []Term {
			losses := []formula.Loss{formula.LossNormalAFT, formula.LossLogisticAFT, formula.LossExtremeAFT}
			scale := round(m.number(aftScale))
			return []Term{{Loss: losses[int(m.number(aftDistribution))], Settings: formula.Settings{1 / scale, formula.Log(scale)}}}
		}},
	},
	{
		Name: "interval-regression-accuracy", Description: "Share of predicted times that lie within their bounds",
		Bounds: true, HigherIsBetter: true,
		fits: onePerInterval, mean: &mean{loss: formula.LossWithinBounds, domain: intervalDomain, nonNegative: true},
	},
}

var (
	aftDistribution = &parameter{
		name: "aft_loss_distribution", block: "aft_loss_param", fallback: "normal", example: "logistic",
		parse: oneOf("normal", "logistic", "extreme"),
	}
	aftScale = &parameter{
		name: "aft_loss_distribution_scale", block: "aft_loss_param", fallback: "1", example: "1.2",
		parse: oneNumber(func(x float32) bool { return x > 0 }, "must be positive"),
	}
)
