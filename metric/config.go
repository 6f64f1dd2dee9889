package metric

import (
	"slices"

	"github.com/xgeval/xgeval/internal/refusal"
)

// Config is a metric as XGBoost's configuration lays it out: a name and blocks of parameters.
type Config struct {
	Name   string
	Blocks map[string]Params // such as "pseudo_huber_param"
}

// trainingBlock also holds parameters of the ranking objectives, which XGBoost saves with a metric.
const trainingBlock = "lambdarank_param"

// Config returns the metric's configuration.
func (m *Metric) Config() Config {
	config := Config{Name: m.Spec(), Blocks: map[string]Params{}}
	for _, p := range m.def.parameters {
		if config.Blocks[p.block] == nil {
			config.Blocks[p.block] = Params{}
		}
		config.Blocks[p.block][p.name] = m.settings[p.name].text
	}
	return config
}

// FromConfig returns the metric of a configuration.
func FromConfig(config Config) (*Metric, error) {
	m, err := parseSpec(config.Name)
	if err != nil {
		return nil, err
	}
	params := Params{}
	for block, values := range config.Blocks {
		for name, value := range values {
			switch {
			case slices.ContainsFunc(m.def.parameters, func(p *parameter) bool { return p.block == block && p.name == name }):
				params[name] = value
			case block != trainingBlock:
				return nil, refusal.New(ErrConfig, "the configuration of %s has %.80q in %.80q, which that metric does not use", m.Name(), name, block)
			}
		}
	}
	return New(config.Name, params)
}
