package predict_test

import (
	"encoding/json"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

const (
	age = iota
	town
	rooms
	coded
	blank
)

func housing(o predict.Options) *predict.Predictor {
	return onCPU(model.Spec{
		Features: 5, FeatureNames: []string{"age", "town", "rooms", "coded", "blank"}, BaseScore: []float32{0},
		Categories: map[int]*model.Categories{
			town:  model.TextCategories("NA", "01234", "Oslo", "True", "7"),
			rooms: model.IntegerCategories(30, 2, 1, 1<<53+1),
			coded: nil,
			blank: model.TextCategories("x", ""),
		},
		Trees: []model.TreeSpec{stump(age, 40, 1, 2), {
			Nodes:      []model.Node{model.CategorySplit(town, 0, 1, 2, true), model.Leaf(0), model.Leaf(10)},
			Categories: [][]int32{{2}},
		}},
	}, o)
}

func TestValues(t *testing.T) {
	type kind string
	p := housing(predict.Options{})
	for _, c := range []struct {
		feature int
		value   any
		want    float32
	}{
		{age, 3, 3}, {age, uint8(3), 3}, {age, 0.1, 0.1}, {age, true, 1}, {age, false, 0}, {age, " 2.5", 2.5},
		{age, json.Number("1e2"), 100}, {age, new(4.5), 4.5},
		{age, nil, nan}, {age, (*int)(nil), nan}, {age, "", nan},
		{town, "NA", 0}, {town, "01234", 1}, {town, kind("Oslo"), 2}, {town, true, 3}, {town, 7, 4}, {town, 7.0, 4},
		{town, nil, nan}, {town, math.NaN(), nan}, {town, "", nan},
		{rooms, 2, 1}, {rooms, 2.0, 1}, {rooms, "2.0", 1}, {rooms, true, 2}, {rooms, int64(1<<53 + 1), 3},
		{coded, 5, 5}, {blank, "", 1},
	} {
		assert.InDelta(t, c.want, must(p.Value(c.feature, c.value)), 0, "%v", c)
	}
}

func TestBadValues(t *testing.T) {
	p := housing(predict.Options{})
	for text, err := range map[string]error{
		`feature "town" is "1234": the model never saw this category; it knows "NA", "01234"`: errorOf(p.Value(town, 1234)),
		`"oslo": the model never saw`: errorOf(p.Category(town, "oslo")),
		`"0": the model never saw`:    errorOf(p.Value(rooms, 0)),
		"not a number":                errorOf(p.Value(age, "old")),
		"give the category's code":    errorOf(p.Value(coded, "red")),
		`"[]int": give a number`:      errorOf(p.Value(age, []int{1})),
		"an empty cell could be":      errorOf(p.Category(blank, "")),
	} {
		refused(t, err, metric.ErrInput, text)
	}
	refused(t, errorOf(p.Value(5, 1)), metric.ErrConfig, "no feature 5")
	refused(t, errorOf(p.Category(coded, "a")), metric.ErrConfig, "no category names")
}

func TestCellsThatAreMissing(t *testing.T) {
	assert.InDelta(t, nan, must(housing(predict.Options{}).Category(town, "")), 0)
	assert.InDelta(t, nan, must(housing(predict.Options{UnseenAsMissing: true}).Category(town, "Rome")), 0)
	assert.InDelta(t, nan, must(housing(predict.Options{Missing: new(float32(-999))}).Category(rooms, "-999")), 0)
}

func TestRowsByName(t *testing.T) {
	p := housing(predict.Options{})
	row := func(town any) map[string]any {
		return map[string]any{"id": "a7", "town": town, "age": 50, "rooms": nil, "coded": 1, "blank": "x"}
	}
	assert.Equal(t, []float32{12}, must(p.PredictNamed(row("Oslo"))), "the third category is not code 0")
	assert.Equal(t, []float32{2, 12}, must(p.Predict(must(p.Encode(row(nil), row("Oslo"))))))

	var bad *predict.FeatureError
	require.ErrorAs(t, errorOf(p.Encode(row("NA"), row("Rome"))), &bad)
	assert.Equal(t, predict.FeatureError{Row: 1, Feature: "town", Value: "Rome", Cause: bad.Cause}, *bad)
	refused(t, errorOf(p.PredictNamed(map[string]any{"age": 1, "Town": "Oslo"})), metric.ErrInput, `lacks the feature "town"`)
}

// A file may claim millions of features. Only a row that wide may cost memory in proportion.
func TestAClaimedWidthAllocatesNothing(t *testing.T) {
	m := must(model.New(model.Spec{Features: model.MaxFeatures, Trees: []model.TreeSpec{stump(0, 1, 2, 3)}}))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	p := must(predict.New(m, cpu.Default(), predict.Options{}))
	refused(t, errorOf(p.PredictNamed(map[string]any{"f0": 1, "f2": 1})), metric.ErrInput, `"f1"`)
	refused(t, errorOf(p.Predict(predict.Dense([]float32{1, 2}, 2).WithNames("f9", "f0"))), metric.ErrInput, `"f1"`)
	refused(t, errorOf(p.PredictRow(nil, []float32{1})), metric.ErrInput, "16777216 features")
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}
