package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/xgeval/xgeval"
	"github.com/xgeval/xgeval/internal/job"
	"github.com/xgeval/xgeval/internal/table"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// settings are the flags that the commands which read data share.
type settings struct {
	job.Spec
	backend    string
	labelFiles []string
}

func (s *settings) commonFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	s.TableFlags(flags)
	flags.StringVar(&s.backend, "backend", "auto", "where to compute: `auto|cpu|cuda|wasm`")
}

func (s *settings) labelFlags(command *cobra.Command) {
	flags := command.Flags()
	s.MetricFlags(flags)
	flags.StringArrayVar(&s.labelFiles, "label-file", nil, "take the labels from `FILE`, which has the same rows in the same order")
	flags.StringSliceVar(&s.ID, "id", nil, "`COLUMNS` that must agree with the label file's (default those named like ids)")
}

func openBackend(name string) (xgeval.Backend, error) {
	switch name {
	case "wasm":
		return openWasm()
	case "auto", "cpu", "cuda":
		return xgeval.OpenBackend(name)
	}
	return nil, usagef("--backend %q is not auto, cpu, cuda or wasm", name)
}

// input returns the files at these paths. Without any it is standard input, unless that is a keyboard.
func (s *settings) input(command *cobra.Command, paths []string) (in job.Input, err error) {
	stdin := command.InOrStdin()
	if len(paths) == 0 && isTerminal(stdin) {
		return in, usagef("name a data file, or pipe one in")
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	all := slices.Concat(paths, s.labelFiles)
	if at := slices.Index(all, "-"); at >= 0 && slices.Contains(all[at+1:], "-") {
		return in, usagef("standard input can be read only once")
	}
	if in.Rows, err = table.Files(stdin, paths...); err != nil {
		return in, err
	}
	in.Labels, err = table.Files(stdin, s.labelFiles...)
	return in, err
}

func needsModel(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usagef("name a model file, such as model.json or model.ubj")
	}
	return nil
}

// withPredictor calls use with the model at path, made ready as the flags say.
func (s *settings) withPredictor(command *cobra.Command, path string, use func(*predict.Predictor) error) error {
	options, err := s.PredictOptions()
	if err != nil {
		return err
	}
	m, err := model.Load(path)
	if err != nil {
		return err
	}
	backend, err := openBackend(s.backend)
	if err != nil {
		return err
	}
	defer backend.Close()
	p, err := predict.New(m, backend, options)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer p.Close()
	if s.Iterations == "" {
		noteEarlyStopping(command, m)
	}
	return use(p)
}

// noteEarlyStopping says which rounds are used where XGBoost's own classes disagree.
func noteEarlyStopping(command *cobra.Command, m *model.Model) {
	switch best, ok := m.BestIteration(); {
	case !ok || best+1 >= m.NumRounds():
	case m.DefaultRounds() < m.NumRounds():
		note(command, "Using the first %d of %d rounds, as the scikit-learn estimator that saved the model does; --iterations all uses every round.",
			m.DefaultRounds(), m.NumRounds())
	default:
		note(command, "Using all %d rounds, as the Booster that saved the model does; --iterations best uses the first %d.", m.NumRounds(), best+1)
	}
}
