//go:build wasip1

package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/metric"
)

// A request is the metrics that a call's settings ask for. The keys are:
//
//	metric   a name
//	config   the name in a configuration; then block (a name) and stored (key=value) fill that in
//	param    key=value, for all of the metrics
type request struct {
	configs []metric.Config // Blocks is nil for a bare name
	params  metric.Params
}

func pullRequest() request {
	r := request{params: metric.Params{}}
	var block metric.Params
	eachSetting(func(key, value string) {
		name, text, _ := strings.Cut(value, "=")
		switch key {
		case "metric":
			r.configs = append(r.configs, metric.Config{Name: value})
		case "config":
			r.configs = append(r.configs, metric.Config{Name: value, Blocks: map[string]metric.Params{}})
		case "block":
			block = metric.Params{}
			r.configs[len(r.configs)-1].Blocks[value] = block
		case "stored":
			block[name] = text
		case "param":
			r.params[name] = text
		}
	})
	return r
}

// metrics returns the metrics and the names of their results. Those asked for by name inherit.
func (r request) metrics(inherited metric.Params) (metrics []*metric.Metric, names []string) {
	for _, config := range r.configs {
		if config.Blocks == nil {
			m := must(metric.NewInheriting([]string{config.Name}, r.params, inherited))[0]
			metrics, names = append(metrics, m), append(names, config.Name)
		} else {
			m := must(must(metric.FromConfig(config)).With(r.params))
			metrics, names = append(metrics, m), append(names, m.Name())
		}
	}
	return metrics, names
}

func namesOf(metrics []*metric.Metric) (names []string) {
	for _, m := range metrics {
		names = append(names, m.Name())
	}
	return names
}

// pushNames refuses names under which one result would hide another.
func pushNames(metrics []*metric.Metric, names []string) {
	for i, name := range names {
		if first := metrics[slices.Index(names, name)]; first.Spec() != metrics[i].Spec() || !maps.Equal(first.Params(), metrics[i].Params()) {
			refuse(abi.CodeConfig, "two different metrics are both called %s; score them one after the other", name)
		}
	}
	pushJSON(names)
}

//go:wasmexport listMetrics
func listMetrics() {
	defer report()
	pushJSON(listOf(metric.List(), infoObject))
}

//go:wasmexport describeMetric
func describeMetric() {
	defer report()
	metrics, _ := pullRequest().metrics(nil)
	m := metrics[0]
	pushJSON(object{
		"name", m.Name(), "title", m.Title(), "params", objectOf(m.Params()),
		"info", infoObject(m.Info()), "config", configText(m.Config()),
	})
}

func infoObject(info metric.Info) object {
	return object{
		"name", info.Name, "usage", info.Usage, "description", info.Description, "parameters", info.Parameters,
		"higherIsBetter", info.HigherIsBetter, "binary", info.Binary, "classes", info.Classes,
		"probabilities", info.Probabilities, "bounds", info.Bounds, "grouped", info.Grouped, "additive", info.Additive,
	}
}

func configText(config metric.Config) string {
	o := object{"name", config.Name}
	for _, block := range slices.Sorted(maps.Keys(config.Blocks)) {
		o = append(o, block, objectOf(config.Blocks[block]))
	}
	return string(appendJSON(nil, o))
}
