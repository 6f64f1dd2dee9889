package predict_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// powers returns a model of four trees, of which tree i adds 2^i, so a margin spells the trees in use.
func powers(attributes map[string]string, roundStarts ...int) *predict.Predictor {
	spec := model.Spec{Features: 1, BaseScore: []float32{0.5}, Attributes: attributes, RoundStarts: roundStarts}
	for i := range 4 {
		spec.Trees = append(spec.Trees, stump(0, 1, float32(int(1)<<i), 0))
	}
	return onCPU(spec, predict.Options{})
}

func TestRanges(t *testing.T) {
	booster := powers(map[string]string{"best_iteration": "1"})
	estimator := powers(map[string]string{"best_iteration": "1", "scikit_learn": "{}"})
	forest := powers(nil, 0, 2, 4)
	for name, c := range map[string]struct {
		p          *predict.Predictor
		r          predict.Range
		margin     float32
		begin, end int
	}{
		"a Booster uses every round":     {booster, predict.Range{}, 15.5, 0, 4},
		"an estimator stops at its best": {estimator, predict.Range{}, 3.5, 0, 2},
		"best":                           {booster, must(predict.ParseRange("Best")), 3.5, 0, 2},
		"all":                            {estimator, must(predict.ParseRange("all")), 15.5, 0, 4},
		"middle":                         {booster, must(predict.ParseRange("1:3")), 6.5, 1, 3},
		"to the end":                     {estimator, must(predict.ParseRange("2:0")), 12.5, 2, 4},
		"open ends":                      {booster, must(predict.ParseRange(" : 1")), 1.5, 0, 1},
		"empty":                          {booster, predict.Rounds(2, 2), 0.5, 2, 2},
		"rounds of a forest":             {forest, predict.Rounds(1, 2), 12.5, 1, 2},
		"a tree limit":                   {booster, predict.TreeLimit(3), 7.5, 0, 3},
		"a limit within a round":         {forest, predict.TreeLimit(3), 7.5, 0, 2},
		"no limit":                       {estimator, predict.TreeLimit(0), 15.5, 0, 4},
		"too great a limit":              {booster, predict.TreeLimit(math.MaxInt), 15.5, 0, 4},
	} {
		p := must(c.p.WithRange(c.r))
		begin, end := p.Rounds()
		assert.Equal(t, []int{c.begin, c.end}, []int{begin, end}, name)
		assert.Equal(t, []float32{c.margin}, must(p.PredictRow(nil, []float32{0})), name)
		assert.Len(t, must(p.Leaves(predict.Dense([]float32{0}, 1))), p.Trees(), name)
	}
}

func TestATreeLimitCountsTheTreesOfEachOutput(t *testing.T) {
	for vector, trees := range map[bool]int{false: 6, true: 2} {
		shape := smallShape
		shape.Outputs, shape.VectorLeaves = 3, vector
		f, p := random(shape, cpu.Default(), predict.Options{Range: predict.TreeLimit(2)})
		values := f.Rows(9, 0, 1)
		assert.Equal(t, f.Margins(values, 0, trees), must(p.Margins(predict.Dense(values, f.Features))))
	}
}

func TestBadRanges(t *testing.T) {
	for text, r := range map[string]predict.Range{
		"rounds 0:5 do not lie within the model's 0:4": predict.Rounds(0, 5),
		"rounds 3:2":        predict.Rounds(3, 2),
		"rounds 5:0":        predict.Rounds(5, 0),
		"negative":          predict.TreeLimit(-1),
		"no best iteration": predict.BestRounds(),
	} {
		refused(t, errorOf(powers(nil).WithRange(r)), metric.ErrConfig, text)
	}
	sliced := powers(map[string]string{"best_iteration": "4"})
	refused(t, errorOf(sliced.WithRange(predict.BestRounds())), metric.ErrConfig, "not among its 4 rounds")
	for _, text := range []string{"5", "1:2:3", "-1:2", "a:b", "1.5:2", "0:99999999999999999999"} {
		refused(t, errorOf(predict.ParseRange(text)), metric.ErrConfig, "A:B")
	}
}
