package metric

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agnivade/levenshtein"

	"github.com/xgeval/xgeval/internal/refusal"
)

// Info describes a kind of metric.
type Info struct {
	Name        string
	Usage       string // the name with its argument, such as "error[@t]"
	Description string
	Parameters  []string

	HigherIsBetter bool
	Binary         bool // scores two classes from one prediction in a row
	Classes        bool // scores a row that has one prediction for each class
	Probabilities  bool // takes probabilities, not margins
	Bounds         bool // takes bounds instead of labels, and margins as predictions
	Grouped        bool // ranks within query groups; without any, all rows are one group
	Additive       bool // keeps sums alone, so memory does not grow with the rows
	Custom         bool // was added by Register
}

// definition is an entry of the registry.
type definition struct {
	Info
	argument   *argument // nil if it takes none
	takesMinus bool
	parameters []*parameter
	title      func(*Metric) string // if it differs from the name
	family     family
	// fits returns why a batch's shape does not suit the metric, or "".
	fits   func(m *Metric, s Shape) string
	mean   *mean      // for the families that average a loss
	ranked rankedKind // for the family that sorts

	plain atomic.Pointer[Metric] // the metric with no argument and no parameters, once made
}

// argument describes the number after @.
type argument struct {
	letter, meaning, example string
	required, whole          bool
	fallback                 float64
	hidesFallback            bool                 // "error@0.5" is called "error"
	check                    func(float64) string // why a value is not allowed, or ""; may be nil
}

func (d *definition) usage() string {
	usage := d.Name
	switch {
	case d.argument == nil:
	case d.argument.required:
		usage += "@" + d.argument.letter
	default:
		usage += "[@" + d.argument.letter + "]"
	}
	if d.takesMinus {
		usage += "[-]"
	}
	return usage
}

func (d *definition) info() Info {
	info := d.Info
	info.Usage, info.Additive = d.usage(), d.family.additive()
	for _, p := range d.parameters {
		info.Parameters = append(info.Parameters, p.name)
	}
	return info
}

// registry only ever grows, by replacing the slice, so readers need no lock.
var (
	registry    atomic.Pointer[[]*definition]
	registering sync.Mutex
)

func init() {
	builtIn := slices.Concat(regressionMetrics, classificationMetrics, rankedMetrics, survivalMetrics)
	registry.Store(&builtIn)
}

// List describes every metric, those added by Register last.
func List() []Info {
	var infos []Info
	for _, def := range *registry.Load() {
		infos = append(infos, def.info())
	}
	return infos
}

func find(name string) *definition {
	for _, def := range *registry.Load() {
		if def.Name == name {
			return def
		}
	}
	return nil
}

// otherNames are what scikit-learn and LightGBM call metrics, where spelling alone would suggest the wrong one.
var otherNames = [][2]string{
	{"roc_auc", "auc"}, {"roc_auc_score", "auc"}, {"auroc", "auc"}, {"l1", "mae"}, {"l2", "mse"},
	{"mean_squared_error", "mse"}, {"mean_absolute_error", "mae"}, {"root_mean_squared_error", "rmse"},
	{"binary_logloss", "logloss"}, {"multi_logloss", "mlogloss"}, {"multi_error", "merror"}, {"cross_entropy", "logloss"},
	{"huber", "mphe"}, {"pinball", "quantile"}, {"acc", "accuracy"},
}

func lookUp(name string) (*definition, error) {
	if def := find(name); def != nil {
		return def, nil
	}
	var names []string
	for _, def := range *registry.Load() {
		names = append(names, def.Name)
	}
	suggestion := nearest(name, names)
	for _, other := range otherNames {
		if other[0] == name {
			suggestion = other[1]
		}
	}
	return nil, refusal.New(ErrConfig, "unknown metric %.80q; the nearest is %s", name, suggestion)
}

// plainMetric returns the shared metric for a bare name, or nil.
func plainMetric(name string) *Metric {
	def := find(name)
	if def == nil {
		return nil
	}
	if def.plain.Load() == nil {
		m, err := parseSpec(name)
		if err != nil || m.configure(nil, nil) != nil {
			return nil
		}
		def.plain.Store(m)
	}
	return def.plain.Load()
}

func parameterNames() (names []string) {
	for _, def := range *registry.Load() {
		for _, p := range def.parameters {
			names = append(names, p.name)
		}
	}
	return names
}

// nearest returns the name that typed most likely meant. One that begins or ends the other counts as close.
func nearest(typed string, names []string) string {
	typed = strings.ToLower(typed[:min(len(typed), 80)])
	distance := func(name string) int {
		edits := 2 * levenshtein.ComputeDistance(typed, name)
		if len(typed) > 3 && (strings.HasPrefix(name, typed) || strings.HasSuffix(name, typed) || strings.HasPrefix(typed, name+"_")) {
			return min(edits, 3)
		}
		return edits
	}
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}
