package predict

import (
	"slices"
	"strconv"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
)

// An Output is a kind of answer to give for each row.
type Output uint8

// The outputs.
const (
	// Prediction is what XGBoost's Booster.predict returns.
	Prediction Output = iota
	// Margin is the sum before the objective's transform.
	Margin
	// Probability has a column for each class, so two for a binary model, or one for each label of a
	// multi-label model. Those of binary:hinge are 0 or 1.
	Probability
	// Class is the code of the likeliest class, or 0 or 1 for each label of a multi-label model.
	Class
	// MetricInput is what metrics receive: the prediction, except that multi:softmax gives
	// probabilities and survival:aft the margin.
	MetricInput
	// LikelihoodInput is what logloss and brier receive: MetricInput, except that binary:logitraw gives the
	// sigmoid of its margins.
	LikelihoodInput

	outputKinds
)

// A recipe leads from margins to an output: a transform, then perhaps a change of shape.
type recipe struct {
	transform model.Transform
	reshape   func(dst, src []float32)
	width     int // 0 if the model has no such output
}

func recipesOf(m *model.Model) (r [outputKinds]recipe) {
	objective, outputs := m.Objective(), m.NumOutputs()
	r[Margin] = recipe{model.Identity, nil, outputs}
	r[Prediction] = recipe{objective.Transform, nil, outputs}
	r[MetricInput] = recipe{objective.MetricTransform, nil, outputs}
	r[LikelihoodInput] = r[MetricInput]
	if objective.Task == model.Binary && objective.MetricTransform == model.Identity {
		r[LikelihoodInput].transform = model.Sigmoid
	}
	switch {
	case objective.Transform == model.ArgMax:
		r[Probability] = recipe{model.Softmax, nil, outputs}
		r[Class] = recipe{model.Identity, argMax, 1}
		r[Prediction] = r[Class]
	case objective.Task == model.Multiclass:
		r[Probability] = r[Prediction]
		r[Class] = recipe{model.Softmax, argMax, 1}
	case objective.Task == model.Binary || objective.Transform == model.Sigmoid:
		t := r[LikelihoodInput].transform
		r[Class] = recipe{t, aboveHalf, outputs}
		r[Probability] = recipe{t, nil, outputs}
		if outputs == 1 {
			r[Probability] = recipe{t, bothClasses, 2}
		}
	}
	return r
}

// InputOf returns the output that a metric is computed from, for those who predict and score in separate steps.
func (p *Predictor) InputOf(m *metric.Metric) Output {
	if m.Info().Probabilities && p.recipes[LikelihoodInput].transform != p.recipes[MetricInput].transform {
		return LikelihoodInput
	}
	return MetricInput
}

// into stores in dst the output for the size margins that fill writes.
func (r *recipe) into(dst []float32, size, outputs int, fill func(margins []float32) error) error {
	margins := dst
	if r.reshape != nil {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		s.margins = resized(s.margins, size)
		margins = s.margins
	}
	if err := fill(margins); err != nil {
		return err
	}
	transform(r.transform, margins, outputs)
	if r.reshape != nil {
		r.reshape(dst, margins)
	}
	return nil
}

func aboveHalf(dst, src []float32) { above(dst, src, 0.5) }

func bothClasses(dst, src []float32) {
	for i, p := range src {
		dst[2*i], dst[2*i+1] = 1-p, p
	}
}

// Width returns the number of values in a row of an output, or 0 if the model has no such output.
func (p *Predictor) Width(o Output) int {
	if o >= outputKinds {
		return 0
	}
	return p.recipes[o].width
}

func (p *Predictor) recipe(o Output) (*recipe, error) {
	if o >= outputKinds {
		return nil, badConfig("%d is not an output", o)
	}
	if p.recipes[o].width == 0 {
		return nil, p.notClassifier()
	}
	return &p.recipes[o], nil
}

func (e *engine) notClassifier() error {
	return badConfig("the objective %s is not a classifier's, so the model has no classes", e.model.Objective().Name)
}

// numClasses returns 0 unless the model is a classifier. Each label of a multi-label model has two.
func (e *engine) numClasses() int {
	switch {
	case e.recipes[Class].width == 0:
		return 0
	case e.model.Objective().Task == model.Multiclass:
		return e.outputs
	}
	return 2
}

func (e *engine) nameClasses(names []string) error {
	switch count := e.numClasses(); {
	case len(names) == 0:
		return nil
	case count == 0:
		return e.notClassifier()
	case len(names) != count:
		return badConfig("%d class names do not fit the model's %d classes", len(names), count)
	}
	sorted := slices.Sorted(slices.Values(names))
	for i, name := range sorted[1:] {
		if name == sorted[i] {
			return badConfig("two classes are named %q", name)
		}
	}
	e.classes = slices.Clone(names)
	return nil
}

// ClassNames returns the names of the classes by code: those of [Options], or else "0", "1" and so
// on. It returns nil unless the model is a classifier.
func (p *Predictor) ClassNames() []string {
	names := slices.Clone(p.classes)
	for code := len(names); code < p.numClasses(); code++ {
		names = append(names, strconv.Itoa(code))
	}
	return names
}
