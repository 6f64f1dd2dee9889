package predict

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/model"
)

// FeatureNames returns the model's features in column order: its own names, or f0, f1, ….
func (p *Predictor) FeatureNames() []string {
	names := make([]string, p.features)
	for feature := range names {
		names[feature] = p.model.FeatureName(feature)
	}
	return names
}

// PredictNamed is Predict for one row as [Predictor.Encode] takes it.
func (p *Predictor) PredictNamed(row map[string]any) ([]float32, error) {
	x, err := p.Encode(row)
	if err != nil {
		return nil, err
	}
	return p.Predict(x)
}

// Encode makes a table of rows that are keyed by feature name. Every feature must have a key, so
// that a misspelt one is noticed; other keys are ignored.
//
// A value is nil (missing), a number, a boolean (0 or 1), a string, or a pointer to one of these.
// Where the model stores a feature's category names, the value is a name, even if it is a number.
// Elsewhere a string must spell a number.
func (p *Predictor) Encode(rows ...map[string]any) (Features, error) {
	var values []float32
	for i, row := range rows {
		for feature := range p.features {
			name := p.model.FeatureName(feature)
			value, present := row[name]
			if !present {
				return Features{}, badInput("row %d lacks the feature %q; if its value is missing, give nil", i, name)
			}
			number, err := p.encode(feature, reflect.Indirect(reflect.ValueOf(value)))
			if err != nil {
				err.Row = int64(i)
				return Features{}, err
			}
			if values == nil {
				values = make([]float32, 0, len(rows)*len(row))
			}
			values = append(values, number)
		}
	}
	return Dense(values, p.features), nil
}

// Value is [Predictor.Encode] for one value of one feature.
func (p *Predictor) Value(feature int, value any) (float32, error) {
	if feature < 0 || feature >= p.features {
		return 0, badConfig("the model has no feature %d", feature)
	}
	number, err := p.encode(feature, reflect.Indirect(reflect.ValueOf(value)))
	if err != nil {
		return 0, err
	}
	return number, nil
}

func (p *Predictor) encode(feature int, v reflect.Value) (float32, *FeatureError) {
	names := p.model.Categories(feature)
	switch {
	case !v.IsValid() || v.CanFloat() && math.IsNaN(v.Float()):
		return nan(), nil
	case v.Kind() == reflect.String && names == nil:
		return p.parse(feature, v.String())
	}
	number, ok := asNumber(v)
	switch {
	case !ok && v.Kind() != reflect.String:
		return 0, p.badValue(feature, v.Type().String(), "give a number, a boolean, a string or nil")
	case names != nil:
		return p.lookUp(feature, asName(v, names))
	}
	return number, nil
}

func asNumber(v reflect.Value) (float32, bool) {
	switch {
	case v.CanFloat():
		return float32(v.Float()), true
	case v.CanInt():
		return float32(v.Int()), true
	case v.CanUint():
		return float32(v.Uint()), true
	case v.Kind() == reflect.Bool && v.Bool():
		return 1, true
	}
	return 0, v.Kind() == reflect.Bool
}

func asName(v reflect.Value, names *model.Categories) string {
	switch {
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.Kind() == reflect.String:
		return v.String()
	}
	spellings := []string{"false", "False", "FALSE", "0"}
	if v.Bool() {
		spellings = []string{"true", "True", "TRUE", "1"}
	}
	for _, name := range spellings {
		if _, ok := names.Code(name); ok {
			return name
		}
	}
	return spellings[0]
}

// parse reads text for a feature that has no category names.
func (p *Predictor) parse(feature int, text string) (float32, *FeatureError) {
	if text == "" {
		return nan(), nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err == nil:
		return float32(number), nil
	case p.model.IsCategorical(feature):
		return 0, p.badValue(feature, text, "the model stores no category names, so give the category's code")
	}
	return 0, p.badValue(feature, text, "the feature is numeric, and this is not a number")
}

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
	if number, err := strconv.ParseFloat(name, 64); name == "" || err == nil && float32(number) == p.missing {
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

func (p *Predictor) badValue(feature int, value, cause string) *FeatureError {
	return &FeatureError{Row: -1, Feature: p.model.FeatureName(feature), Value: strings.Clone(value), Cause: cause}
}
