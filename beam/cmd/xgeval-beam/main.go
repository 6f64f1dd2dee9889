// Command xgeval-beam is xgeval's score and eval as Apache Beam jobs.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/s3" // beamx brings the others
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func main() {
	if err := newRoot().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "xgeval-beam:", err)
		os.Exit(1)
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "xgeval-beam",
		Short: "XGBoost's metrics over many files, as an Apache Beam job",
		Long: "XGBoost's metrics over many files, as an Apache Beam job with the results of one machine.\n\n" +
			"It runs in this process unless --runner names a cluster. All of Beam's own flags are taken too.",
		SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		// A runner starts this same program as a worker, with flags alone. Init then never returns.
		PersistentPreRunE: func(*cobra.Command, []string) error {
			err := flag.CommandLine.Parse(nil)
			beam.Init()
			return err
		},
		RunE: func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	root.PersistentFlags().AddGoFlagSet(flag.CommandLine)
	shown := map[string]string{
		"runner":   "Beam's `RUNNER`: prism, flink, spark, dataflow or universal (default prism)",
		"endpoint": "the `HOST:PORT` of the job server of Flink or Spark",
	}
	root.PersistentFlags().VisitAll(func(f *pflag.Flag) { f.Hidden, f.Usage = shown[f.Name] == "", cmp.Or(shown[f.Name], f.Usage) })
	root.AddCommand(newScore(), newEval())
	return root
}

func newScore() *cobra.Command {
	var r request
	c := &cobra.Command{
		Use:   "score FILE...",
		Short: "Score the predictions in files, folders or patterns",
		Example: "  xgeval-beam score 'scores/part-*.csv' --metric auc,logloss\n" +
			"  xgeval-beam score scores/ --metric ndcg@10 --group query --by country --output result.json",
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return r.run(c.Context(), "", args, c.OutOrStdout()) },
	}
	r.addFlags(c.Flags())
	r.spec.PredictionFlags(c.Flags())
	return c
}

func newEval() *cobra.Command {
	var r request
	c := &cobra.Command{
		Use:     "eval MODEL FILE...",
		Short:   "Score a model on the rows in files, folders or patterns",
		Example: "  xgeval-beam eval model.json holdout/ --metric auc,logloss",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(c *cobra.Command, args []string) error {
			return r.run(c.Context(), args[0], args[1:], c.OutOrStdout())
		},
	}
	r.addFlags(c.Flags())
	r.spec.ModelFlags(c.Flags())
	return c
}
