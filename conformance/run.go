// Package conformance checks a back end against XGBoost's recorded answers, exact arithmetic and the
// portable implementation. It does not import testing, so `xgeval conform` can run it on any machine.
package conformance

import (
	"context"
	"errors"
	"fmt"

	"github.com/xgeval/xgeval/predict"
)

// Report is the outcome of every suite on one back end.
type Report struct {
	Backend string
	Suites  []Outcome
}

// Outcome is the result of one suite.
type Outcome struct {
	Suite    string
	Passed   int
	Failures []error // each names its case
}

// Err returns every failure, or nil if the back end conforms.
func (r Report) Err() error {
	var failures []error
	for _, outcome := range r.Suites {
		failures = append(failures, outcome.Failures...)
	}
	return errors.Join(failures...)
}

// Run runs every suite. If the context ends, the suites that were cut short fail with its error.
func Run(ctx context.Context, backend predict.Backend) Report {
	report := Report{Backend: backend.Name()}
	for _, s := range suites {
		report.Suites = append(report.Suites, s.run(ctx, backend))
	}
	return report
}

// A suite is a list of checks, which it reports one by one until told to stop.
type suite struct {
	name   string
	checks func(backend predict.Backend, report reporter)
}

// A reporter takes the result of a check, and returns whether to go on.
type reporter func(check string, err error) bool

func (s suite) run(ctx context.Context, backend predict.Backend) Outcome {
	outcome := Outcome{Suite: s.name}
	if ctx.Err() == nil {
		s.checks(backend, func(check string, err error) bool {
			if err != nil {
				outcome.Failures = append(outcome.Failures, fmt.Errorf("%s: %w", check, err))
			} else {
				outcome.Passed++
			}
			return ctx.Err() == nil
		})
	}
	if err := ctx.Err(); err != nil {
		outcome.Failures = append(outcome.Failures, err)
	}
	return outcome
}
