package metric_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/metric"
)

func TestBadRowsAreNamedWithValueAndCause(t *testing.T) {
	type f = []float32
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct {
		spec string
		data narrow
		want string
	}{
		{"mape", pairs(f{3, 1}, f{0, 2}), "mape: row 0: label 0 cannot be divided by"},
		{"logloss", pairs(f{0.5, 2.3}, f{0, 1}), "row 1: prediction 2.3 is outside [0, 1]; if it is a margin"},
		{"logloss", pairs(f{0.5}, f{-1}), "row 0: label -1 is outside [0, 1]"},
		{"brier", pairs(f{-0.1}, f{1}), "row 0: prediction -0.1 is outside"},
		{"error", pairs(f{inf, nan}, f{1, 1}), "row 1: prediction NaN is not a number"},
		{"rmse", pairs(f{1, 1}, f{1, 1}, 1, inf), "row 1: weight +Inf is not a finite number"},
		{"rmse", narrow{Predictions: f{1, 1, 1, inf}, Labels: f{1, 1, 1, 1}, Targets: 2}, "row 1, column 1: prediction +Inf is infinite"},
		{"r2", narrow{Predictions: f{1, 1, 1, nan, nan, 1}, Labels: make(f, 6), Targets: 2}, "row 1, column 1: prediction NaN"},
		{"rmsle", pairs(f{1}, f{-1}), "label -1 is not above -1"},
		{"poisson-nloglik", pairs(f{-0.5}, f{1}), "prediction -0.5 is negative; if it is a margin"},
		{"gamma-deviance", pairs(f{1}, f{-2}), "label -2 is negative"},
		{"tweedie-nloglik@1.5", pairs(f{0}, f{2}), "prediction 0 makes a positive label impossible"},
		{"quantile", pairs(f{1, 1, 1, nan}, f{1, 1}), "row 1, column 1: prediction NaN"},
		{"merror", pairs(f{1, 2}, f{0.5}), "label 0.5 is not a class"},
		{"merror", pairs(f{1, 2}, f{0}, -1), "weight -1 is negative"},
		{"mlogloss", pairs(f{0.5, 0.4}, f{0}), "sum to 0.9, not 1"},
		{"mlogloss", pairs(f{-1, 2}, f{0}), "column 0: prediction -1 is outside [0, 1]; if these are margins"},
		{"f1", pairs(f{1, 1}, f{1, 2}), "row 1: label 2 is neither 0 nor 1"},
		{"aft-nloglik", narrow{Predictions: f{0}, LabelLower: f{2}, LabelUpper: f{1}}, "upper bound 1 is below the lower bound"},
	} {
		_, err := tryScore(t, c.spec, c.data)
		require.ErrorContains(t, err, c.want)
		require.ErrorIs(t, err, metric.ErrInput)
		assert.ErrorAs(t, err, new(*metric.RowError))
	}
}

func TestSizesThatDoNotFitAreNamed(t *testing.T) {
	type f = []float64
	for _, c := range []struct {
		spec string
		data wide
		want string
	}{
		{"rmse", pairs(f{1, 2, 3}, f{1, 2}), "3 predictions for 2 labels"},
		{"rmse", pairs(f{1}, nil), "1 predictions for 0 labels"},
		{"rmse", pairs(f{1}, f{1}, 1, 1), "2 weights for 1 rows"},
		{"rmse", wide{Predictions: f{1, 2, 3}, Labels: f{1, 2, 3}, Targets: 2}, "3 labels do not make rows of 2 targets"},
		{"r2", wide{Predictions: make(f, 4097), Labels: make(f, 4097), Targets: 4097}, "at most 4096 targets"},
		{"logloss", pairs(f{0.5, 0.5}, f{1}), "use merror or mlogloss"},
		{"mlogloss", pairs(f{0.5}, f{1}), "use error or logloss"},
		{"quantile", pairs(f{1}, f{1}), "so 2 in all"},
		{"aft-nloglik", pairs(f{1}, f{1}), "needs a lower and an upper bound"},
	} {
		_, err := tryScore(t, c.spec, c.data)
		require.ErrorIs(t, err, metric.ErrInput)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestResultsThatDoNotExistAreErrors(t *testing.T) {
	type f = []float64
	for _, c := range []struct {
		spec string
		data wide
		want string
	}{
		{"mae", wide{}, "no rows"},
		{"mae", pairs(f{1}, f{2}, 0), "every weight is 0"},
		{"r2", pairs(f{1}, f{2}, 0), "every weight is 0"},
		{"f1", pairs(f{1}, f{1}, 0), "every weight is 0"},
		{"rmse", pairs(f{0, 0}, f{0, 1}, 2, -1), "has no square root"},
		{"quantile", pairs(f{1, 1}, f{2}, -1), "must sum to more than 0"},
	} {
		_, err := tryScore(t, c.spec, c.data)
		require.ErrorIs(t, err, metric.ErrUndefined)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestFloat64ThatOverflowsIsAnErrorNotInfinity(t *testing.T) {
	type f = []float64
	for _, data := range []wide{pairs(f{1e200}, f{0}), pairs(f{1e150}, f{0}, 1e100), pairs(f{1, 1}, f{0, 0}, 1e308, 1e308)} {
		_, err := tryScore(t, "mse", data)
		assert.ErrorContains(t, err, "rescale")
	}
}
