// Command xgeval scores predictions and runs XGBoost models on CSV, Parquet and LIBSVM files.
// `xgeval help` describes it, and docs/cli.md is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xgeval/xgeval/internal/job"
	"github.com/xgeval/xgeval/metric"
)

// The exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitGate        = 3
	exitInterrupted = 130
)

// version is set by `make dist`. Other builds report their module's.
var version string

func main() {
	os.Exit(run(interruptible(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }

	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "xgeval: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(stderr, "xgeval:", strings.TrimSpace(err.Error()))
	_, misused := errors.AsType[usageError](err)
	switch {
	case errors.Is(err, errGate):
		return exitGate
	case misused || !started:
		fmt.Fprintf(stderr, "See `%s --help`.\n", command.CommandPath())
		return exitUsage
	case errors.Is(err, job.ErrSpec) || errors.Is(err, metric.ErrConfig):
		return exitUsage
	}
	return exitFailure
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use: "xgeval",
		Long: `xgeval runs XGBoost models and computes XGBoost's metrics, without XGBoost.

Data is CSV, TSV, Parquet or LIBSVM, perhaps gzipped. Several files, or a folder, are one table.
Exit codes: 0 success, 1 failure, 2 wrong usage, 3 a --fail-if condition holds, 130 interrupted.`,
		Example: `  xgeval eval model.json test.csv
  xgeval predict model.json new.csv --id id --output predictions.csv
  xgeval score predictions.csv --metric rmse,mae`,
		Version:       versionText(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(evalCommand(), predictCommand(), scoreCommand(), inspectCommand(), metricsCommand(), conformCommand())
	return root
}

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// A usageError is a command line that is wrong whatever the files hold.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// note tells the user something that is not a result.
func note(command *cobra.Command, format string, args ...any) {
	fmt.Fprintf(command.ErrOrStderr(), format+"\n", args...)
}
