package model

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// Spec lists the parts of a model for [New]. Only Features is required.
type Spec struct {
	Objective string            // by default reg:squarederror
	Params    map[string]string // the objective's parameters, such as quantile_alpha
	BaseScore []float32         // before the link; one value or one per output; by default 0.5
	Outputs   int               // by default 1

	Features     int                 // the number of columns
	FeatureNames []string            // none, or one per column
	Categories   map[int]*Categories // the categorical columns, with their names or nil

	Trees       []TreeSpec
	RoundStarts []int     // each round's first tree, then len(Trees); by default a round adds once to each output
	TreeWeights []float32 // one per tree, for a dart model
	Linear      []float32 // instead of trees; see Model.LinearWeights

	Attributes map[string]string // such as best_iteration and scikit_learn
	Version    Version           // by default 3.4.0

	forestSize int  // trees for each output in a round, if RoundStarts is empty
	unfitted   bool // XGBoost has yet to estimate the base score, and applies no link to it
}

// newestVersion stands in for the writer of a model that names none.
var newestVersion = Version{3, 4, 0}

// New returns a model that holds a copy of spec, after the checks that a file gets.
func New(spec Spec) (*Model, error) {
	spec.Objective = cmp.Or(spec.Objective, "reg:squarederror")
	spec.Outputs = cmp.Or(spec.Outputs, 1)
	spec.Version = cmp.Or(spec.Version, newestVersion)
	spec.forestSize = 1
	if len(spec.BaseScore) == 0 {
		spec.BaseScore = []float32{0.5}
	}
	spec.Params, spec.Attributes = maps.Clone(spec.Params), maps.Clone(spec.Attributes)
	spec.BaseScore, spec.Linear = slices.Clone(spec.BaseScore), slices.Clone(spec.Linear)
	spec.FeatureNames, spec.RoundStarts = slices.Clone(spec.FeatureNames), slices.Clone(spec.RoundStarts)
	spec.Trees = slices.Clone(spec.Trees)
	for i := range spec.Trees {
		spec.Trees[i] = spec.Trees[i].clone()
	}
	return named(build(&spec))
}

// build checks spec and makes a model of its very slices.
func build(spec *Spec) (*Model, error) {
	objective, err := findObjective(spec.Objective, spec.Version)
	if err != nil {
		return nil, err
	}
	if spec.unfitted {
		objective.link = noLink
	}
	m := &Model{
		version: spec.Version, booster: GBTree, objective: objective, params: spec.Params,
		attributes: spec.Attributes, baseScore: spec.BaseScore, outputs: spec.Outputs, best: -1,
	}
	for _, step := range []func(*Spec) error{m.setFeatures, m.checkOutputs, m.setLinear, m.setTrees, m.setRounds, m.setBest} {
		if err := step(spec); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Model) setFeatures(spec *Spec) error {
	m.features = features{count: spec.Features, categorical: map[int]bool{}, categories: map[int]*Categories{}}
	switch {
	case m.count > MaxFeatures:
		return pastLimit("features", MaxFeatures)
	case m.count < 1:
		return damaged("the model has %d features", m.count)
	case len(spec.FeatureNames) == m.count:
		m.names = spec.FeatureNames
	case len(spec.FeatureNames) > 0:
		return damaged("the model has %d features but %d feature names", m.count, len(spec.FeatureNames))
	}
	m.indices = make(map[string]int, len(m.names))
	for feature, name := range m.names {
		if m.indices[name] = feature; len(m.indices) <= feature {
			return damaged("two features are named %.80q", name)
		}
	}
	for feature, names := range spec.Categories {
		if feature < 0 || feature >= m.count {
			return damaged("the model has %d features but lists categories for others", m.count)
		}
		m.categorical[feature], m.categories[feature] = true, names
	}
	return nil
}

func (m *Model) checkOutputs(*Spec) error {
	switch {
	case m.outputs > MaxOutputs:
		return pastLimit("outputs", MaxOutputs)
	case m.outputs < 1:
		return damaged("the model has %d outputs", m.outputs)
	case len(m.baseScore) != 1 && len(m.baseScore) != m.outputs:
		return damaged("the model has %d outputs but %d base scores", m.outputs, len(m.baseScore))
	}
	for output, score := range m.baseScore {
		improbable := m.objective.link == logitLink && (score < 0 || score > 1)
		if improbable || !finite(score) || !finite(m.Intercept(output)) {
			return damaged("%s cannot start from the base score %v", m.objective.Name, score)
		}
	}
	return nil
}

func (m *Model) setLinear(spec *Spec) error {
	if spec.Linear == nil {
		return nil
	}
	m.booster, m.linear = GBLinear, spec.Linear
	if want := int64(m.count+1) * int64(m.outputs); int64(len(m.linear)) != want {
		return damaged("a linear model with %d features and %d outputs needs %d weights, but has %d",
			m.count, m.outputs, want, len(m.linear))
	}
	if len(spec.Trees) > 0 {
		return damaged("the model has both linear weights and trees")
	}
	if at := slices.IndexFunc(m.linear, func(w float32) bool { return !finite(w) }); at >= 0 {
		return damaged("linear weight %d is %v: training diverged", at, m.linear[at])
	}
	return nil
}

func (m *Model) setTrees(spec *Spec) error {
	if len(spec.TreeWeights) > 0 {
		m.booster = Dart
		if len(spec.TreeWeights) != len(spec.Trees) {
			return damaged("the model has %d trees but %d tree weights", len(spec.Trees), len(spec.TreeWeights))
		}
	}
	m.trees = make([]Tree, len(spec.Trees))
	checker := treeChecker{model: m}
	for i, tree := range spec.Trees {
		weight := float32(1)
		if m.booster == Dart {
			weight = spec.TreeWeights[i]
		}
		var err error
		if m.trees[i], err = checker.check(tree, weight); err != nil {
			return fmt.Errorf("tree %d: %w", i, err)
		}
	}
	return nil
}

func (m *Model) setBest(*Spec) error {
	text, ok := m.attributes["best_iteration"]
	if !ok {
		return nil
	}
	if best, err := strconv.ParseInt(text, 10, 31); err == nil {
		m.best = max(int(best), -1)
	} else if m.SavedByScikitLearn() { // to a Booster it is an attribute like any other
		return damaged("best_iteration is %.80q, which is not a round", text)
	}
	return nil
}

func (m *Model) setRounds(spec *Spec) error {
	starts, total := spec.RoundStarts, len(m.trees)
	if len(starts) == 0 {
		size := int64(spec.forestSize)
		if total > 0 {
			size *= int64(m.outputs / m.trees[0].Width())
		}
		if size < 1 || int64(total)%size != 0 {
			return damaged("%d trees do not make whole rounds of %d", total, size)
		}
		for start := int64(0); start <= int64(total); start += size {
			starts = append(starts, int(start))
		}
	}
	if starts[0] != 0 || starts[len(starts)-1] != total || !slices.IsSorted(starts) {
		return damaged("the first trees of the rounds (iteration_indptr) do not ascend from 0 to %d", total)
	}
	m.roundStarts = starts
	return nil
}

const exponentBits = 0xff << 23

func finite(x float32) bool { return math.Float32bits(x)&exponentBits != exponentBits }
