//go:build !guest

package metric

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/xgeval/xgeval/internal/refusal"
)

// MarshalJSON returns the configuration as XGBoost saves it:
//
//	{"name":"mphe","pseudo_huber_param":{"huber_slope":"0.1"}}
func (m *Metric) MarshalJSON() ([]byte, error) {
	config := m.Config()
	// Names hold nothing that JSON and Go quote differently.
	text := fmt.Appendf(nil, `{"name":%q`, config.Name)
	for _, block := range slices.Sorted(maps.Keys(config.Blocks)) {
		values, err := json.Marshal(config.Blocks[block])
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, ",%q:%s", block, values)
	}
	return append(text, '}'), nil
}

// FromJSON returns the metric of a configuration that MarshalJSON or XGBoost saved.
func FromJSON(text []byte) (*Metric, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, refusal.New(ErrConfig, "a metric's configuration must be a JSON object: %v", err)
	}
	config := Config{Blocks: map[string]Params{}}
	if json.Unmarshal(fields["name"], &config.Name) != nil {
		return nil, refusal.New(ErrConfig, `a metric's configuration needs a "name" that is a string`)
	}
	delete(fields, "name")
	for block, raw := range fields {
		var values Params
		if json.Unmarshal(raw, &values) != nil {
			return nil, refusal.New(ErrConfig, `%.80q must hold parameters as strings, as in {"huber_slope":"0.1"}`, block)
		}
		config.Blocks[block] = values
	}
	return FromConfig(config)
}
