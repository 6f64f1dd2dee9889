package model

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/xgeval/xgeval/internal/refusal"
)

// decoder walks a file of either encoding once, and keeps the parts that a model needs. Keys may
// come in any order, so parts that depend on each other meet only afterwards.
type decoder struct {
	*source
	in      syntax
	path    []byte // the keys that lead to the current value; kept from the first failure on
	levels  int    // containers that are open
	scratch []byte
	arrays  treeArrays
	doc     document
}

func (d *decoder) decode() (*Model, error) {
	d.doc = newDocument()
	if d.root(); !d.doc.hasLearner {
		d.fail(refusal.New(ErrFormat, "%s", isOther))
	}
	d.in.end()
	switch {
	case d.err == nil:
		return d.doc.model()
	case errors.Is(d.err, ErrDamaged) && len(d.path) > 0:
		return nil, fmt.Errorf("%w (in %.120q)", d.err, d.path[1:])
	}
	return nil, d.err
}

// nest visits the members of a container. Each may add to the path.
func (d *decoder) nest(container shape, visit func()) {
	if d.levels++; d.levels > MaxNesting {
		d.fail(errTooNested())
	}
	parent := len(d.path)
	d.in.each(container, func() {
		if visit(); d.err == nil {
			d.path = d.path[:parent]
		}
	})
	d.levels--
}

// object calls member with each key, to consume its value. The key is valid during the call only.
func (d *decoder) object(member func(key []byte)) {
	d.nest(objectShape, func() {
		start := len(d.path) + 1
		d.path = d.in.key(append(d.path, '.'))
		member(d.path[start:])
	})
}

// array calls element with each index, to consume its value, and returns their number.
func (d *decoder) array(element func(index int)) (count int) {
	d.nest(arrayShape, func() {
		d.path = append(strconv.AppendInt(append(d.path, '['), int64(count), 10), ']')
		element(count)
		count++
	})
	return count
}

// perFeature is array for one that has an element for each feature.
func (d *decoder) perFeature(element func(feature int)) (count int) {
	return d.array(func(feature int) {
		if feature == MaxListed {
			d.fail(pastLimit("features with a name or a type", MaxListed))
		}
		element(feature)
	})
}

func (d *decoder) skip() { d.in.skip(max(MaxNesting-d.levels, 0)) }

// scalar returns the spelling of the next value, which is valid until the next call.
func (d *decoder) scalar() []byte {
	d.scratch = d.in.scalar(d.scratch[:0])
	return d.scratch
}

func (d *decoder) text() string { return string(d.scalar()) }
func (d *decoder) integer() int { return int(d.toInt32(d.scalar())) }

// texts adds the scalars of an object, and of the objects in it, to dst.
func (d *decoder) texts(dst map[string]string) {
	d.object(func(key []byte) {
		switch d.in.peek() {
		case scalarShape:
			dst[string(key)] = d.text()
		case objectShape:
			d.texts(dst)
		default:
			d.skip()
		}
	})
}

func (d *decoder) root() {
	d.object(func(key []byte) {
		switch name, next := string(key), d.in.peek(); {
		case name == "learner" && next == objectShape:
			d.learner()
		case name == "Model" && next == objectShape: // of a memory snapshot
			d.root()
		case name == "version" && next == arrayShape:
			for i, number := range d.in.int32s(nil) {
				d.doc.Version[min(i, 2)] = int(number)
			}
		default:
			for _, foreign := range foreignKeys {
				if name == foreign.key {
					d.fail(refusal.New(ErrFormat, "%s", foreign.verdict))
				}
			}
			d.skip()
		}
	})
}

func (d *decoder) learner() {
	doc := &d.doc
	doc.hasLearner = true
	d.object(func(key []byte) {
		switch string(key) {
		case "attributes":
			d.texts(doc.Attributes)
		case "feature_names":
			doc.FeatureNames = nil
			d.perFeature(func(int) { doc.FeatureNames = append(doc.FeatureNames, d.text()) })
		case "feature_types":
			doc.typed = d.perFeature(func(feature int) {
				if string(d.scalar()) == "c" {
					doc.Categories[feature] = nil
				}
			})
		case "gradient_booster":
			d.booster()
		case "learner_model_param":
			d.texts(doc.sizes)
		case "objective":
			d.texts(doc.Params)
		case "learner_train_param":
			doc.hasConfig = true
			d.skip()
		default:
			d.skip()
		}
	})
}

// booster reads a booster. Up to 3.2, dart wraps a gbtree booster.
func (d *decoder) booster() {
	var name string
	d.object(func(key []byte) {
		switch string(key) {
		case "name":
			name = d.text()
		case "gbtree":
			d.booster()
		case "model":
			d.body()
		case "weight_drop":
			d.doc.TreeWeights = d.in.float32s(nil)
		default:
			d.skip()
		}
	})
	d.doc.booster = Booster(name)
}

func (d *decoder) body() {
	doc := &d.doc
	d.object(func(key []byte) {
		switch string(key) {
		case "trees":
			doc.Trees, doc.treeFacts = []TreeSpec{}, nil
			d.array(d.tree)
		case "tree_info":
			doc.treeOutputs = d.in.int32s(nil)
		case "iteration_indptr":
			doc.RoundStarts = nil
			d.array(func(int) { doc.RoundStarts = append(doc.RoundStarts, d.integer()) })
		case "gbtree_model_param":
			d.texts(doc.forest)
		case "weight_drop":
			doc.TreeWeights = d.in.float32s(nil)
		case "weights":
			doc.Linear = d.in.float32s([]float32{})
		case "cats":
			d.categoryLists()
		default:
			d.skip()
		}
	})
}
