//go:build cuda

package cuda

import (
	"slices"

	"github.com/xgeval/xgeval/metric"
)

// rows is a [metric.Data] on the device. Groups and query ids stay on the host, where ranking metrics finish.
type rows[F metric.Float] struct {
	shape                                      metric.Shape
	predictions, labels, weights, lower, upper array[F]
	groups                                     []int
	queries                                    []int64
}

// columns and hostColumns list the same fields in the same order.
func (r *rows[F]) columns() [5]*array[F] {
	return [...]*array[F]{&r.predictions, &r.labels, &r.weights, &r.lower, &r.upper}
}

func hostColumns[F metric.Float](d *metric.Data[F]) [5]*[]F {
	return [...]*[]F{&d.Predictions, &d.Labels, &d.Weights, &d.LabelLower, &d.LabelUpper}
}

// shapeOf is the shape of data whose sizes fit, except that it may lack its predictions.
func shapeOf[F metric.Float](data metric.Data[F]) metric.Shape {
	shape, _ := data.Shape() // filled in even beside the error about the predictions
	return shape
}

// uploadRows copies data whose sizes fit. Several parts are joined; they must have the same fields, and no groups.
func uploadRows[F metric.Float](j *job, parts ...metric.Data[F]) rows[F] {
	r := rows[F]{shape: shapeOf(parts[0]), groups: slices.Clone(parts[0].Groups), queries: slices.Clone(parts[0].Queries)}
	for _, part := range parts[1:] {
		r.shape.Rows += shapeOf(part).Rows
	}
	var spans []span
	for c, column := range r.columns() {
		length := 0
		for i := range parts {
			length += len(*hostColumns(&parts[i])[c])
		}
		*column = allocate[F](j, length)
		rest := *column
		for i := range parts {
			values := *hostColumns(&parts[i])[c]
			spans, rest = append(spans, pair(values, rest)), rest.slice(len(values), rest.length)
		}
	}
	j.transfer(toDevice, spans...)
	return r
}

// fetch does what [metric.Data.Slice] does.
func (r rows[F]) fetch(j *job, from, to int) metric.Data[F] {
	data := metric.Data[F]{Targets: r.shape.Targets}
	if to-from == r.shape.Rows {
		data.Groups = slices.Clone(r.groups)
	} else if r.shape.Groups {
		r.weights = array[F]{}
	}
	if r.shape.Queries {
		data.Queries = slices.Clone(r.queries[from:to])
	}
	var spans []span
	for c, column := range r.columns() {
		part := *column
		if to-from != r.shape.Rows {
			width := column.length / r.shape.Rows
			part = column.slice(from*width, to*width)
		}
		if part.length > 0 {
			values := make([]F, part.length)
			*hostColumns(&data)[c], spans = values, append(spans, pair(values, part))
		}
	}
	j.receive(spans...)
	return data
}
