// Package model reads the JSON and UBJSON model files of XGBoost 1.0 to 3.4.
//
// A [Model] is validated when it is made and never changes afterwards, so any number of goroutines
// may share one. It describes the model; package predict runs it.
package model

import (
	"maps"
	"slices"
	"strconv"
)

// Booster is the kind of model, under XGBoost's name for it.
type Booster string

// The boosters. Random forests are GBTree models with several trees per output in a round.
const (
	GBTree   Booster = "gbtree"
	Dart     Booster = "dart"
	GBLinear Booster = "gblinear"
)

// Version is a release of XGBoost: major, minor and patch number.
type Version [3]int

// String returns the version as in "3.4.2".
func (v Version) String() string {
	return strconv.Itoa(v[0]) + "." + strconv.Itoa(v[1]) + "." + strconv.Itoa(v[2])
}

func (v Version) before(major, minor, patch int) bool {
	return slices.Compare(v[:], []int{major, minor, patch}) < 0
}

// Model is an immutable XGBoost model. Methods that return a slice or a map return a copy.
type Model struct {
	version    Version
	booster    Booster
	objective  Objective
	params     map[string]string
	attributes map[string]string
	baseScore  []float32 // one value, or one per output
	outputs    int
	best       int // -1 if there is none
	features

	trees       []Tree
	roundStarts []int
	linear      []float32
}

// Version returns the release of XGBoost that wrote the model.
func (m *Model) Version() Version { return m.version }

// Booster returns the kind of model.
func (m *Model) Booster() Booster { return m.booster }

// NumOutputs returns the number of margins per row: classes, targets or alphas, and otherwise 1.
func (m *Model) NumOutputs() int { return m.outputs }

// NumTrees returns the number of trees, which is 0 for a linear model.
func (m *Model) NumTrees() int { return len(m.trees) }

// Tree returns tree i. A margin adds up leaves in this order, rounding to float32 at every step.
func (m *Model) Tree(i int) *Tree { return &m.trees[i] }

// NumRounds returns the number of boosting rounds that the model holds, which is 0 for a linear model.
func (m *Model) NumRounds() int { return len(m.roundStarts) - 1 }

// RoundStart returns the first tree of a round. RoundStart(NumRounds()) is NumTrees().
func (m *Model) RoundStart(round int) int { return m.roundStarts[round] }

// BestIteration returns the round, counted from 0, that early stopping found best. It can be stale,
// and even lie beyond the last round, if the model was trained further or sliced afterwards.
func (m *Model) BestIteration() (round int, ok bool) { return max(m.best, 0), m.best >= 0 }

// SavedByScikitLearn reports whether an estimator such as XGBClassifier saved the model.
func (m *Model) SavedByScikitLearn() bool {
	_, ok := m.attributes["scikit_learn"]
	return ok
}

// DefaultRounds returns the number of rounds that the class which saved the model predicts with:
// the scikit-learn estimators stop after the best iteration, and a Booster uses every round.
func (m *Model) DefaultRounds() int {
	if m.best >= 0 && m.SavedByScikitLearn() {
		return min(m.best+1, m.NumRounds())
	}
	return m.NumRounds()
}

// Attributes returns the texts stored with the model, such as best_score or those of Booster.set_attr.
func (m *Model) Attributes() map[string]string { return maps.Clone(m.attributes) }

// LinearWeights returns a linear model's weights: a row of NumOutputs values for each feature, then
// a row of biases. It returns nil for other models.
func (m *Model) LinearWeights() []float32 { return slices.Clone(m.linear) }
