// Package predict runs XGBoost models: margins, predictions, classes and leaves, and metrics on
// them in the same pass. Margins equal XGBoost's bit for bit, on every back end.
//
// Most programs get a [Predictor] from xgeval.LoadModel. Errors match [metric.ErrInput] for bad
// data, [metric.ErrConfig] for bad settings and [metric.ErrUnavailable] for a missing back end.
package predict

import (
	"errors"
	"io"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/xgeval/xgeval/model"
)

// Options say what a model file cannot. The zero value suits most models.
type Options struct {
	// Missing points to the value that meant missing in training, such as 0 after training on
	// sparse data. NaN is missing in any case.
	Missing *float32
	// Classes names a classifier's classes, in the order of their codes.
	Classes []string
	// UnseenAsMissing takes a category name that the model never saw as missing, not as an error.
	UnseenAsMissing bool
	// Range chooses the rounds to predict with.
	Range Range
	// CacheBytes bounds what the prediction cache holds; 0 means [DefaultCacheBytes].
	CacheBytes int64
}

// A Predictor is a model made ready on a back end. Any number of goroutines may share one.
type Predictor struct {
	*engine
	trees span
}

// engine is what the views that [Predictor.WithRange] makes have in common.
type engine struct {
	model   *model.Model
	backend Backend
	owned   io.Closer // the back end, if the predictor opened it
	walker
	chooser   Chooser   // nil unless the forest is one
	scheduler Scheduler // nil without threads
	closed    atomic.Bool

	features, outputs int
	described         func() []feature // only called with a row in hand that is as wide, since the count is a file's claim
	intercepts        []float32
	missing           []float32 // the missing value, repeated for a kernel; nil if only NaN is missing
	unseenAsMissing   bool
	classes           []string
	recipes           [outputKinds]recipe
	cache             cache
}

// A walker is the forest of an engine, or the one that its chooser picked for a table.
type walker struct {
	forest       Forest
	sparseForest SparseForest // the same, if it takes sparse rows
}

func walkerOf(forest Forest) walker {
	sparse, _ := forest.(SparseForest)
	return walker{forest, sparse}
}

// New compiles a model for a back end, which must stay open while the predictor is in use.
func New(m *model.Model, b Backend, o Options) (*Predictor, error) {
	if m == nil || b == nil {
		return nil, badConfig("a predictor needs both a model and a back end")
	}
	e := &engine{
		model: m, backend: b, features: m.NumFeatures(), outputs: m.NumOutputs(),
		unseenAsMissing: o.UnseenAsMissing, recipes: recipesOf(m),
		described: sync.OnceValue(func() []feature { return describe(m) }),
	}
	e.scheduler, _ = b.(Scheduler)
	if o.Missing != nil && !math.IsNaN(float64(*o.Missing)) {
		e.missing = slices.Repeat([]float32{*o.Missing}, 1024)
	}
	for output := range e.outputs {
		e.intercepts = append(e.intercepts, m.Intercept(output))
	}
	trees, err := o.Range.resolve(m)
	if err = errors.Join(err, e.nameClasses(o.Classes), e.cache.setLimit(o.CacheBytes)); err != nil {
		return nil, err
	}
	if m.NumTrees() == 0 {
		e.forest = newLinear(m)
	} else if e.forest, err = b.Compile(m); err != nil {
		return nil, err
	}
	e.walker = walkerOf(e.forest)
	e.chooser, _ = e.forest.(Chooser)
	return &Predictor{e, trees}, nil
}

// Open is [New] on a back end of its own, chosen by a name in [Names] and closed with the predictor.
func Open(name string, m *model.Model, o Options) (*Predictor, error) {
	b, err := openBackend(name)
	if err != nil {
		return nil, err
	}
	owned, _ := b.(io.Closer)
	p, err := New(m, b, o)
	if err != nil {
		return nil, errors.Join(err, closeIfAny(owned))
	}
	p.owned = owned
	return p, nil
}

// Model returns the model, which describes its features, objective and stored rounds.
func (p *Predictor) Model() *model.Model { return p.model }

// Backend returns the back end that the predictor runs on.
func (p *Predictor) Backend() Backend { return p.backend }

// Close frees the cache and whatever the back end holds for this model. Call it after the other calls
// on the predictor have returned. On the CPU it is optional: dropping the predictor frees as much.
func (p *Predictor) Close() error {
	if p.closed.Swap(true) {
		return nil
	}
	return errors.Join(p.cache.clear(), p.forest.Close(), closeIfAny(p.owned))
}

func closeIfAny(c io.Closer) error {
	if c == nil {
		return nil
	}
	return c.Close()
}

func (e *engine) missingValue() float32 {
	if e.missing == nil {
		return nan()
	}
	return e.missing[0]
}

func nan() float32 { return float32(math.NaN()) }
