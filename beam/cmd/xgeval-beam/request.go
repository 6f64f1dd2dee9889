package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/spf13/pflag"

	xgbeam "github.com/xgeval/xgeval/beam"
	"github.com/xgeval/xgeval/internal/job"
)

// request is the flags of a command.
type request struct {
	spec       job.Spec
	by, output string
	rangeSize  int
	verbose    bool
}

func (r *request) addFlags(flags *pflag.FlagSet) {
	r.spec.MetricFlags(flags)
	r.spec.TableFlags(flags)
	flags.StringVar(&r.by, "by", "", "give a result for each value of this `COLUMN`")
	flags.StringVarP(&r.output, "output", "o", "", "the `FILE` for the result; needed on a cluster (default standard output)")
	flags.IntVar(&r.rangeSize, "range-size", xgbeam.DefaultRangeSize, "about how many `SCORES` a worker sorts at a time for auc")
	flags.BoolVar(&r.verbose, "verbose", false, "show Beam's log of a local run")
}

// run builds the pipeline and runs it. Without a model, the predictions are in the files.
func (r *request) run(ctx context.Context, model string, paths []string, stdout io.Writer) error {
	// Not in main, as a worker must still die of these signals.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	files, err := findFiles(ctx, paths)
	if err != nil {
		return err
	}
	output := r.output
	switch {
	case output != "":
		err = checkOutput(ctx, output, model, sources(ctx, files))
	case runsHere():
		var folder string
		folder, err = os.MkdirTemp("", "xgeval-beam-")
		defer os.RemoveAll(folder)
		output = filepath.Join(folder, "result.json")
	default:
		err = errors.New("a cluster cannot print the result; give --output a file that its workers can write")
	}
	if err != nil {
		return err
	}

	pipeline, s := beam.NewPipelineWithRoot()
	results, err := r.build(ctx, s, model, files)
	if err != nil {
		return err
	}
	write(s, output, r.by, results)
	if err := runPipeline(ctx, pipeline, r.verbose); err != nil || r.output != "" {
		return err
	}
	text, err := os.ReadFile(output)
	if err == nil {
		_, err = stdout.Write(text)
	}
	return err
}

// build returns collections of KV<string, Result>, each with some of the metrics.
func (r *request) build(ctx context.Context, s beam.Scope, model string, files []file) (results []beam.PCollection, err error) {
	if r.rangeSize < 1 {
		return nil, fmt.Errorf("--range-size is %d, but must be at least 1", r.rangeSize)
	}
	source := source{Spec: r.spec}
	if r.by != "" {
		source.Spec.ID = []string{r.by}
	}
	if model != "" {
		if source.Model, err = r.loadModel(ctx, model); err != nil {
			return nil, err
		}
	}
	// The first header is read here, so that a wrong column costs no start of a cluster.
	plans, err := source.plan(ctx, sources(ctx, files))
	if err != nil {
		return nil, err
	}
	for _, plan := range plans {
		plan.options.RangeSize = r.rangeSize
		scored, err := r.score(s, source.Model, plan.options, read(s, plan.source, files))
		if err != nil {
			return nil, err
		}
		results = append(results, scored)
	}
	return results, nil
}

func (r *request) loadModel(ctx context.Context, path string) (*xgbeam.Model, error) {
	options, err := r.spec.PredictOptions()
	if err != nil {
		return nil, err
	}
	return xgbeam.LoadModel(ctx, absolute(path), xgbeam.ModelOptions{Iterations: r.spec.Iterations, Missing: options.Missing})
}

// score works per key even without --by, as that is one key, and the writer then refuses what is undefined.
func (r *request) score(s beam.Scope, model *xgbeam.Model, o xgbeam.Options, keyed beam.PCollection) (beam.PCollection, error) {
	if model != nil {
		return xgbeam.EvaluatePerKey(s, model, o, keyed)
	}
	return xgbeam.ScorePerKey(s, o, keyed)
}
