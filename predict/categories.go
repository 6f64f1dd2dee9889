package predict

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/model"
)

// HasCategoryNames reports whether the model stores names for a feature's categories.
func (p *Predictor) HasCategoryNames(feature int) bool { return p.model.Categories(feature) != nil }

// Category returns the code for a cell of a text file, in a feature that has category names. Text
// must match exactly and numbers by value. An empty cell is missing (NaN), unless "" is a category:
// then it is ambiguous. That, and a name that the model never saw, give a [*FeatureError].
func (p *Predictor) Category(feature int, cell string) (float32, error) {
	if !p.HasCategoryNames(feature) {
		return 0, badConfig("the model stores no category names for feature %d", feature)
	}
	code, err := p.lookUp(feature, cell)
	switch {
	case err != nil:
		return 0, err
	case cell == "" && !math.IsNaN(float64(code)):
		return 0, p.badValue(feature, cell,
			"the model has a category with an empty name, so an empty cell could be that or a missing value; use category codes")
	}
	return code, nil
}

func (p *Predictor) lookUp(feature int, name string) (float32, *FeatureError) {
	names := p.model.Categories(feature)
	if code, ok := names.Code(name); ok {
		return float32(code), nil
	}
	if number, err := strconv.ParseFloat(name, 64); name == "" || err == nil && float32(number) == p.missingValue() {
		return nan(), nil
	}
	switch {
	case names.Damaged(): // it may be one of the lost names, so taking it as missing could be wrong
		return 0, p.badValue(feature, name, "no such category is among the names that survive: XGBoost before 3.4 "+
			"garbles names that are not ASCII; use category codes, or train again with a later release")
	case p.unseenAsMissing:
		return nan(), nil
	}
	return 0, p.badValue(feature, name,
		"the model never saw this category; it knows "+someOf(names)+". Correct it, or choose to take unseen categories as missing")
}

func someOf(names *model.Categories) string {
	const shown = 8
	var quoted []string
	for _, name := range names.Names()[:min(names.Len(), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if names.Len() > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), names.Len()-shown)
	}
	return strings.Join(quoted, ", ")
}
