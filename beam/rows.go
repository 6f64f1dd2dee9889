package xgbeam

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xgeval/xgeval/metric"
)

// Rows is one row or a batch of consecutive rows, laid out as in [metric.Data]. Beam's cost is per element, so
// batches of thousands of rows are far cheaper than single rows. No transform changes the slices of its input.
type Rows struct {
	// Predictions is row-major: rows × targets, rows × classes, or rows × alphas × targets.
	// Labels is rows × targets. Weights is empty or has one per row.
	Predictions, Labels, Weights []float64
	// Targets is the number of labels in a row. 0 means 1.
	Targets int
	// Queries is empty or has an id for each row. A query's rows may be spread over any elements, and must all
	// have the same weight.
	Queries []string
	// LabelLower and LabelUpper bound a survival time. They stand in for Labels.
	LabelLower, LabelUpper []float64

	// Features is what a model takes: rows × features, with NaN for a missing value and codes for categories.
	// BaseMargins is empty or rows × outputs.
	Features, BaseMargins []float32

	// Position is the place of the first row in the whole data set. It may leave gaps. Metrics whose ties go by
	// row order, such as ndcg, need it for a repeatable result, and errors count rows from it.
	Position int64
	// Origin, if set, is what errors name instead of the position.
	Origin Origin
}

// Origin says where rows were read.
type Origin struct {
	File    string
	Unit    string  // what Numbers counts, such as "line"
	Numbers []int64 // one for each row
}

func (r *Rows) code(c *codec) {
	for _, values := range []*[]float64{&r.Predictions, &r.Labels, &r.Weights, &r.LabelLower, &r.LabelUpper} {
		codeFloats(c, values)
	}
	codeFloats(c, &r.Features)
	codeFloats(c, &r.BaseMargins)
	codeInt(c, &r.Targets)
	codeInt(c, &r.Position)
	codeEach(c, &r.Queries, c.text)
	c.text(&r.Origin.File)
	c.text(&r.Origin.Unit)
	var last int64
	codeEach(c, &r.Origin.Numbers, func(number *int64) { c.step(number, &last) })
}

// count returns the number of labelled rows, once their sizes are known to fit.
func (r *Rows) count() int { return max(len(r.Labels)/max(r.Targets, 1), len(r.LabelLower)) }

func (r *Rows) shape() (metric.Shape, error) {
	data := metric.Data[float64]{
		Predictions: r.Predictions, Labels: r.Labels, Weights: r.Weights, Targets: r.Targets,
		LabelLower: r.LabelLower, LabelUpper: r.LabelUpper,
	}
	shape, err := data.Shape()
	if err == nil && len(r.Queries) > 0 && len(r.Queries) != shape.Rows {
		err = fmt.Errorf("there are %d query ids for %d rows", len(r.Queries), shape.Rows)
	}
	return shape, r.locate(err)
}

// Split calls emit with the rows of each distinct id, in their order. There is one id for each row.
func (r *Rows) Split(ids []string, emit func(id string, part Rows)) {
	places := map[string]int{}
	var members [][]int
	place := 0
	for row, id := range ids {
		if row == 0 || id != ids[row-1] {
			var seen bool
			if place, seen = places[id]; !seen {
				place, places[id], members = len(members), len(members), append(members, nil)
			}
		}
		members[place] = append(members[place], row)
	}
	numbered := *r
	if len(r.Origin.Numbers) == 0 { // a part's position does not tell those of its later rows
		numbered.Origin = Origin{Numbers: make([]int64, len(ids))}
		for row := range ids {
			numbered.Origin.Numbers[row] = r.Position + int64(row)
		}
	}
	for _, rows := range members {
		emit(ids[rows[0]], numbered.pick(rows, len(ids)))
	}
}

// pick returns some of count rows, given in rising order.
func (r *Rows) pick(rows []int, count int) Rows {
	return Rows{
		Predictions: pick(r.Predictions, rows, count), Labels: pick(r.Labels, rows, count),
		Weights: pick(r.Weights, rows, count), Targets: r.Targets, Queries: pick(r.Queries, rows, count),
		LabelLower: pick(r.LabelLower, rows, count), LabelUpper: pick(r.LabelUpper, rows, count),
		Features: pick(r.Features, rows, count), BaseMargins: pick(r.BaseMargins, rows, count),
		Position: r.Position + int64(rows[0]),
		Origin:   Origin{r.Origin.File, r.Origin.Unit, pick(r.Origin.Numbers, rows, count)},
	}
}

func pick[T any](values []T, rows []int, count int) []T {
	width := len(values) / count
	if first, end := rows[0], rows[len(rows)-1]+1; width == 0 || end-first == len(rows) {
		return slices.Clip(values[first*width : end*width])
	}
	picked := make([]T, 0, len(rows)*width)
	for _, row := range rows {
		picked = append(picked, values[row*width:(row+1)*width]...)
	}
	return picked
}

// place names one of the rows, counted from 0.
func (r *Rows) place(row int64) string {
	o := r.Origin
	if row >= int64(len(o.Numbers)) {
		return fmt.Sprint("row ", r.Position+row)
	}
	return strings.TrimPrefix(fmt.Sprintf("%s, %s %d", o.File, cmp.Or(o.Unit, "row"), o.Numbers[row]), ", ")
}

// locate adds the place to an error about these rows. The library must have counted them from their position.
func (r *Rows) locate(err error) error {
	if bad, ok := errors.AsType[*metric.RowError](err); ok {
		return fmt.Errorf("%s: %s: %s", r.place(bad.Row-r.Position), bad.Metric, bad.Problem())
	}
	if err != nil {
		return fmt.Errorf("the batch that starts at %s: %w", r.place(0), err)
	}
	return nil
}
