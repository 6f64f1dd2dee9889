package model

import (
	"maps"
	"slices"
)

// Summary says what a model holds, which columns it needs and what its file cannot tell.
// Its String method gives the same facts as text for a person.
type Summary struct {
	Version   string    `json:"version"` // of the XGBoost that wrote the file
	Booster   Booster   `json:"booster"`
	Objective string    `json:"objective"`
	Task      Task      `json:"task"`
	Outputs   int       `json:"outputs"`
	BaseScore []float32 `json:"base_score"` // one value, or one per output

	Trees        int  `json:"trees"`
	Leaves       int  `json:"leaves"`
	Depth        int  `json:"depth"` // of the deepest tree
	VectorLeaves bool `json:"vector_leaves"`

	Rounds        int  `json:"rounds"`
	DefaultRounds int  `json:"default_rounds"` // see Model.DefaultRounds
	BestIteration *int `json:"best_iteration"` // nil if there is none
	ScikitLearn   bool `json:"scikit_learn"`   // whether one of its estimators saved the file

	DefaultMetric string            `json:"default_metric"`
	MetricParams  map[string]string `json:"metric_params"`

	NumFeatures int  `json:"num_features"`
	Named       bool `json:"named"` // whether the file stores feature names
	// Features lists every feature of a named model. Of the others, which may number millions, it
	// lists those that are categorical or used.
	Features []FeatureSummary `json:"features"`

	NotRecorded []string `json:"not_recorded"` // what matters for this model, and no model file holds
}

// FeatureSummary describes one column.
type FeatureSummary struct {
	Index       int      `json:"index"`
	Name        string   `json:"name"`
	Uses        int      `json:"uses"` // splits on it, or linear weights other than 0
	Categorical bool     `json:"categorical"`
	Categories  []string `json:"categories,omitempty"` // stored names, in the order of their codes
	Damaged     bool     `json:"damaged,omitempty"`    // see Categories.Damaged
}

// Summary describes the model.
func (m *Model) Summary() Summary {
	s := Summary{
		Version: m.version.String(), Booster: m.booster, Objective: m.objective.Name, Task: m.objective.Task,
		Outputs: m.outputs, BaseScore: slices.Clone(m.baseScore), Trees: len(m.trees),
		Rounds: m.NumRounds(), DefaultRounds: m.DefaultRounds(), ScikitLearn: m.SavedByScikitLearn(),
		MetricParams: m.MetricParams(), NumFeatures: m.count, Named: m.names != nil, Features: m.summarizeFeatures(),
	}
	s.DefaultMetric, _ = m.DefaultMetric()
	if best, ok := m.BestIteration(); ok {
		s.BestIteration = &best
	}
	for _, t := range m.trees {
		s.Leaves, s.Depth, s.VectorLeaves = s.Leaves+t.NumLeaves(), max(s.Depth, t.Depth()), s.VectorLeaves || t.width > 1
	}
	s.NotRecorded = s.notRecorded()
	return s
}

func (m *Model) summarizeFeatures() []FeatureSummary {
	uses := map[int]int{}
	for feature := range m.names {
		uses[feature] = 0
	}
	for feature := range m.categorical {
		uses[feature] = 0
	}
	for _, t := range m.trees {
		for _, node := range t.nodes {
			if !node.IsLeaf() {
				uses[node.Feature()]++
			}
		}
	}
	for i, weight := range m.linear {
		if feature := i / m.outputs; weight != 0 && feature < m.count {
			uses[feature]++
		}
	}
	list := make([]FeatureSummary, 0, len(uses))
	for _, i := range slices.Sorted(maps.Keys(uses)) {
		f := FeatureSummary{Index: i, Name: m.FeatureName(i), Uses: uses[i], Categorical: m.categorical[i]}
		if c := m.categories[i]; c != nil {
			f.Categories, f.Damaged = c.Names(), c.damaged
		}
		list = append(list, f)
	}
	return list
}

func (s *Summary) notRecorded() []string {
	notes := []string{
		"The missing value. NaN and empty cells are missing; if training used another value, or 0 through sparse input, give it.",
	}
	if s.Task == Binary || s.Task == Multiclass {
		notes = append(notes, "The class names. Classes count from 0; for text labels, give the names in that order.")
	}
	if slices.ContainsFunc(s.Features, func(f FeatureSummary) bool { return f.Categorical && (f.Categories == nil || f.Damaged) }) {
		notes = append(notes, "The names of some categories. Those columns must hold the codes that training used.")
	}
	return append(notes, "The training metric. Unless another is named, evaluation uses the objective's own, "+s.DefaultMetric+".")
}
