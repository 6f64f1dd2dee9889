package model

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// features is what a model knows of its columns. It takes no room for a column that the file does
// not describe, since the count is only a claim.
type features struct {
	count       int
	names       []string
	indices     map[string]int // of the names
	categorical map[int]bool
	categories  map[int]*Categories
}

// NumFeatures returns the number of columns that the model was trained on.
func (m *Model) NumFeatures() int { return m.count }

// FeatureNames returns the names of the columns, or nil if the model stores none.
func (m *Model) FeatureNames() []string { return slices.Clone(m.names) }

// FeatureName returns the stored name of a column or, if the model stores none, "f0", "f1" and so on.
func (m *Model) FeatureName(feature int) string {
	if m.names == nil {
		return "f" + strconv.Itoa(feature)
	}
	return m.names[feature]
}

// FeatureIndex is the inverse of [Model.FeatureName].
func (m *Model) FeatureIndex(name string) (feature int, ok bool) {
	if m.names != nil {
		feature, ok = m.indices[name]
		return feature, ok
	}
	number, prefixed := strings.CutPrefix(name, "f")
	if !prefixed || number != "0" && (number < "1" || number[0] > '9') { // f01 and f+1 are not f1
		return 0, false
	}
	feature, err := strconv.Atoi(number)
	return feature, err == nil && feature < m.count
}

// IsCategorical reports whether a column holds category codes.
func (m *Model) IsCategorical(feature int) bool { return m.categorical[feature] }

// Categories returns the names of a column's categories, or nil if the model stores none. XGBoost
// stores them from 3.1 on, when it is trained on a data frame.
func (m *Model) Categories(feature int) *Categories { return m.categories[feature] }

// Categories is the immutable list of a feature's category names. A category's code is its position.
type Categories struct {
	names   []string
	codes   map[string]int
	kind    nameKind
	damaged bool
}

type nameKind uint8

const (
	textNames nameKind = iota
	integerNames
	float32Names
	float64Names
)

// TextCategories returns categories that are named by text.
func TextCategories(names ...string) *Categories {
	return newCategories(slices.Clone(names), textNames)
}

// IntegerCategories returns categories that are named by whole numbers.
func IntegerCategories(numbers ...int64) *Categories {
	names := make([]string, len(numbers))
	for code, number := range numbers {
		names[code] = strconv.FormatInt(number, 10)
	}
	return newCategories(names, integerNames)
}

func newCategories(names []string, kind nameKind) *Categories {
	c := &Categories{names: names, codes: map[string]int{}, kind: kind}
	for code, name := range slices.Backward(names) {
		c.codes[name] = code
	}
	return c
}

// Len returns the number of categories.
func (c *Categories) Len() int { return len(c.names) }

// Names returns the names in the order of their codes. Numbers are written in decimal.
func (c *Categories) Names() []string { return slices.Clone(c.names) }

// Numeric reports whether the names are numbers. They are names all the same, and not codes.
func (c *Categories) Numeric() bool { return c.kind != textNames }

// Damaged reports whether some names are lost: releases before 3.4 garble a feature's names from the
// first one that is not ASCII. [Categories.Code] finds only the intact ones; codes still work.
func (c *Categories) Damaged() bool { return c.damaged }

// Code returns the code of a category. Text must match exactly, and a number by value, so that
// "2.0" finds the category 2.
func (c *Categories) Code(name string) (code int, ok bool) {
	if code, ok = c.codes[name]; ok || c.kind == textNames {
		return code, ok
	}
	code, ok = c.codes[c.kind.spell(strings.TrimSpace(name))]
	return code, ok
}

// spell returns the stored spelling of a number, or "" if text is none.
func (k nameKind) spell(text string) string {
	if k == integerNames {
		// Digits are kept from float64, which would merge neighbours above 2^53.
		whole, fraction, _ := strings.Cut(text, ".")
		if n, err := strconv.ParseInt(whole, 10, 64); err == nil && strings.Trim(fraction, "0") == "" {
			return strconv.FormatInt(n, 10)
		}
	}
	bits := 64
	if k == float32Names {
		bits = 32
	}
	x, err := strconv.ParseFloat(text, bits)
	if err != nil || k == integerNames && math.Abs(x) >= 1<<53 {
		return ""
	}
	return strconv.FormatFloat(x+0, 'f', -1, bits) // adding 0 drops the sign of -0
}
