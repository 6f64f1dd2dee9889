package metric

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xgeval/xgeval/internal/refusal"
)

// Metric is a metric with its argument and parameters. It is immutable and safe to share.
type Metric struct {
	def *definition
	// argument is the number after @, or the definition's fallback.
	argument    float64
	hasArgument bool
	minus       bool // a final -
	settings    map[string]setting
	// idle holds accumulators for Score, by width.
	idle [2]sync.Pool
}

// New returns the metric for a specification in XGBoost's spelling, such as "rmse", "error@0.7" or "ndcg@10-".
// As in XGBoost, parameters of other metrics are ignored, so one set can serve several.
func New(spec string, params Params) (*Metric, error) { return create(spec, params, nil) }

// NewList is New for several metrics.
func NewList(specs []string, params Params) ([]*Metric, error) {
	return NewInheriting(specs, params, nil)
}

// NewInheriting is NewList with a second set of parameters, such as those stored in a model, that apply where
// the first has no value. Inherited names that no metric knows are ignored.
func NewInheriting(specs []string, params, inherited Params) ([]*Metric, error) {
	metrics := make([]*Metric, len(specs))
	for i, spec := range specs {
		var err error
		if metrics[i], err = create(spec, params, inherited); err != nil {
			return nil, err
		}
	}
	return metrics, nil
}

func create(spec string, params, inherited Params) (*Metric, error) {
	if m := plainMetric(spec); m != nil && len(params)+len(inherited) == 0 {
		return m, nil
	}
	m, err := parseSpec(spec)
	if err != nil {
		return nil, err
	}
	if err := m.configure(params, inherited); err != nil {
		return nil, err
	}
	return m, nil
}

func parseSpec(spec string) (*Metric, error) {
	text, minus := strings.CutSuffix(strings.ToLower(strings.TrimSpace(spec)), "-")
	name, argument, hasArgument := strings.Cut(text, "@")
	def, err := lookUp(name)
	if err != nil {
		return nil, err
	}
	m := &Metric{def: def, hasArgument: hasArgument, minus: minus}
	switch {
	case minus && !def.takesMinus:
		return nil, refusal.New(ErrConfig, "metric %q: %s takes no final -; write %s", spec, name, def.usage())
	case def.argument == nil && hasArgument:
		return nil, refusal.New(ErrConfig, "metric %q: %s takes no argument; write %s", spec, name, name)
	case def.argument == nil:
		return m, nil
	case !hasArgument && def.argument.required:
		return nil, refusal.New(ErrConfig, "metric %q needs its %s, as in %s@%s", spec, def.argument.meaning, name, def.argument.example)
	case !hasArgument:
		m.argument = def.argument.fallback
		return m, nil
	}
	var ok bool
	if m.argument, ok = parseNumber(strings.TrimSuffix(argument, "f")); !ok {
		return nil, refusal.New(ErrConfig, "metric %q: the %s is not a number; write it as in %s@%s", spec, def.argument.meaning, name, def.argument.example)
	}
	if check := def.argument.check; check != nil && check(m.argument) != "" {
		return nil, refusal.New(ErrConfig, "metric %q: the %s %s", spec, def.argument.meaning, check(m.argument))
	}
	return m, nil
}

// parseNumber accepts what is finite at either width.
func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return x, err == nil && math.Abs(x) <= math.MaxFloat32
}

// Name returns the name as XGBoost prints it: "error" for "Error@0.50", with arguments cut to six digits.
func (m *Metric) Name() string {
	return m.spell(strconv.FormatFloat(float64(float32(m.argument)), 'g', 6, 64), false)
}

// Title is Name with any cut-off that XGBoost leaves unsaid: "ndcg@32" for "ndcg".
func (m *Metric) Title() string {
	if m.def.title != nil {
		return m.def.title(m)
	}
	return m.Name()
}

// Spec returns a specification from which New makes the same metric. Unlike Name, it keeps every digit.
func (m *Metric) Spec() string { return m.spell(strconv.FormatFloat(m.argument, 'g', -1, 64), true) }

func (m *Metric) spell(argument string, exactly bool) string {
	name, a := m.def.Name, m.def.argument
	switch {
	case !m.hasArgument:
	case a.whole:
		name += "@" + strconv.FormatFloat(m.argument, 'f', 0, 64)
	case a.hidesFallback && (m.argument == a.fallback || (!exactly && float32(m.argument) == float32(a.fallback))):
	default:
		name += "@" + argument
	}
	if m.minus {
		name += "-"
	}
	return name
}

// String returns Name.
func (m *Metric) String() string { return m.Name() }

// Info describes the metric's kind.
func (m *Metric) Info() Info { return m.def.info() }

// With returns the metric with some parameters changed.
func (m *Metric) With(params Params) (*Metric, error) { return create(m.Spec(), params, m.Params()) }

// equal reports whether two metrics compute the same thing from input of width F.
func equal[F Float](a, b *Metric) bool {
	sameNumbers := func(x, y setting) bool {
		return slices.EqualFunc(x.numbers, y.numbers, func(p, q float64) bool { return F(p) == F(q) })
	}
	return a == b || (a.def == b.def && a.minus == b.minus && a.Name() == b.Name() && F(a.argument) == F(b.argument) &&
		maps.EqualFunc(a.settings, b.settings, sameNumbers))
}
