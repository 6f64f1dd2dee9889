package metric

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xgeval/xgeval/internal/refusal"
)

// Params holds parameters under XGBoost's names and in its spellings: {"quantile_alpha": "[0.1,0.9]"}.
type Params map[string]string

// MaxAlphas is the longest list that quantile_alpha and expectile_alpha take.
const MaxAlphas = 1000

// parameter is one that a metric knows.
type parameter struct {
	name     string
	block    string // where XGBoost's configuration keeps it
	fallback string // "" if it is required
	example  string
	// parse returns the numbers that the text stands for, or why it cannot be used.
	parse func(text string) ([]float64, string)
}

// setting is the value of a parameter.
type setting struct {
	text    string
	numbers []float64
}

// Params returns the value of every parameter that the metric uses.
func (m *Metric) Params() Params {
	params := Params{}
	for name, s := range m.settings {
		params[name] = s.text
	}
	return params
}

// number returns the value of a parameter that is one number, or the place of a choice.
func (m *Metric) number(p *parameter) float64 { return m.settings[p.name].numbers[0] }

func (m *Metric) configure(params, inherited Params) error {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if known := parameterNames(); !slices.Contains(known, name) {
			return refusal.New(ErrConfig, "no metric has a parameter %.80q; the nearest is %s", name, nearest(name, known))
		}
	}
	m.settings = map[string]setting{}
	for _, p := range m.def.parameters {
		text, given := params[p.name]
		if !given {
			if text, given = inherited[p.name]; !given {
				text = p.fallback
			}
		}
		if text == "" && !given {
			return refusal.New(ErrConfig, "%s needs the parameter %s, such as %s=%s", m.def.Name, p.name, p.name, p.example)
		}
		text = strings.TrimSpace(text)
		numbers, problem := p.parse(text)
		if problem != "" {
			return refusal.New(ErrConfig, "%s: %s=%.80q %s; write it as in %s=%s", m.def.Name, p.name, text, problem, p.name, p.example)
		}
		m.settings[p.name] = setting{text, numbers}
	}
	return nil
}

// oneNumber parses a number that must pass a test once rounded to float32.
func oneNumber(allowed func(x float32) bool, otherwise string) func(string) ([]float64, string) {
	return func(text string) ([]float64, string) {
		x, ok := parseNumber(text)
		switch {
		case !ok:
			return nil, "is not a finite number"
		case !allowed(float32(x)):
			return nil, otherwise
		}
		return []float64{x}, ""
	}
}

// oneOf parses a word into its place among the choices.
func oneOf(choices ...string) func(string) ([]float64, string) {
	return func(text string) ([]float64, string) {
		if place := slices.Index(choices, strings.ToLower(text)); place >= 0 {
			return []float64{float64(place)}, ""
		}
		return nil, "is not one of " + strings.Join(choices, ", ")
	}
}

// parseAlphas reads a number, or a list in square brackets or in the round ones that XGBoost also writes.
func parseAlphas(text string) ([]float64, string) {
	if len(text) >= 2 && slices.Contains([]string{"[]", "()"}, text[:1]+text[len(text)-1:]) {
		text = strings.TrimSuffix(strings.TrimSpace(text[1:len(text)-1]), ",")
	} else if strings.Contains(text, ",") {
		return nil, "needs brackets if it is a list, and a decimal point if it is one number"
	}
	if strings.Count(text, ",") >= MaxAlphas {
		return nil, fmt.Sprintf("lists more than %d values", MaxAlphas)
	}
	var alphas []float64
	for item := range strings.SplitSeq(text, ",") {
		alpha, ok := parseNumber(item)
		if !ok || !inUnitRange(alpha) {
			return nil, "is not a number in [0, 1] or a list of them"
		}
		alphas = append(alphas, alpha)
	}
	return alphas, ""
}
