package predict

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/xgeval/xgeval/internal/refusal"
	"github.com/xgeval/xgeval/metric"
)

var registry = struct {
	sync.Mutex
	openers map[string]func() (Backend, error)
}{openers: map[string]func() (Backend, error){}}

// Register makes a back end known by a name such as "cpu_predictor". The back ends of this module
// call it when they are imported. It panics if the name is taken.
//
// If the back end that open returns has a Close method, the predictor that opened it calls that.
func Register(name string, open func() (Backend, error)) {
	registry.Lock()
	defer registry.Unlock()
	if registry.openers[name] != nil {
		panic("predict: " + name + " is registered twice")
	}
	registry.openers[name] = open
}

// Names returns the registered predictors, sorted.
func Names() []string {
	registry.Lock()
	defer registry.Unlock()
	return slices.Sorted(maps.Keys(registry.openers))
}

func openBackend(name string) (Backend, error) {
	registry.Lock()
	open := registry.openers[name]
	registry.Unlock()
	if open == nil {
		return nil, refusal.New(metric.ErrUnavailable, "unknown predictor %.80q; this program has: %s "+
			"(each comes with an import of its back end, and gpu_predictor needs the build tag cuda)",
			name, cmp.Or(strings.Join(Names(), ", "), "none"))
	}
	return open()
}
