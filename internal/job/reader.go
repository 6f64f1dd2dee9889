package job

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/xgeval/xgeval/internal/table"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

// batchTextBytes ends a batch early, so that long ids cannot make it large.
const batchTextBytes = 4 << 20

// A Reader gives a job's rows in batches, in the order of the files.
type Reader[F metric.Float] struct {
	spec           Spec
	main, truth    *cursor // the same, unless the labels have a file of their own
	least, most    int     // rows in a batch
	libsvmFeatures int     // the last columns of a LIBSVM file

	predictions, labels, weights, lower, upper numbers[F]
	features, baseMargin                       numbers[float32]
	groups, ids, labelIDs                      texts

	queries *queries[F]       // nil if nothing depends on them
	pair    *pair[F]          // nil unless the predictions are both probabilities of two classes
	advice  map[string]string // by column: what to add to the error for a cell that is not a number

	batch Batch[F]
	err   error // held back until the rows before it are delivered
}

// A Batch is consecutive rows. It is valid until the next one is read.
type Batch[F metric.Float] struct {
	Rows int
	// Data is what the metrics take; see also For. From a model's reader it lacks the predictions.
	// Its Queries are numbered by this reader alone.
	Data metric.Data[F]
	// Values holds a model's features, row-major, and BaseMargin its starting margins, if any.
	Values, BaseMargin []float32
	// Groups has each row's query id, and IDs the cells of Spec.ID, row-major.
	Groups, IDs [][]byte

	reader *Reader[F]
}

// Features returns the rows as a predictor takes them.
func (b *Batch[F]) Features() predict.Features {
	return predict.Dense(b.Values, b.reader.features.width()).WithBaseMargin(b.BaseMargin)
}

// Lines returns the place of the batch's first row, and the line of each row in its own file.
func (b *Batch[F]) Lines() (first table.Position, lines []int64) {
	runs := b.reader.main.runs
	lines = make([]int64, b.Rows)
	for row, at := 0, 0; row < len(lines); row++ {
		if at+1 < len(runs) && runs[at+1].row == row {
			at++
		}
		lines[row] = runs[at].place.Line + int64(row-runs[at].row)
	}
	return runs[0].place, lines
}

// open reads the headers, lets bind choose the fields, and starts reading them.
func open[F metric.Float](ctx context.Context, in Input, spec Spec, features []string, bind func(*Reader[F]) error) (_ *Reader[F], err error) {
	spec.Classes = spec.classes()
	if err := spec.check(); err != nil {
		return nil, err
	}
	r := &Reader[F]{spec: spec, least: max(1, in.BatchValues/16), most: math.MaxInt, advice: map[string]string{}}
	options, labelOptions := spec.tableOptions(features)
	options.First = in.First
	if r.main, err = openCursor(ctx, in.Rows, options); err != nil {
		return nil, err
	}
	r.truth = r.main
	if r.main.Format() == table.LIBSVM {
		r.libsvmFeatures = len(features)
	}
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	if len(in.Labels) > 0 {
		truth, err := openCursor(ctx, in.Labels, labelOptions)
		if err != nil {
			return nil, err
		}
		r.truth = truth
	}
	if err := r.bindIDs(); err != nil {
		return nil, err
	}
	if err := bind(r); err != nil {
		return nil, err
	}
	for _, c := range r.cursors() {
		if err := c.Read(ctx, c.fields...); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Reader[F]) twoFiles() bool { return r.truth != r.main }

func (r *Reader[F]) cursors() []*cursor {
	if r.twoFiles() {
		return []*cursor{r.main, r.truth}
	}
	return []*cursor{r.main}
}

// Close stops reading and releases the files.
func (r *Reader[F]) Close() {
	for _, c := range r.cursors() {
		c.Close()
	}
}

// Progress returns the bytes read so far and their total, which is negative if unknown. Any goroutine may call it.
func (r *Reader[F]) Progress() (read, size int64) { return r.main.Progress() }

// Columns returns the header of the first file, for Input.First.
func (r *Reader[F]) Columns() *table.Columns { return r.main.Columns() }

// Grouped reports whether the rows have query ids.
func (r *Reader[F]) Grouped() bool { return r.groups.cursor != nil }

// IDNames returns the names of the columns in Batch.IDs, as the file spells them.
func (r *Reader[F]) IDNames() []string { return r.ids.names() }

// Next returns at least one row, or io.EOF after the last.
func (r *Reader[F]) Next() (*Batch[F], error) {
	b := &r.batch
	*b = Batch[F]{reader: r, Data: metric.Data[F]{Targets: r.labels.width()}}
	for r.err == nil && b.Rows < r.least {
		r.err = r.extend(b)
		if len(r.ids.bytes)+len(r.groups.bytes) > batchTextBytes {
			break
		}
	}
	if b.Rows == 0 {
		return nil, r.advise(r.err)
	}
	if err := r.queries.number(b); err != nil {
		return nil, err
	}
	if err := r.pair.split(b); err != nil {
		return nil, err
	}
	return b, nil
}

// Each calls f for every batch, until it fails.
func (r *Reader[F]) Each(f func(*Batch[F]) error) error {
	for {
		b, err := r.Next()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a file that was cut off
			return nil
		}
		if err == nil {
			err = f(b)
		}
		if err != nil {
			return err
		}
	}
}

// extend adds to the batch as many rows as the tables have at hand.
func (r *Reader[F]) extend(b *Batch[F]) error {
	n, err := r.available()
	if err != nil {
		return err
	}
	n = min(n, r.most-b.Rows)
	for _, c := range r.cursors() {
		c.take(n, b.Rows)
	}
	if err := r.compareIDs(b.Rows); err != nil {
		return err
	}
	d := &b.Data
	d.Predictions, d.Labels = r.predictions.extend(d.Predictions, r.least), r.labels.extend(d.Labels, r.least)
	d.LabelLower, d.LabelUpper = r.lower.extend(d.LabelLower, r.least), r.upper.extend(d.LabelUpper, r.least)
	d.Weights = r.weights.extend(d.Weights, r.least)
	b.Values, b.BaseMargin = r.features.extend(b.Values, r.least), r.baseMargin.extend(b.BaseMargin, r.least)
	b.Groups, b.IDs = r.groups.extend(b.Groups, r.least), r.ids.extend(b.IDs, r.least)
	b.Rows += n
	return nil
}

func (r *Reader[F]) available() (int, error) {
	rows, err := r.main.available()
	if err != nil {
		return 0, err
	}
	labels := rows
	if r.twoFiles() {
		if labels, err = r.truth.available(); err != nil {
			return 0, err
		}
	}
	switch {
	case rows == 0 && labels == 0:
		return 0, io.EOF
	case rows == 0 || labels == 0:
		return 0, r.unequalLengths()
	}
	return min(rows, labels), nil
}

func (r *Reader[F]) unequalLengths() error {
	rows, err := r.main.count()
	if err != nil {
		return err
	}
	labels, err := r.truth.count()
	if err != nil {
		return err
	}
	cause := fmt.Sprintf("rows are paired in order, so the files must have equally many, but this has %d and %s has %d", rows, r.truth.name, labels)
	if rows-labels == 1 || labels-rows == 1 {
		cause += "; if only one has a header, say which with --header yes,no or --header no,yes"
	}
	return r.main.fault(cause)
}

// fault returns an error about the table as a whole.
func (c *cursor) fault(cause string) error {
	return &table.Error{File: c.name, Cause: cause}
}
