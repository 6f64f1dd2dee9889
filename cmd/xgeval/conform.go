package main

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/conformance"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

func conformCommand() *cobra.Command {
	var chosen string
	command := &cobra.Command{
		Use:   "conform",
		Short: "Check this machine's back ends against XGBoost's recorded answers",
		Long: `Conform runs the conformance suite, which is built in, and prints a table of checks passed by back end.
The fingerprint is a digest of results, and is the same on every machine and back end.`,
		Example: `  xgeval conform
  xgeval conform --backend cuda`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			names := []string{chosen}
			if chosen == "all" {
				names = []string{"cpu", "wasm", "cuda"}
			}
			var backends []predict.Backend
			for _, name := range names {
				backend, err := openBackend(name)
				if chosen == "all" && errors.Is(err, metric.ErrUnavailable) {
					note(command, "Left out: %v.", err)
					continue
				}
				if err != nil {
					return err
				}
				defer backend.Close()
				backends = append(backends, backend)
			}
			return conform(command, backends)
		},
	}
	command.Flags().StringVar(&chosen, "backend", "all", "what to check: `all|auto|cpu|cuda|wasm`")
	return command
}

// A verdict is one column of the table.
type verdict struct {
	conformance.Report
	fingerprint string
}

func conform(command *cobra.Command, backends []predict.Backend) error {
	var verdicts []verdict
	for _, backend := range backends {
		stop := showProgress(command.ErrOrStderr(), func(elapsed time.Duration) string {
			return fmt.Sprintf("Checking %s (%v)", backend.Name(), elapsed.Round(time.Second))
		})
		v := verdict{Report: conformance.Run(command.Context(), backend)}
		stop()
		if err := command.Context().Err(); err != nil {
			return err
		}
		if b, ok := backend.(*cpu.Backend); ok {
			v.Backend += " (" + b.ISA() + ")"
		}
		var err error
		if v.fingerprint, err = conformance.Fingerprint(backend); err != nil {
			return fmt.Errorf("%s: %w", v.Backend, err)
		}
		verdicts = append(verdicts, v)
	}
	if err := writeVerdicts(command.OutOrStdout(), verdicts); err != nil {
		return err
	}
	const shownPerSuite = 5
	failed := 0
	for _, v := range verdicts {
		for _, suite := range v.Suites {
			for _, failure := range suite.Failures[:min(len(suite.Failures), shownPerSuite)] {
				note(command, "%s, %s: %v", v.Backend, suite.Suite, failure)
			}
			failed += len(suite.Failures)
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d checks failed", failed)
	}
	return nil
}

func writeVerdicts(w io.Writer, verdicts []verdict) error {
	t := newTable(w)
	line := func(title string, cell func(verdict) string) {
		fmt.Fprint(t, title)
		for _, v := range verdicts {
			fmt.Fprint(t, "\t", cell(v))
		}
		fmt.Fprintln(t)
	}
	line("SUITE", func(v verdict) string { return v.Backend })
	for i, suite := range verdicts[0].Suites {
		line(suite.Suite, func(v verdict) string {
			if failed := len(v.Suites[i].Failures); failed > 0 {
				return fmt.Sprintf("%d of %d FAILED", failed, failed+v.Suites[i].Passed)
			}
			return fmt.Sprintf("%d passed", v.Suites[i].Passed)
		})
	}
	line("fingerprint", func(v verdict) string { return v.fingerprint })
	return t.Flush()
}
