package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/xgeval/xgeval/internal/job"
	"github.com/xgeval/xgeval/metric"
)

func scoreCommand() *cobra.Command {
	var s settings
	var out reporting
	command := &cobra.Command{
		Use:   "score FILE... --metric NAMES",
		Short: "Score predictions that are already in a file",
		Long: `Score compares a file's predictions with its labels. Numbers are read as float64, unless --float32 is given.
Without a file, or with -, it reads standard input.`,
		Example: `  xgeval score results.csv --metric rmse,mae
  xgeval score results.csv --metric auc,logloss --label churned --classes no,yes --prediction p
  xgeval score results.parquet --metric mlogloss,f1 --prediction p0,p1,p2
  xgeval score predictions.csv --label-file labels.csv --metric rmse
  xgeval score runs/ --metric ndcg@10 --group query
  xgeval score results.csv --metric quantile --param 'quantile_alpha=[0.1,0.9]' --prediction low,high`,
		RunE: func(command *cobra.Command, paths []string) error {
			if err := out.prepare(&s.Spec); err != nil {
				return err
			}
			compute := score[float64]
			if s.Float32 {
				compute = score[float32]
			}
			r, err := compute(command, &s, paths)
			if err != nil {
				return err
			}
			return out.deliver(command.OutOrStdout(), r)
		},
	}
	s.labelFlags(command)
	s.PredictionFlags(command.Flags())
	out.flags(command)
	s.commonFlags(command)
	return command
}

func score[F metric.Float](command *cobra.Command, s *settings, paths []string) (r report, err error) {
	if r.metrics, err = s.Metrics(); err != nil {
		return r, err
	}
	in, err := s.input(command, paths)
	if err != nil {
		return r, err
	}
	backend, err := openBackend(s.backend)
	if err != nil {
		return r, err
	}
	defer backend.Close()
	rows, err := job.OpenScore[F](command.Context(), in, s.Spec, r.metrics)
	if err != nil {
		return r, err
	}
	defer rows.Close()

	names := rows.PredictionNames()
	if len(names) == 2 && rows.Targets() == 1 && slices.ContainsFunc(r.metrics, func(m *metric.Metric) bool { return m.Name() == "aucpr" }) {
		note(command, "With two columns, aucpr is the mean over both classes, as in XGBoost; for class 1 alone, pass --prediction %q.", names[1])
	}
	defer showProgress(command.ErrOrStderr(), reading(rows.Progress))()
	r.Backend, r.Metrics.names = backend.Name(), s.MetricNames()
	r.Rows, r.Metrics.values, err = rows.Score(command.Context(), backend, r.metrics)
	return r, err
}
