//go:build wasip1

package main

import (
	"strconv"

	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

func pullModel() *model.Model {
	reserve(2 * length(abi.Bytes))
	m, err := model.Read(new(byteReader))
	if err != nil {
		refuse(abi.CodeModel, "%v", err)
	}
	return m
}

type loadedModel struct {
	*predict.Predictor
	named []bool
}

func modelAt(handle int32) *loadedModel { return objects[handle].(*loadedModel) }

// namedFeatures says which features have category names, more quickly than the model's map would.
func (m *loadedModel) namedFeatures() []bool {
	if m.named == nil {
		m.named = allocate[bool](m.Model().NumFeatures())
		for feature := range m.named {
			m.named[feature] = m.HasCategoryNames(feature)
		}
	}
	return m.named
}

// loadModel takes the file in abi.Bytes, and class names as settings.
//
//go:wasmexport loadModel
func loadModel(missing float32, unseenAsMissing bool) int32 {
	defer report()
	options := predict.Options{Missing: &missing, UnseenAsMissing: unseenAsMissing}
	eachSetting(func(_, class string) { options.Classes = append(options.Classes, class) })
	return keep(&loadedModel{Predictor: must(predict.New(pullModel(), backend, options))})
}

// withRounds applies the settings iterations and treeLimit.
func withRounds(p *predict.Predictor) *predict.Predictor {
	eachSetting(func(key, value string) {
		switch key {
		case "iterations":
			p = must(p.WithRange(must(predict.ParseRange(value))))
		case "treeLimit":
			p = must(p.WithRange(predict.TreeLimit(must(strconv.Atoi(value)))))
		}
	})
	return p
}

//go:wasmexport describeModel
func describeModel(handle int32) {
	defer report()
	p := modelAt(handle)
	m := p.Model()
	var best, classes any
	if round, ok := m.BestIteration(); ok {
		best = round
	}
	if names := p.ClassNames(); names != nil {
		classes = names
	}
	defaultMetric, _ := m.DefaultMetric()
	pushJSON(object{
		"version", m.Version().String(), "booster", string(m.Booster()),
		"objective", m.Objective().Name, "task", string(m.Objective().Task),
		"features", featureObjects(m), "named", m.FeatureNames() != nil, "outputs", m.NumOutputs(),
		"trees", m.NumTrees(), "rounds", m.NumRounds(), "defaultRounds", m.DefaultRounds(), "bestIteration", best,
		"defaultMetric", defaultMetric, "params", objectOf(m.MetricParams()), "attributes", objectOf(m.Attributes()),
		"classes", classes,
	})
}

func featureObjects(m *model.Model) []any {
	const featureBytes = 512
	reserve(featureBytes * m.NumFeatures())
	features := make([]any, m.NumFeatures())
	for i := range features {
		var categories any
		if names := m.Categories(i); names != nil {
			categories = names.Names()
		}
		features[i] = object{"name", m.FeatureName(i), "categorical", m.IsCategorical(i), "categories", categories}
	}
	return features
}
