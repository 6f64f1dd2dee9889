package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSummaryText(t *testing.T) {
	for name, lines := range map[string][]string{
		"early_stopping":         {"7 stored; all are used", "best_iteration is 3", "named f0 to f9", "class names"},
		"cat_frame_integers":     {"4 columns, by name", "3 categories: 30, -5, 1000\n", "40 categories: 8589934704, ", ", ...\n"},
		"cat_partition":          {"category codes\n", "names of some categories"},
		"v3_2_cat_frame_unicode": {"garbled the names", "names of some categories"},
		"gblinear_multiclass":    {"gblinear\n", "(multiclass, 3 outputs)", "3 weights"},
		"quantile_vector_leaf":   {"vector leaves", "quantile, quantile_alpha=[1.3E-1,5E-1,8.9E-1]\n"},
	} {
		text := parse(t, stored(t, name+"/model.json")).Summary().String()
		for _, line := range append(lines, "missing value", "training metric") {
			assert.Contains(t, text, line)
		}
	}
}

func TestSummaryQuotesNamesThatWouldMislead(t *testing.T) {
	text := mustNew(t, Spec{
		Features: 1, FeatureNames: []string{"\x1b[2J"}, Categories: map[int]*Categories{0: TextCategories("", "a,b", " c", "é")},
	}).Summary().String()
	assert.Contains(t, text, `"\x1b[2J"`)
	assert.Contains(t, text, `4 categories: "", "a,b", " c", é`)
}
