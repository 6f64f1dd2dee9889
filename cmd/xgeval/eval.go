package main

import (
	"github.com/spf13/cobra"

	"github.com/xgeval/xgeval/internal/job"
	"github.com/xgeval/xgeval/predict"
)

func evalCommand() *cobra.Command {
	var s settings
	var out reporting
	var byRound bool
	command := &cobra.Command{
		Use:   "eval MODEL FILE...",
		Short: "Score a model on labelled data, as the training log does",
		Long: `Eval runs a model on a file's rows and scores it against their labels, in one pass and in float32.
With no metric named it uses the objective's own. Without a file, or with -, it reads standard input.

` + featureRules,
		Example: `  xgeval eval model.json test.csv
  xgeval eval model.json test.csv --metric auc,logloss --label churned --classes no,yes
  xgeval eval model.json X_test.csv --label-file y_test.csv
  xgeval eval model.json test.csv --by-round > curve.csv
  xgeval eval model.json test.csv --fail-if 'auc<0.9'
  xgeval eval ranker.ubj test.parquet --group query --metric ndcg@10`,
		Args: needsModel,
		RunE: func(command *cobra.Command, args []string) error {
			if err := out.prepare(&s.Spec); err != nil {
				return err
			}
			return s.withPredictor(command, args[0], func(p *predict.Predictor) error {
				r, err := evaluate(command, &s, p, args[1:], byRound)
				if err != nil {
					return err
				}
				if len(s.MetricNames()) == 0 {
					note(command, "%s is the default metric of %s; choose others with --metric.", r.metrics[0].Title(), p.Model().Objective().Name)
				}
				return out.deliver(command.OutOrStdout(), r)
			})
		},
	}
	s.labelFlags(command)
	command.Flags().BoolVar(&byRound, "by-round", false, "print the metrics after every round, as CSV: the learning curve")
	out.flags(command)
	s.ModelFlags(command.Flags())
	s.commonFlags(command)
	return command
}

const featureRules = `Features are found by name, in any order; other columns are ignored. A model without names takes
f0, f1, ... or else, in order, the columns that no flag claims and that are not called label.`

func evaluate(command *cobra.Command, s *settings, p *predict.Predictor, paths []string, byRound bool) (r report, err error) {
	ctx := command.Context()
	params, err := s.Params()
	if err != nil {
		return r, err
	}
	evaluator, err := p.NewEvaluator(predict.EvalOptions{Metrics: s.MetricNames(), Params: params, ByRound: byRound})
	if err != nil {
		return r, err
	}
	in, err := s.input(command, paths)
	if err != nil {
		return r, err
	}
	rows, err := job.OpenEval(ctx, in, s.Spec, p.Model(), evaluator.Metrics())
	if err != nil {
		return r, err
	}
	defer rows.Close()
	defer showProgress(command.ErrOrStderr(), reading(rows.Progress))()

	err = rows.Each(func(b *job.Batch[float32]) error {
		firstRow := evaluator.Rows()
		return b.Explain(evaluator.Add(ctx, b.Features(), b.Data), firstRow)
	})
	if err != nil {
		return r, err
	}
	curve, err := evaluator.CurveContext(ctx)
	if err != nil {
		return r, err
	}

	r = report{Rows: evaluator.Rows(), Backend: p.Backend().Name(), metrics: evaluator.Metrics()}
	r.Metrics = named[float64]{s.MetricNames(), curve[len(curve)-1]}
	if r.Metrics.names == nil {
		r.Metrics.names = []string{r.metrics[0].Name()}
	}
	begin, end := p.Rounds()
	r.Rounds = &rounds{begin, end, p.Model().NumRounds()}
	if byRound {
		r.ByRound = named[[]float64]{r.Metrics.names, transpose(curve)}
	}
	return r, nil
}

func transpose(rows [][]float64) [][]float64 {
	columns := make([][]float64, len(rows[0]))
	for _, row := range rows {
		for i, value := range row {
			columns[i] = append(columns[i], value)
		}
	}
	return columns
}
