package predict

import (
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
)

// A Device is a [Forest] with memory of its own, in which rows, margins and predictions can stay.
type Device interface {
	// Upload copies rows to the device. There may be more of them than BlockRows. It returns
	// [errors.ErrUnsupported] for rows that it would rather take through [Forest.Add].
	Upload(values []float32) (Resident, error)
}

// Resident is a set of rows and their margins on a [Device], used by one goroutine at a time.
type Resident interface {
	// Start sets the margins: one for each output, which every row shares, or rows × outputs.
	Start(margins []float32) error
	// Add is [Forest.Add] on these rows and margins.
	Add(from, to int) error
	// Read copies the margins to dst.
	Read(dst []float32) error
	// Label attaches what the rows are scored against: a batch that lacks only its predictions.
	Label(truth metric.Data[float32]) error
	// Batch returns the labelled rows with t of their margins as predictions, leaving the margins
	// as they are. The batch is valid until the next call of any method. A device that lacks t
	// returns [errors.ErrUnsupported], and the host then does the work.
	Batch(t model.Transform) (metric.Batch[float32], error)
	// Close frees the device memory.
	Close() error
}
