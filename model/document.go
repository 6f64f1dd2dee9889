package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/internal/refusal"
)

// document is what the decoder found in a file: a Spec in the making, and the parts that can be
// understood only once the whole file is read.
type document struct {
	Spec
	hasLearner, hasConfig bool
	booster               Booster
	sizes, forest         map[string]string // learner_model_param and gbtree_model_param
	treeOutputs           []int32
	treeFacts             []treeFacts
	typed, encoded        int // lengths of feature_types and of the lists of category names
	storedNames           []storedNames
}

func newDocument() document {
	return document{
		Params: map[string]string{}, Attributes: map[string]string{},
		Categories: map[int]*Categories{}, Version: newestVersion,
		sizes: map[string]string{}, forest: map[string]string{},
	}
}

func (doc *document) model() (*Model, error) {
	steps := []func() error{doc.checkKind, doc.readSizes, doc.readBaseScore, doc.placeTrees, doc.checkOutputs, doc.nameCategories}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return build(&doc.Spec)
}

func (doc *document) checkKind() error {
	doc.Objective = doc.Params["name"]
	delete(doc.Params, "name")
	switch {
	case doc.hasConfig && doc.Trees == nil && doc.Linear == nil:
		return refusal.New(ErrFormat, "%s", isConfig)
	case doc.Objective == "":
		return lacks("objective")
	case doc.booster == "":
		return lacks("gradient_booster")
	case doc.booster != GBTree && doc.booster != Dart && doc.booster != GBLinear:
		return refusal.New(ErrUnsupported, "unknown booster %.80q: train and save the model with gbtree, dart or gblinear", doc.booster)
	case doc.booster == GBLinear && doc.Linear == nil:
		return lacks("weights")
	case doc.booster != GBLinear && doc.Trees == nil:
		return lacks("trees")
	case doc.booster == Dart && len(doc.TreeWeights) == 0 && len(doc.Trees) > 0:
		return lacks("weight_drop")
	}
	return nil
}

func lacks(part string) error { return damaged("the file has no %s", part) }

func (doc *document) readSizes() error {
	var failure error
	count := func(params map[string]string, name string, absent int) int {
		text, ok := params[name]
		if !ok {
			return absent
		}
		// A count that overflows becomes the greatest one, which is past every limit.
		n, err := strconv.ParseUint(text, 10, 31)
		if errors.Is(err, strconv.ErrSyntax) {
			failure = cmp.Or(failure, damaged("%s is %.40q, which is not a count", name, text))
		}
		return int(n)
	}
	doc.Features = count(doc.sizes, "num_feature", 0)
	doc.Outputs = max(1, count(doc.sizes, "num_class", 0), count(doc.sizes, "num_target", 0))
	doc.forestSize = count(doc.forest, "num_parallel_tree", doc.impliedForestSize())
	doc.unfitted = doc.sizes["boost_from_average"] == "1" && len(doc.Trees) == 0 && doc.Linear == nil
	if claimed := count(doc.forest, "num_trees", len(doc.Trees)); failure == nil && claimed != len(doc.Trees) {
		return damaged("the file has %d trees, but num_trees is %.40s", len(doc.Trees), doc.forest["num_trees"])
	}
	return failure
}

// impliedForestSize returns num_parallel_tree for files before 1.6, which record it only in passing,
// if at all: as the ratio of two attributes, or among the settings of a scikit-learn estimator.
// Without it a forest's best iteration would mean too few trees.
func (doc *document) impliedForestSize() int {
	leading := func(text string) uint64 {
		n, _ := digits([]byte(text), 0, 0)
		return n % MaxFileSize
	}
	size := leading(doc.Attributes["best_ntree_limit"]) / (leading(doc.Attributes["best_iteration"]) + 1)
	if _, setting, ok := strings.Cut(doc.Attributes["scikit_learn"], `"num_parallel_tree": `); ok && size == 0 {
		size = leading(setting)
	}
	if size == 0 || len(doc.Trees)/doc.Outputs%int(size) != 0 {
		return 1
	}
	return int(size)
}

// readBaseScore reads a number or, from 3.1 on, a list in brackets.
func (doc *document) readBaseScore() error {
	text, ok := doc.sizes["base_score"]
	if !ok {
		return lacks("base_score")
	}
	list := strings.Trim(text, "[] ")
	if !strings.Contains(text, "[") {
		list = strings.Replace(list, ",", ".", 1) // 1.0 prints it in the user's locale
	}
	for item := range strings.SplitSeq(list, ",") {
		score, err := strconv.ParseFloat(strings.TrimSpace(item), 32)
		if err != nil {
			return damaged("base_score is %.80q, which is not a number or a list of numbers", text)
		}
		doc.BaseScore = append(doc.BaseScore, float32(score))
	}
	return nil
}

func (doc *document) placeTrees() error {
	if len(doc.treeOutputs) != len(doc.Trees) {
		return damaged("the file has %d trees, but tree_info lists %d", len(doc.Trees), len(doc.treeOutputs))
	}
	for i, facts := range doc.treeFacts {
		if facts.width < 0 || facts.width > 1 && facts.width != doc.Outputs {
			return damaged("tree %d has %d values in a leaf, but the model has %d outputs", i, facts.width, doc.Outputs)
		}
	}
	doc.orderTrees()
	for i, output := range doc.treeOutputs {
		doc.Trees[i].Output = int(output)
	}
	return nil
}

// checkOutputs refuses a great many outputs that nothing in the file bears out, since every predicted row takes
// memory for each. A round of training adds to all outputs, so only a model without rounds may have fewer values.
func (doc *document) checkOutputs() error {
	const harmless = 256
	values := max(len(doc.BaseScore), len(doc.Linear))
	for _, tree := range doc.Trees {
		values += max(len(tree.Vectors), 1)
	}
	if doc.Outputs > max(values, harmless) && doc.Outputs <= MaxOutputs {
		return damaged("the model claims %d outputs, but has values for at most %d", doc.Outputs, values)
	}
	return nil
}

// orderTrees puts each tree at its id, as XGBoost does, unless the ids do not tell the trees apart.
func (doc *document) orderTrees() {
	if slices.IsSortedFunc(doc.treeFacts, func(a, b treeFacts) int { return cmp.Compare(a.id, b.id) }) {
		return
	}
	ordered := make([]TreeSpec, len(doc.Trees))
	for i, facts := range doc.treeFacts {
		if facts.id < 0 || facts.id >= len(ordered) || ordered[facts.id].Nodes != nil {
			return
		}
		ordered[facts.id] = doc.Trees[i]
	}
	doc.Trees = ordered
}

func (doc *document) nameCategories() (err error) {
	for _, length := range []int{doc.typed, doc.encoded} {
		if length != 0 && length != doc.Features && doc.Features <= MaxFeatures {
			return damaged("the model has %d features, but types or categories for %d", doc.Features, length)
		}
	}
	for _, stored := range doc.storedNames {
		if doc.Categories[stored.feature], err = stored.categories(doc.Version); err != nil {
			return fmt.Errorf("feature %d: %w", stored.feature, err)
		}
	}
	return nil
}
