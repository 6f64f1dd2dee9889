package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/xgeval/xgeval/internal/job"
	"github.com/xgeval/xgeval/metric"
)

// A report is the result of score or eval. Its exported fields are what --json prints.
type report struct {
	Rows    int64            `json:"rows"`
	Backend string           `json:"backend"`
	Metrics named[float64]   `json:"metrics"`
	Rounds  *rounds          `json:"rounds,omitempty"`
	ByRound named[[]float64] `json:"by_round,omitzero"`

	metrics []*metric.Metric
}

// rounds says that a model's rounds Begin to End−1 were used.
type rounds struct {
	Begin  int `json:"begin"`
	End    int `json:"end"`
	Stored int `json:"stored"`
}

// named is a JSON object that keeps the order of its keys.
type named[T any] struct {
	names  []string
	values []T
}

// MarshalJSON implements json.Marshaler.
func (n named[T]) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(n.names))
	for i, name := range n.names {
		object, err := json.Marshal(map[string]T{name: n.values[i]})
		if err != nil {
			return nil, err
		}
		members[i] = object[1 : len(object)-1]
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// reporting holds the flags that say what becomes of a report.
type reporting struct {
	json   bool
	failIf []string
	gates  []gate
}

func (o *reporting) flags(command *cobra.Command) {
	command.Flags().BoolVar(&o.json, "json", false, "print one JSON object, with every digit")
	command.Flags().StringArrayVar(&o.failIf, "fail-if", nil, "exit with code 3 if the `CONDITION` holds, such as 'auc<0.9'; repeatable")
}

// prepare reads the conditions, and adds their metrics to the job.
func (o *reporting) prepare(spec *job.Spec) error {
	for _, text := range o.failIf {
		g, err := parseGate(text)
		if err != nil {
			return err
		}
		names := spec.MetricNames()
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, g.metric) }); at >= 0 {
			g.metric = names[at]
		}
		o.gates, spec.Metric = append(o.gates, g), append(spec.Metric, g.metric)
	}
	return nil
}

// deliver prints the report, and then returns the conditions that hold as an error.
func (o *reporting) deliver(w io.Writer, r report) error {
	write := r.writeTable
	switch {
	case o.json:
		write = func(w io.Writer) error { return json.NewEncoder(w).Encode(r) }
	case r.ByRound.names != nil:
		write = r.writeCurve
	}
	if err := write(w); err != nil {
		return err
	}
	var held []error
	for _, g := range o.gates {
		held = append(held, g.check(r.Metrics.values[slices.Index(r.Metrics.names, g.metric)]))
	}
	return errors.Join(held...)
}

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func (r report) writeTable(w io.Writer) error {
	t := newTable(w)
	for i, m := range r.metrics {
		fmt.Fprintf(t, "%s\t%.8g\n", m.Title(), r.Metrics.values[i])
	}
	return t.Flush()
}

// writeCurve prints CSV, with the rounds numbered as in the training log.
func (r report) writeCurve(w io.Writer) error {
	text := []byte("round")
	for _, m := range r.metrics {
		text = appendText(append(text, ','), m.Title())
	}
	for i := range r.ByRound.values[0] {
		text = strconv.AppendInt(append(text, '\n'), int64(r.Rounds.Begin+i), 10)
		for _, curve := range r.ByRound.values {
			text = fmt.Appendf(text, ",%.8g", curve[i])
		}
	}
	_, err := w.Write(append(text, '\n'))
	return err
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
