package xgbeam

import (
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/exact"
	"github.com/xgeval/xgeval/metric"
)

func tie(score, positive, negative float64) metric.Tie {
	return metric.Tie{Score: score, ClassWeights: metric.ClassWeights{Positive: positive, Negative: negative}}
}

func TestElementsSurviveTheirCodingAndCutOffOnesAreRefused(t *testing.T) {
	for _, element := range []any{
		Rows{},
		Rows{
			Predictions: []float64{0.1, 1e300}, Labels: []float64{0, 255}, Weights: []float64{256, 0.5}, Targets: 1,
			Queries: []string{"", "\xff"}, LabelLower: []float64{-1}, LabelUpper: []float64{math.Inf(1)},
			Features: []float32{0.1}, BaseMargins: []float32{3}, Position: 1 << 60, Origin: Origin{"a", "line", []int64{9, 2}},
		},
		run{ties: []metric.Tie{tie(math.Inf(1), 13, 14), tie(0.1, 0.1, 0.5), tie(0, 0, 1e9), tie(-1e-320, 1, 0)}},
		run{ties: []metric.Tie{tie(0, 1, 0)}, above: metric.ClassWeights{Positive: 0.3, Negative: 7}},
		scoreRange{column{"key", 3, true}, 5},
	} {
		bytes, err := encode(reflect.TypeOf(element), element)
		require.NoError(t, err)
		decoded, err := decode(reflect.TypeOf(element), bytes)
		require.NoError(t, err)
		assert.Equal(t, element, decoded)
		for n := range bytes {
			_, err = decode(reflect.TypeOf(element), bytes[:n])
			require.ErrorIs(t, err, errCutOff)
		}
	}
}

func TestTotalsStayExactInTransit(t *testing.T) {
	totals := classTotals{sums: new([2]exact.Sum)}
	for _, weight := range []float64{1e200, 1, 1e-200} {
		totals.sums[1].Add(weight)
	}
	bytes, err := encode(reflect.TypeOf(totals), totals)
	require.NoError(t, err)
	decoded, err := decode(reflect.TypeOf(totals), bytes)
	require.NoError(t, err)
	sum := &decoded.(classTotals).sums[1]
	sum.Add(-1e200)
	sum.Add(-1)
	assert.Equal(t, 1e-200, sum.Float64())
}
