package metric_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
)

func TestMistakesInNamesAndParametersSuggestAFix(t *testing.T) {
	for _, c := range []struct{ spec, key, value, want string }{
		{"rsme", "", "", "the nearest is rmse"},
		{"log_loss", "", "", "the nearest is logloss"},
		{"roc_auc", "", "", "the nearest is auc"},
		{"poisson", "", "", "the nearest is poisson-nloglik"},
		{"rmse@3", "", "", "takes no argument; write rmse"},
		{"error@0.7x", "", "", "is not a number"},
		{"error@nan", "", "", "is not a number"},
		{"tweedie-nloglik", "", "", "as in tweedie-nloglik@1.5"},
		{"tweedie-nloglik@1", "", "", "poisson-nloglik"},
		{"quantile", "", "", "needs the parameter quantile_alpha"},
		{"quantile", "quantile_alpha", "0,5", "needs brackets"},
		{"quantile", "quantile_alpha", "[]", "is not a number in [0, 1]"},
		{"quantile", "quantile_alpha", "[" + strings.Repeat("0,", metric.MaxAlphas) + "0]", "more than 1000"},
		{"mphe", "huber_slop", "2", "the nearest is huber_slope"},
		{"mphe", "huber_slope", "0", "must not be 0"},
		{"aft-nloglik", "aft_loss_distribution", "weibull", "normal, logistic, extreme"},
	} {
		params := metric.Params{c.key: c.value}
		delete(params, "")
		_, err := metric.New(c.spec, params)
		require.ErrorIs(t, err, metric.ErrConfig, c.spec)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestConfigurationsAreXGBoostsJSON(t *testing.T) {
	for _, text := range []string{
		`{"name":"rmse"}`,
		`{"name":"error@0.7"}`,
		`{"name":"mphe","pseudo_huber_param":{"huber_slope":"0.1"}}`,
		`{"name":"quantile","quantile_loss_param":{"quantile_alpha":"[0.1,0.9]"}}`,
		`{"name":"aft-nloglik","aft_loss_param":{"aft_loss_distribution":"logistic","aft_loss_distribution_scale":"1.20000005"}}`,
	} {
		m, err := metric.FromJSON([]byte(text))
		require.NoError(t, err)
		saved, err := json.Marshal(m)
		require.NoError(t, err)
		assert.Equal(t, text, string(saved))
	}
	for _, text := range []string{``, `[]`, `null`, `{"name":3}`, `{"name":"mphe","pseudo_huber_param":{"huber_slope":0.1}}`, `{"name":"rmse","x":{"y":"1"}}`} {
		_, err := metric.FromJSON([]byte(text))
		assert.ErrorIs(t, err, metric.ErrConfig, text)
	}
}

func TestReconfiguringLeavesTheOriginal(t *testing.T) {
	first := newMetric(t, "mphe", metric.Params{"huber_slope": "4"})
	second, err := first.With(metric.Params{"huber_slope": "3"})
	require.NoError(t, err)
	// s²·(√(1 + (d/s)²) − 1) is s·(5 − s) for the sides of a 3-4-5 triangle.
	assert.InDelta(t, 4, resultsOf(t, filled(t, []*metric.Metric{first}, pairs([]float64{3}, []float64{0})))[0], 1e-14)
	assert.InDelta(t, 6, resultsOf(t, filled(t, []*metric.Metric{second}, pairs([]float64{4}, []float64{0})))[0], 1e-14)
}

func TestEveryMetricIsListedWithADescription(t *testing.T) {
	require.GreaterOrEqual(t, len(metric.List()), 24+9)
	for _, info := range metric.List() {
		assert.NotEmpty(t, info.Description, info.Name)
	}
}

// Registration is for the life of the program, so it cannot be inside a test that may run twice.
var errRegistering = metric.Register(metric.Loss{
	Name: "own-rmse", Description: "rmse, written by a user", Finish: math.Sqrt,
	Element: func(p, y float64) float64 { return (y - p) * (y - p) },
})

func TestACustomLossIsSummedLikeTheBuiltInOnes(t *testing.T) {
	require.NoError(t, errRegistering)
	metrics := mustList("rmse", "own-rmse")
	data := sample.Data[float64](metrics[0], 5000, true, 1)
	results := resultsOf(t, filled(t, metrics, data.Slice(0, 77), data.Slice(77, 5000)))
	assert.Equal(t, results[0], results[1])

	_, err := tryScore(t, "own-rmse", pairs([]float64{0, 1e200}, []float64{0, 0}))
	require.ErrorContains(t, err, "own-rmse: row 1")
	for _, loss := range []metric.Loss{{Name: "rmse", Element: math.Max}, {Name: "Bad name", Element: math.Max}, {Name: "empty"}} {
		assert.ErrorIs(t, metric.Register(loss), metric.ErrConfig)
	}
}
