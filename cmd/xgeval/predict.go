package main

import (
	"context"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/xgeval/xgeval/internal/job"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

func predictCommand() *cobra.Command {
	var s settings
	var wanted outputFlags
	var path string
	command := &cobra.Command{
		Use:   "predict MODEL FILE...",
		Short: "Write a model's predictions as CSV",
		Long: `Predict writes CSV with a header and one row for each row of input: by default what Booster.predict returns.
Without a file, or with -, it reads standard input.

` + featureRules,
		Example: `  xgeval predict model.json new.csv
  xgeval predict model.json new.csv --id customer --output predictions.csv
  xgeval predict model.json new.parquet --output-class --classes cat,dog,bird
  xgeval predict model.json new.csv --output-margin --iterations 0:50
  xgeval predict sparse.ubj new.csv.gz --missing 0`,
		Args: needsModel,
		RunE: func(command *cobra.Command, args []string) error {
			if wanted.count() > 1 {
				return usagef("choose one of --output-margin, --output-class, --probabilities and --leaves")
			}
			return s.withPredictor(command, args[0], func(p *predict.Predictor) error {
				out, err := wanted.choose(p, len(s.Classes) > 0)
				if err != nil {
					return err
				}
				return predictFiles(command, &s, out, args, path)
			})
		},
	}
	flags := command.Flags()
	flags.StringVarP(&path, "output", "o", "", "write to `FILE`, which appears whole or not at all (default standard output)")
	flags.StringSliceVar(&s.ID, "id", nil, "`COLUMNS` to copy to the output, as text that a spreadsheet will not run")
	flags.BoolVar(&wanted.margin, "output-margin", false, "write margins, before the objective's transform")
	flags.BoolVar(&wanted.class, "output-class", false, "write the likeliest class: its code, or its name with --classes")
	flags.BoolVar(&wanted.probabilities, "probabilities", false, "write the probability of every class, as predict_proba does")
	flags.BoolVar(&wanted.leaves, "leaves", false, "write the number of the leaf that the row reaches in each tree")
	s.ModelFlags(flags)
	s.commonFlags(command)
	return command
}

func predictFiles(command *cobra.Command, s *settings, out *results, args []string, path string) error {
	ctx := command.Context()
	in, err := s.input(command, args[1:])
	if err != nil {
		return err
	}
	toFile := path != "" && path != "-" && path != "/dev/stdout"
	if toFile {
		if err := job.RefuseOverwrite(path, args[0], in.Rows, command.InOrStdin()); err != nil {
			return err
		}
	}
	rows, err := job.OpenPredict(ctx, in, s.Spec, out.predictor.Model(), len(out.header))
	if err != nil {
		return err
	}
	defer rows.Close()
	if toFile || !isTerminal(command.OutOrStdout()) {
		defer showProgress(command.ErrOrStderr(), reading(rows.Progress))()
	}
	write := func(w io.Writer) error { return out.write(ctx, w, rows) }
	if toFile {
		return job.WriteFile(ctx, path, write)
	}
	return write(command.OutOrStdout())
}

type outputFlags struct{ margin, class, probabilities, leaves bool }

func (f outputFlags) count() (n int) {
	for _, set := range []bool{f.margin, f.class, f.probabilities, f.leaves} {
		if set {
			n++
		}
	}
	return n
}

func (f outputFlags) choose(p *predict.Predictor, classesNamed bool) (*results, error) {
	m := p.Model()
	r, name := &results{predictor: p, leaves: f.leaves}, "prediction"
	switch {
	case f.leaves && (m.NumTrees() == 0 || p.Trees() == 0):
		return nil, usagef("--leaves needs trees, and none is in use")
	case f.leaves:
		begin, _ := p.Rounds()
		for tree := range p.Trees() {
			r.header = append(r.header, "leaf_"+strconv.Itoa(m.RoundStart(begin)+tree))
		}
		return r, nil
	case f.margin:
		r.output, name = predict.Margin, "margin"
	case f.class:
		r.output, name = predict.Class, "class"
	case f.probabilities:
		r.output = predict.Probability
	}
	width := p.Width(r.output)
	if width == 0 {
		return nil, usagef("the objective %s is not a classifier's, so the model has no classes", m.Objective().Name)
	}
	if classesNamed && (f.class || r.output == predict.Prediction && m.Objective().Transform == model.ArgMax) {
		r.classes = p.ClassNames()
	}
	switch {
	case width == 1:
		r.header = []string{name}
	case m.Objective().Task == model.Multiclass || width > m.NumOutputs():
		for _, class := range p.ClassNames() {
			r.header = append(r.header, name+"_"+class)
		}
	default:
		for output := range width {
			r.header = append(r.header, name+"_"+strconv.Itoa(output))
		}
	}
	return r, nil
}

// results turns batches of rows into CSV.
type results struct {
	predictor *predict.Predictor
	output    predict.Output
	leaves    bool     // instead of the output
	classes   []string // if the values are codes to be named
	header    []string

	values []float32
	nodes  []int32
}

func (r *results) write(ctx context.Context, w io.Writer, rows *job.Reader[float32]) error {
	const flushBytes = 64 << 10
	var text []byte
	flush := func() error {
		_, err := w.Write(text)
		text = text[:0]
		return err
	}
	for _, name := range append(rows.IDNames(), r.header...) {
		text = append(appendText(text, name), ',')
	}
	text[len(text)-1] = '\n'

	err := rows.Each(func(b *job.Batch[float32]) error {
		if err := r.compute(ctx, b.Features()); err != nil {
			return b.Explain(err, 0)
		}
		ids := len(b.IDs) / b.Rows
		for row := range b.Rows {
			for _, id := range b.IDs[row*ids:][:ids] {
				text = append(appendText(text, string(id)), ',')
			}
			if text = r.appendRow(text, row); len(text) >= flushBytes {
				if err := flush(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

func (r *results) compute(ctx context.Context, x predict.Features) (err error) {
	if r.leaves {
		r.nodes, err = r.predictor.ComputeLeaves(ctx, r.nodes, x)
	} else {
		r.values, err = r.predictor.Compute(ctx, r.values, r.output, x)
	}
	return err
}

func (r *results) appendRow(text []byte, row int) []byte {
	for i := row * len(r.header); i < (row+1)*len(r.header); i++ {
		switch {
		case r.leaves:
			text = strconv.AppendInt(text, int64(r.nodes[i]), 10)
		case r.classes != nil:
			text = appendText(text, r.classes[int(r.values[i])])
		default:
			text = appendFloat(text, r.values[i])
		}
		text = append(text, ',')
	}
	text[len(text)-1] = '\n'
	return text
}
