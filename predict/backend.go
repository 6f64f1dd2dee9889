package predict

import (
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
)

// A Backend walks trees and reduces metrics. Everything else (starting margins, input
// conversion, ranges, linear models, transforms, the cache, error messages) is done above it.
//
// A Backend that also implements [Scheduler] has its blocks of rows spread over threads.
type Backend interface {
	metric.Backend
	// Compile lays out the trees of m for walking. It is only given models that have trees.
	Compile(m *model.Model) (Forest, error)
}

// A Scheduler is a [Backend] that has threads to offer.
type Scheduler interface {
	// Parallel calls f once for each task below tasks, and returns when all calls have.
	Parallel(tasks int, f func(worker, task int))
}

// A Forest is a model compiled by a [Backend]. It is safe for concurrent use, starts no threads
// of its own, keeps none of its arguments, and may trust them: values holds at least one row and
// at most BlockRows, row-major, with exactly the model's features and NaN for a missing value;
// and 0 ≤ from < to ≤ the number of trees.
//
// A Forest may also implement [SparseForest], [Preparer], [Device] or [Chooser].
type Forest interface {
	// BlockRows is the number of rows in a call at which the forest reaches full speed.
	BlockRows() int
	// Add adds to margins (rows × outputs) the leaves of trees from to to−1, in that order,
	// rounding to float32 after each. It should not allocate for a single row.
	Add(margins, values []float32, from, to int) error
	// Leaves stores in leaves (rows × (to−from)) the number that the model file gives the node
	// where each row ends in each tree.
	Leaves(leaves []int32, values []float32, from, to int) error
	// Close frees what the forest holds outside the Go heap. No other call is running or follows.
	Close() error
}

// A SparseForest is a [Forest] whose time on sparse rows goes by their entries. Others get such rows made dense.
type SparseForest interface {
	// AddSparse is [Forest.Add] for rows in CSR form: row i has values[j] for features[j], for j from offsets[i]
	// up to offsets[i+1]. Offsets start at 0. A row's features come in any order, each at most once.
	AddSparse(margins []float32, offsets, features []int32, values []float32, from, to int) error
}

// A Chooser is a [Forest] that hands each table to whichever forest suits its size.
type Chooser interface {
	// For returns the forest for so many rows. It stays open as long as the chooser does.
	For(rows int) Forest
}

// A Preparer is a [Forest] that does work on the rows before it walks them, and can keep that
// work while a learning curve visits the same rows once for each round.
type Preparer interface {
	// Prepare takes rows as [Forest.Add] does. They stay unchanged until the result is closed.
	Prepare(values []float32) (Prepared, error)
}

// Prepared is a block of rows that is ready to be walked, by one goroutine at a time.
type Prepared interface {
	// Add is [Forest.Add] on these rows.
	Add(margins []float32, from, to int) error
	// Close gives the rows up.
	Close() error
}
