package predict_test

import (
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// everyForm returns the same rows as each kind of table.
func everyForm(values []float32, names []string) map[string]predict.Features {
	columns := len(names)
	shuffledNames := append(slices.Clone(names), "id")
	slices.Reverse(shuffledNames)
	var wide []float64
	var shuffled []float32
	for row := range slices.Chunk(values, columns) {
		shuffled = append(shuffled, 77)
		for i := range row {
			wide, shuffled = append(wide, float64(row[i])), append(shuffled, row[columns-1-i])
		}
	}
	return map[string]predict.Features{
		"float32":         predict.Dense(values, columns),
		"float64":         predict.Dense(wide, columns),
		"named":           predict.Dense(values, columns).WithNames(names...),
		"shuffled":        predict.Dense(shuffled, columns+1).WithNames(shuffledNames...),
		"sparse":          sparse(values, columns, slices.All),
		"sparse shuffled": sparse(shuffled, columns+1, slices.Backward).WithNames(shuffledNames...),
	}
}

// sparse leaves out the missing values, and lists each row's entries in the given order.
func sparse(values []float32, columns int, order func([]float32) iter.Seq2[int, float32]) predict.Features {
	offsets, indices, present := []int64{0}, []int32{}, []float32{}
	for row := range slices.Chunk(values, columns) {
		for column, v := range order(row) {
			if !math.IsNaN(float64(v)) {
				indices, present = append(indices, int32(column)), append(present, v)
			}
		}
		offsets = append(offsets, int64(len(present)))
	}
	return predict.CSR(offsets, indices, present, columns)
}

func TestEveryFormOfTableGivesTheSameAnswer(t *testing.T) {
	for _, missing := range []float32{nan, 0, 1} {
		for _, b := range []predict.Backend{cpu.Default(), &spy{Backend: cpu.Default(), device: true}} {
			f, p := random(smallShape, b, predict.Options{Missing: &missing})
			for _, rows := range []int{0, 1, 7, 1500} {
				values := f.Rows(rows, 0.3, 1)
				original, blanked := slices.Clone(values), slices.Clone(values)
				for i, v := range values {
					if v == missing {
						blanked[i] = nan
					}
				}
				want := f.Margins(blanked, 0, f.Trees())
				for form, x := range everyForm(values, p.FeatureNames()) {
					assert.True(t, slices.Equal(want, must(p.Margins(x))), form)
					assert.True(t, slices.Equal(want, must(p.Margins(must(p.Cache(x))))), form)
					assert.True(t, slices.Equal(f.Leaves(blanked, 0, f.Trees()), must(p.Leaves(x))), form)
				}
				for i := range rows {
					require.Equal(t, want[i:i+1], must(p.PredictRow(nil, values[i*f.Features:][:f.Features])))
				}
				assert.True(t, slices.EqualFunc(original, values, func(a, b float32) bool {
					return math.Float32bits(a) == math.Float32bits(b)
				}), "the caller's rows were changed")
			}
		}
	}
}

func TestFloat64IsRoundedBeforeItIsCompared(t *testing.T) {
	p := onCPU(model.Spec{Features: 1, BaseScore: []float32{0}, Trees: []model.TreeSpec{stump(0, 0.1, -1, 1)}}, predict.Options{})
	assert.Equal(t, []float32{1, -1, 1, -1}, must(p.Predict(predict.Dense([]float64{0.1, 0.09999999, 1e300, -1e300}, 1))))
}

func TestAnAbsentEntryIsMissingAndAStoredZeroIsNot(t *testing.T) {
	p := onCPU(model.Spec{Features: 1, BaseScore: []float32{0}, Trees: []model.TreeSpec{stump(0, -5, -1, 1)}}, predict.Options{})
	assert.Equal(t, []float32{-1, 1, -1}, must(p.Predict(predict.CSR([]int{0, 0, 1, 1}, []int{0}, []float64{0}, 1))))
}

func TestVeryWideSparseRows(t *testing.T) {
	const columns, rows = 1 << 20, 2000
	p := onCPU(model.Spec{Features: columns, BaseScore: []float32{0}, Trees: []model.TreeSpec{stump(columns-1, 0, 0, 1)}}, predict.Options{})
	offsets, indices, want := []int{0}, []int{}, []float32{}
	for row := range rows {
		offsets, indices, want = append(offsets, row+1), append(indices, columns-1-row%2), append(want, float32(1-row%2))
	}
	x := predict.CSR(offsets, indices, make([]float32, rows), columns)
	assert.Equal(t, want, must(p.Predict(x)))
	assert.Equal(t, map[string]float64{"rmse": 0}, must(p.Evaluate(x, truth{Labels: want})))
}

func TestBadTablesAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	p := onCPU(model.Spec{Features: 2, FeatureNames: []string{"age", "fare"}, Trees: []model.TreeSpec{stump(0, 1, 2, 3)}}, predict.Options{})
	four, two := make([]float32, 4), predict.Dense(make([]float32, 4), 2)
	for text, x := range map[string]predict.Features{
		"the table has 0 columns":                    {},
		"the table has -1 columns":                   predict.Dense(four, -1),
		"4 values do not make whole rows of 3":       predict.Dense(four, 3),
		"4 columns, but the model has 2 features":    predict.Dense(four, 4),
		"1 columns, but the model has 2 features":    predict.Dense(four, 1),
		"1 names do not fit 2 columns":               two.WithNames("age"),
		`no column is named "fare"`:                  two.WithNames("age", "price"),
		`several columns are named "age"`:            predict.Dense(four, 4).WithNames("age", "fare", "age", "age"),
		"has 4 values, but 2 rows of 1 outputs need": two.WithBaseMargin(four),
		"row 1: base margin NaN is not finite":       two.WithBaseMargin([]float32{0, nan}),
		"1 column indices do not fit 4 values":       predict.CSR([]int{0, 4}, []int{0}, four, 2),
		"must begin with 0":                          predict.CSR([]int{}, []int{}, four[:0], 2),
		"end with the number of values, 2":           predict.CSR([]int{0, 3}, []int{0, 1}, four[:2], 2),
		"must not decrease":                          predict.CSR([]int{0, 9, 2}, []int{0, 1}, four[:2], 2),
		"row 1: column 2 is not among the 2":         predict.CSR([]int{0, 1, 2}, []int{0, 2}, four[:2], 2),
		"row 0: column -1 is not among":              predict.CSR([]int{0, 1}, []int{-1}, four[:1], 2),
		"row 0: column 1 appears twice":              predict.CSR([]int{0, 3}, []int{1, 0, 1}, four[:3], 2),
	} {
		dst := []float32{9, 9}
		refused(t, errorOf(p.Compute(t.Context(), dst, predict.Prediction, x)), metric.ErrInput, text)
		refused(t, errorOf(p.Leaves(x)), metric.ErrInput, text)
		refused(t, errorOf(p.Cache(x)), metric.ErrInput, text)
		assert.Equal(t, []float32{9, 9}, dst)
	}
	refused(t, errorOf(p.PredictRow(nil, four)), metric.ErrInput, "4 columns, but the model has 2")
}

func TestLinearModels(t *testing.T) {
	p := onCPU(model.Spec{Features: 2, Outputs: 2, Linear: []float32{1, 2, 10, 20, 100, 200}}, predict.Options{})
	values := []float32{1, 1, nan, 2, 3, nan, nan, nan, 0, -1}
	want := []float32{111.5, 222.5, 120.5, 240.5, 103.5, 206.5, 100.5, 200.5, 90.5, 180.5}
	for rows := range 6 {
		for form, x := range everyForm(values[:2*rows], p.FeatureNames()) {
			assert.True(t, slices.Equal(want[:2*rows], must(p.Predict(x))), form)
		}
	}
	x := predict.Dense([]float32{1, 1, 1, inf}, 2)
	var bad *metric.RowError
	require.ErrorAs(t, errorOf(p.Predict(x)), &bad)
	assert.EqualValues(t, 1, bad.Row)
	refused(t, errorOf(p.Leaves(x)), metric.ErrConfig, "no leaves")
	refused(t, errorOf(p.WithRange(predict.Rounds(1, 2))), metric.ErrConfig, "linear")
	refused(t, errorOf(p.LearningCurve(x, truth{})), metric.ErrConfig, "no learning curve")
}
