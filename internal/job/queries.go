package job

import (
	"bytes"
	"fmt"

	"github.com/xgeval/xgeval/metric"
)

// queries numbers query ids in the order of their first rows, and keeps each query to one weight.
type queries[F metric.Float] struct {
	numbers map[string]int64
	weights []F
	ofRows  []int64
}

func (q *queries[F]) number(b *Batch[F]) error {
	if q == nil {
		return nil
	}
	q.ofRows = q.ofRows[:0]
	var number int64
	for row, id := range b.Groups {
		if row == 0 || !bytes.Equal(id, b.Groups[row-1]) {
			var known bool
			if number, known = q.numbers[string(id)]; !known {
				number = int64(len(q.numbers))
				q.numbers[string(id)] = number
			}
		}
		q.ofRows = append(q.ofRows, number)
	}
	b.Data.Queries = q.ofRows
	return q.checkWeights(b)
}

func (q *queries[F]) checkWeights(b *Batch[F]) error {
	for row, weight := range b.Data.Weights {
		number := q.ofRows[row]
		if number == int64(len(q.weights)) {
			q.weights = append(q.weights, weight)
		}
		if weight != q.weights[number] {
			return b.reader.weights.fault(row, 0, fmt.Sprintf("the weight is %v, but an earlier row of the query %.60q has %v; "+
				"with --group the weight is the query's, so it must be constant within it", weight, b.Groups[row], q.weights[number]))
		}
	}
	return nil
}
