package predict

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/xgeval/xgeval/model"
)

// A feature is what rows by name need to know of one of the model's columns.
type feature struct {
	name       string
	categories *model.Categories // nil if the model stores no names for them
}

func describe(m *model.Model) []feature {
	features := make([]feature, m.NumFeatures())
	for i := range features {
		features[i] = feature{m.FeatureName(i), m.Categories(i)}
	}
	return features
}

// FeatureNames returns the model's features in column order: its own names, or f0, f1, ….
func (p *Predictor) FeatureNames() []string {
	names := make([]string, p.features)
	for i, f := range p.described() {
		names[i] = f.name
	}
	return names
}

// PredictNamed is Predict for one row as [Predictor.Encode] takes it.
func (p *Predictor) PredictNamed(row map[string]any) ([]float32, error) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	values, err := p.appendRow(s.values[:0], row, 0)
	if err != nil {
		return nil, err
	}
	s.values = values
	return p.PredictRow(nil, values)
}

// Encode makes a table of rows that are keyed by feature name. Every feature must have a key, so
// that a misspelt one is noticed; other keys are ignored.
//
// A value is nil (missing), a number, a boolean (0 or 1), a string, or a pointer to one of these.
// Where the model stores a feature's category names, the value is a name, even if it is a number.
// Elsewhere a string must spell a number.
func (p *Predictor) Encode(rows ...map[string]any) (x Features, err error) {
	var values []float32
	for i, row := range rows {
		if values, err = p.appendRow(values, row, i); err != nil {
			return Features{}, err
		}
		values = slices.Grow(values, len(rows)*p.features-len(values))
	}
	return Dense(values, p.features), nil
}

func (p *Predictor) appendRow(values []float32, row map[string]any, number int) ([]float32, error) {
	if len(row) < p.features {
		return nil, p.lacksFeature(row, number)
	}
	values = slices.Grow(values, p.features)
	for i, f := range p.described() {
		value, present := row[f.name]
		if !present {
			return nil, p.lacksFeature(row, number)
		}
		encoded, err := p.encode(i, f.categories, value)
		if err != nil {
			err.Row = int64(number)
			return nil, err
		}
		values = append(values, encoded)
	}
	return values, nil
}

// lacksFeature names the first feature that is absent from a row.
func (p *Predictor) lacksFeature(row map[string]any, number int) error {
	for feature := 0; ; feature++ {
		name := p.model.FeatureName(feature)
		if _, present := row[name]; !present {
			return badInput("row %d lacks the feature %q; if its value is missing, give nil", number, name)
		}
	}
}

// Value is [Predictor.Encode] for one value of one feature.
func (p *Predictor) Value(feature int, value any) (float32, error) {
	if feature < 0 || feature >= p.features {
		return 0, badConfig("the model has no feature %d", feature)
	}
	number, err := p.encode(feature, p.model.Categories(feature), value)
	if err != nil {
		return 0, err
	}
	return number, nil
}

func (p *Predictor) encode(feature int, names *model.Categories, value any) (float32, *FeatureError) {
	if number, ok := value.(float64); ok && names == nil { // what encoding/json makes of every number
		return float32(number), nil
	}
	v := reflect.Indirect(reflect.ValueOf(value))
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

func (p *Predictor) badValue(feature int, value, cause string) *FeatureError {
	return &FeatureError{Row: -1, Feature: p.model.FeatureName(feature), Value: strings.Clone(value), Cause: cause}
}
