package job

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

// MetricFlags adds the flags that choose metrics and what they score against.
func (s *Spec) MetricFlags(flags *pflag.FlagSet) {
	flags.StringSliceVarP(&s.Metric, "metric", "m", nil, "metrics by XGBoost's `NAMES`, such as rmse,error@0.7,ndcg@10")
	flags.StringArrayVar(&s.Param, "param", nil, "a parameter as `KEY=VALUE`, such as quantile_alpha=[0.1,0.9]; repeatable")
	flags.StringSliceVar(&s.Label, "label", nil, "`COLUMNS` of labels, one for each target (default label)")
	flags.StringVar(&s.Weight, "weight", "", "`COLUMN` of weights; with --group, constant within a query")
	flags.StringVar(&s.Group, "group", "", "`COLUMN` of query ids, which may be text and in any order")
	flags.BoolVar(&s.OneGroup, "one-group", false, "rank all rows as one query")
	flags.StringVar(&s.LabelLower, "label-lower", "", "`COLUMN` of lower bounds on survival times (default label_lower)")
	flags.StringVar(&s.LabelUpper, "label-upper", "", "`COLUMN` of upper bounds, inf if censored (default label_upper)")
}

// PredictionFlags adds the flags for predictions that come from a file.
func (s *Spec) PredictionFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&s.Prediction, "prediction", nil, "`COLUMNS` of predictions, by target, class or alpha (default prediction)")
	flags.BoolVar(&s.Float32, "float32", false, "round numbers to float32, as XGBoost does")
}

// ModelFlags adds the flags for predictions that come from a model.
func (s *Spec) ModelFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.Iterations, "iterations", "", "`ROUNDS` to use: A:B for A to B-1, best or all (default as the class that saved the model)")
	flags.StringVar(&s.Missing, "missing", "", "the `VALUE` that meant missing in training, such as 0 for sparse data")
	flags.StringSliceVar(&s.BaseMargin, "base-margin", nil, "`COLUMNS` of starting margins, one for each output")
	flags.BoolVar(&s.CategoryCodes, "category-codes", false, "categorical cells are codes, though the model stores names")
	flags.BoolVar(&s.UnseenAsMissing, "unseen-as-missing", false, "read a category that the model never saw as missing")
	flags.StringSliceVar(&s.Ignore, "ignore", nil, "`COLUMNS` that are not features, for a model without feature names")
}

// TableFlags adds the flags that every job has.
func (s *Spec) TableFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&s.Classes, "classes", nil, "class `NAMES` in the order of their codes, such as no,yes")
	flags.StringVar(&s.Header, "header", "", "whether CSV files have a line of names: `yes|no` (default told from the file)")
	flags.StringVar(&s.Decimal, "decimal", "", "the decimal `MARK` of CSV files, . or , (default told from the file)")
}

// MetricNames returns the metrics as they were typed, each once.
func (s Spec) MetricNames() (names []string) {
	for _, name := range s.Metric {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Params returns the metrics' parameters.
func (s Spec) Params() (metric.Params, error) {
	params := metric.Params{}
	for _, pair := range s.Param {
		key, value, paired := strings.Cut(pair, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if !paired {
			return nil, badSpec("--param %q has no value; write it as in huber_slope=0.5", pair)
		}
		if earlier, given := params[key]; given && earlier != value {
			return nil, badSpec("--param gives %s twice, as %s and as %s; a list is written [0.1,0.9]", key, earlier, value)
		}
		params[key] = value
	}
	return params, nil
}

// Metrics returns the metrics for predictions from a file, in the order of MetricNames.
func (s Spec) Metrics() ([]*metric.Metric, error) {
	params, err := s.Params()
	if err != nil {
		return nil, err
	}
	if len(s.MetricNames()) == 0 {
		return nil, badSpec("name the metrics, as in --metric rmse,mae; `xgeval metrics` lists them")
	}
	return metric.NewList(s.MetricNames(), params)
}

// PredictOptions returns what the flags say about a model.
func (s Spec) PredictOptions() (predict.Options, error) {
	rounds, err := predict.ParseRange(s.Iterations)
	if err != nil {
		return predict.Options{}, badSpec("--iterations %w", err)
	}
	options := predict.Options{Classes: s.classes(), Range: rounds}
	if s.Missing != "" {
		value, err := strconv.ParseFloat(strings.TrimSpace(s.Missing), 64)
		if err != nil {
			return options, badSpec("--missing %q: %w; give a number, as empty cells and NA are missing anyway", s.Missing, errors.Unwrap(err))
		}
		options.Missing = new(float32(value))
	}
	return options, nil
}

// classes returns the class names without the spaces that people type after a comma.
func (s Spec) classes() (names []string) {
	for _, name := range s.Classes {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}
