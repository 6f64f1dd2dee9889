package model

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/metric/formula"
)

// Task is the kind of problem that an objective solves.
type Task string

// The tasks.
const (
	Regression Task = "regression"
	Binary     Task = "binary" // each output is a label of its own
	Multiclass Task = "multiclass"
	Ranking    Task = "ranking"
	Survival   Task = "survival"
)

// Transform is the step from a row's margins to its predictions.
type Transform uint8

// The transforms.
const (
	Identity   Transform = iota // the margins themselves
	Sigmoid                     // 1/(1 + exp(-m))
	Exp                         // exp(m)
	Step                        // 1 if m > 0, else 0
	Softmax                     // class probabilities
	ArgMax                      // one column: the first class with the greatest margin
	Sort                        // the margins in ascending order
	Cumulative                  // the first margin, then steps of 1e-6 + ln(1 + exp(m))
)

// link is the step from a base score to a starting margin.
type link uint8

const (
	noLink link = iota
	logitLink
	logLink
	gapLink // the inverse of Cumulative
)

// Objective describes what a model was trained for.
type Objective struct {
	Name            string    // as in "binary:logistic"
	Task            Task      // the kind of problem
	Transform       Transform // gives the predictions
	MetricTransform Transform // gives the values that metrics receive

	link   link
	metric string
	params string // stored parameters that metrics inherit, separated by spaces
}

var objectives = [...]Objective{
	{"reg:squarederror", Regression, Identity, Identity, noLink, "rmse", ""},
	{"reg:squaredlogerror", Regression, Identity, Identity, noLink, "rmsle", ""},
	{"reg:absoluteerror", Regression, Identity, Identity, noLink, "mae", ""},
	{"reg:pseudohubererror", Regression, Identity, Identity, noLink, "mphe", "huber_slope"},
	{"reg:quantileerror", Regression, Sort, Sort, noLink, "quantile", "quantile_alpha"},
	{"reg:expectileerror", Regression, Cumulative, Cumulative, gapLink, "expectile", "expectile_alpha"},
	{"reg:logistic", Regression, Sigmoid, Sigmoid, logitLink, "rmse", ""},
	{"reg:gamma", Regression, Exp, Exp, logLink, "gamma-deviance", ""},
	{"reg:tweedie", Regression, Exp, Exp, logLink, "tweedie-nloglik", ""},
	{"count:poisson", Regression, Exp, Exp, logLink, "poisson-nloglik", ""},
	{"binary:logistic", Binary, Sigmoid, Sigmoid, logitLink, "logloss", ""},
	{"binary:logitraw", Binary, Identity, Identity, noLink, "logloss", ""},
	{"binary:hinge", Binary, Step, Step, noLink, "error", ""},
	{"multi:softprob", Multiclass, Softmax, Softmax, noLink, "mlogloss", ""},
	{"multi:softmax", Multiclass, ArgMax, Softmax, noLink, "mlogloss", ""},
	{"rank:ndcg", Ranking, Identity, Identity, noLink, "ndcg", "ndcg_exp_gain"},
	{"rank:pairwise", Ranking, Identity, Identity, noLink, "ndcg", "ndcg_exp_gain"},
	{"rank:map", Ranking, Identity, Identity, noLink, "map", "ndcg_exp_gain"},
	{"survival:cox", Survival, Exp, Exp, logLink, "cox-nloglik", ""},
	{"survival:aft", Survival, Exp, Identity, logLink, "aft-nloglik", "aft_loss_distribution aft_loss_distribution_scale"},
}

// findObjective returns an objective as the given release applied it.
func findObjective(name string, writer Version) (Objective, error) {
	if name == "reg:linear" {
		name = "reg:squarederror"
	}
	at := slices.IndexFunc(objectives[:], func(o Objective) bool { return o.Name == name })
	if at < 0 {
		var known []string
		for _, o := range objectives {
			known = append(known, o.Name)
		}
		return Objective{}, refusal.New(ErrUnsupported, "unknown objective %.80q: train and save the model with one of %s",
			name, strings.Join(known, ", "))
	}
	o := objectives[at]
	if o.Transform == Sort && writer.before(3, 4, 0) {
		o.Transform, o.MetricTransform = Identity, Identity
	}
	if name == "binary:logitraw" && writer.before(1, 3, 1) {
		o.link = logitLink
	}
	return o, nil
}

// Objective returns the model's objective, as the release that wrote the model applied it.
func (m *Model) Objective() Objective { return m.objective }

// MetricParams returns the stored parameters that metrics on this model inherit, under XGBoost's
// names: the slope, the alphas, the gain, or the distribution and its scale.
func (m *Model) MetricParams() map[string]string {
	inherited := map[string]string{}
	for name := range strings.FieldsSeq(m.objective.params) {
		if value, ok := m.params[name]; ok {
			inherited[name] = value
		}
	}
	return inherited
}

// DefaultMetric returns the objective's own metric, named as in the training log, and the
// parameters that it takes in addition to [Model.MetricParams].
func (m *Model) DefaultMetric() (name string, params map[string]string) {
	const method, unsetCutoff = "lambdarank_pair_method", math.MaxUint32
	name = m.objective.metric
	switch {
	case name == "tweedie-nloglik":
		power, err := strconv.ParseFloat(m.params["tweedie_variance_power"], 32)
		if err != nil {
			power = 1.5
		}
		return name + "@" + strconv.FormatFloat(power, 'g', 6, 64), nil
	case m.objective.Task != Ranking:
		return name, nil
	case m.params[method] == "mean" && name == "ndcg":
		return name, map[string]string{method: "mean"} // which makes ndcg cover whole groups
	case m.params[method] == "mean":
		return name, nil
	}
	cutoff, err := strconv.ParseUint(m.params["lambdarank_num_pair_per_sample"], 10, 32)
	if err != nil || cutoff == unsetCutoff {
		cutoff = 32
	}
	return name + "@" + strconv.FormatUint(cutoff, 10), nil
}

// BaseScore returns the stored base score of an output, on the scale of predictions.
func (m *Model) BaseScore(output int) float32 { return m.baseScore[output%len(m.baseScore)] }

// Intercept returns the margin that an output starts from: its base score after the objective's link.
func (m *Model) Intercept(output int) float32 {
	const tiny = float32(1e-6)
	if m.booster == GBLinear {
		output = 0 // as XGBoost does, though it stores a score for each output
	}
	score := m.BaseScore(output)
	switch m.objective.link {
	case logitLink:
		return -log32(1/min(max(score, tiny), 1-tiny) - 1)
	case logLink:
		return log32(score)
	case gapLink:
		if output > 0 {
			gap := max(score-m.BaseScore(output-1)-tiny, tiny)
			return gap + log32(-float32(formula.Expm1(float64(-gap))))
		}
	}
	return score
}

// log32 rounds the float64 logarithm, which gives the bits of the C library's logf for nearly every x.
func log32(x float32) float32 { return float32(formula.Log(float64(x))) }
