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

func TestProbabilitiesAndClassesOfEveryClassifier(t *testing.T) {
	ln3 := float32(math.Log(3))
	for _, c := range []struct {
		objective     string
		outputs       int
		probabilities []float32
		classes       []int
	}{
		{"binary:logistic", 1, []float32{0.25, 0.75, 0.5, 0.5, 0.75, 0.25, 0.75, 0.25}, []int{1, 0, 0, 0}},
		{"binary:logitraw", 1, []float32{0.25, 0.75, 0.5, 0.5, 0.75, 0.25, 0.75, 0.25}, []int{1, 0, 0, 0}},
		{"reg:logistic", 1, []float32{0.25, 0.75, 0.5, 0.5, 0.75, 0.25, 0.75, 0.25}, []int{1, 0, 0, 0}},
		{"binary:hinge", 1, []float32{0, 1, 1, 0, 1, 0, 1, 0}, []int{1, 0, 0, 0}},
		{"binary:logistic", 2, []float32{0.75, 0.5, 0.25, 0.25}, []int{1, 0, 0, 0}},
		{"multi:softprob", 2, []float32{0.75, 0.25, 0.5, 0.5}, []int{0, 0}},
		{"multi:softmax", 4, []float32{9. / 14, 3. / 14, 1. / 14, 1. / 14}, []int{0}},
	} {
		p, x := echo(c.objective, c.outputs, ln3, 0, -ln3, -ln3)
		for _, x := range []predict.Features{x, must(p.Cache(x))} {
			got := must(p.Probabilities(x))
			assert.Len(t, got, 4/c.outputs*p.Width(predict.Probability))
			assert.InDeltaSlice(t, c.probabilities, got, 2e-7, c.objective)
			assert.Equal(t, c.classes, must(p.Classes(x)), c.objective)
		}
	}
}

func TestExtremeMargins(t *testing.T) {
	p, x := echo("multi:softprob", 3, -3e38, 3e38, 0, 1000, 1000, -1000)
	assert.Equal(t, []float32{0, 1, 0, 0.5, 0.5, 0}, must(p.Predict(x)))
	p, x = echo("binary:logistic", 1, 1000, -1000)
	assert.InEpsilonSlice(t, []float32{1, float32(math.Exp(-float64(float32(88.7))))}, must(p.Predict(x)), 1e-6)
	p, x = echo("count:poisson", 1, 1000, -1000, 0)
	assert.Equal(t, []float32{inf, 0, 1}, must(p.Predict(x)))
}

func TestABaseScoreGoesThroughTheLinkAndBack(t *testing.T) {
	p := onCPU(model.Spec{Objective: "binary:logistic", Features: 1, BaseScore: []float32{0.25}}, predict.Options{})
	assert.Equal(t, []float32{0.25}, must(p.PredictRow(nil, []float32{0})))
}

func TestClassNames(t *testing.T) {
	spec := model.Spec{Objective: "multi:softmax", Outputs: 3, Features: 1}
	x := predict.Dense([]float32{0, 0}, 1).WithBaseMargin([]float32{0, 1, 2, 0, 5, 5})
	assert.Equal(t, []string{"2", "1"}, must(onCPU(spec, predict.Options{}).NamedClasses(x)))
	named := onCPU(spec, predict.Options{Classes: []string{"cat", "dog", "ant"}})
	assert.Equal(t, []string{"ant", "dog"}, must(named.NamedClasses(x)))

	for text, names := range map[string][]string{"2 class names do not fit the model's 3": {"a", "b"}, `named "a"`: {"a", "b", "a"}} {
		refused(t, errorOf(predict.New(named.Model(), cpu.Default(), predict.Options{Classes: names})), metric.ErrConfig, text)
	}
}

func TestARegressorHasNoClasses(t *testing.T) {
	p, x := echo("reg:gamma", 1, 0)
	assert.Nil(t, p.ClassNames())
	assert.Zero(t, p.Width(predict.Class))
	refused(t, errorOf(p.Classes(x)), metric.ErrConfig, "reg:gamma")
	refused(t, errorOf(p.Probabilities(x)), metric.ErrConfig, "reg:gamma")
	refused(t, errorOf(predict.New(p.Model(), cpu.Default(), predict.Options{Classes: []string{"a"}})), metric.ErrConfig, "no classes")
	refused(t, errorOf(p.Compute(t.Context(), nil, 99, x)), metric.ErrConfig, "not an output")
}

func TestTheFirstOfEqualClassesWins(t *testing.T) {
	minusZero := float32(math.Copysign(0, -1))
	p, x := echo("multi:softmax", 3, minusZero, 0, -1, -3, -2, -2, -1, 0, minusZero, 1e-40, 2e-40, -1e38)
	assert.Equal(t, []float32{0, 1, 1, 1}, must(p.Predict(x)))
}

func TestExpectilesAreStepsUp(t *testing.T) {
	margins := normals(3 * 50)
	want := make([]float32, len(margins))
	for i, m := range margins {
		if want[i] = m; i%3 > 0 {
			want[i] = want[i-1] + float32(1e-6+math.Log1p(math.Exp(float64(m))))
		}
	}
	p, x := echo("reg:expectileerror", 3, margins...)
	assert.InDeltaSlice(t, want, must(p.Predict(x)), 1e-6)
}

func TestTheExponentialIsCorrectlyRounded(t *testing.T) {
	margins := normals(5000)
	want := make([]float32, len(margins))
	for i := range margins {
		margins[i] *= float32(i % 20)
		want[i] = float32(math.Exp(float64(margins[i])))
	}
	p, x := echo("count:poisson", 1, margins...)
	assert.Equal(t, want, must(p.Predict(x)))
}
