package main

import (
	"context"
	"errors"
	"log/slog"
	"regexp"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"
)

// runsHere reports whether this process does the work, whoever directs it.
func runsHere() bool {
	ownPrism := slices.Contains([]string{"", "prism", "PrismRunner"}, *runners.Runner) && *jobopts.Endpoint == "" && *jobopts.EnvironmentType == ""
	return ownPrism || jobopts.IsLoopback()
}

// failedStep finds our own message below the plan of the stage, which Beam prints above it.
var failedStep = regexp.MustCompile(`DoFn\[UID:.*\] failed:\n(?:\t.*\n)*(.+)$`)

// runPipeline leaves the log and errors of a cluster as they are, as they say where the job can be watched.
func runPipeline(ctx context.Context, pipeline *beam.Pipeline, verbose bool) error {
	if verbose || !runsHere() {
		return beamx.Run(ctx, pipeline)
	}
	slog.SetDefault(slog.New(slog.DiscardHandler))
	log.SetLogger(silence{})
	err := beamx.Run(ctx, pipeline)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if found := failedStep.FindStringSubmatch(err.Error()); found != nil {
		return errors.New(found[1])
	}
	return err
}

type silence struct{}

func (silence) Log(context.Context, log.Severity, int, string) {}
