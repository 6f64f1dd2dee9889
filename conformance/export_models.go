package conformance

import (
	"context"
	"io/fs"
	"path"

	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

func exportModels() (checks []object, err error) {
	models, err := storedModels()
	if err != nil {
		return nil, err
	}
	for _, s := range models {
		check, err := s.export()
		if err != nil {
			return nil, about(s.Name, err)
		}
		checks = append(checks, check)
	}
	return checks, nil
}

func (s *storedModel) export() (object, error) {
	var files []object
	var m *model.Model
	for _, name := range s.Files {
		content, err := fs.ReadFile(s.archive, path.Join(s.Name, name))
		if err == nil {
			err = s.checkFile(portable, name)
		}
		if err != nil {
			return nil, err
		}
		m, err = model.Parse(content)
		file := answerOf(true, err)
		file["content"], files = pack(content), append(files, file)
	}
	if s.Error != "" {
		return object{"id": s.Name, "files": files, "calls": []object{}}, nil
	}
	p, err := predict.New(m, portable, predict.Options{})
	if err != nil {
		return nil, err
	}
	calls, err := s.exportCalls(p)
	return object{"id": s.Name, "files": files, "features": pack(s.values), "calls": calls}, err
}

func (s *storedModel) exportCalls(asSaved *predict.Predictor) (calls []object, err error) {
	add := func(method string, options, answer object) {
		answer["method"], answer["options"], calls = method, options, append(calls, answer)
	}
	x, all := predict.Dense(s.values, s.Features), object{"iterations": "all"}
	p, err := asSaved.WithRange(predict.AllRounds())
	if err != nil {
		return nil, err
	}
	add("predict", object{}, packed(asSaved.Predict(x)))
	add("probabilities", object{}, packed(asSaved.Probabilities(x)))
	add("margins", all, packed(p.Margins(x)))
	add("leaves", all, packed(p.Leaves(x)))
	add("margins", object{"iterations": "all", "baseMargin": pack(s.BaseMargin.Input)}, packed(p.Margins(x.WithBaseMargin(s.BaseMargin.Input))))
	for _, r := range s.Ranges {
		view, err := p.WithRange(predict.Rounds(r.Begin, r.End))
		if err != nil {
			return nil, err
		}
		add("margins", object{"iterations": []int{r.Begin, r.End}}, packed(view.Margins(x)))
	}
	for _, stored := range s.Metrics {
		answer, options := s.evaluated(p, stored), object{"iterations": "all"}
		if !stored.Default {
			options["metrics"], options["params"] = stored.Metric, stored.Params
		}
		add("evaluate", options, answer)
	}
	if s.Named != nil {
		rows, err := s.namedRows()
		if err != nil {
			return nil, err
		}
		answer := answerOf(p.Encode(rows...))
		if named, err := p.Encode(rows...); err == nil {
			answer = packed(p.Margins(named))
		}
		answer["rows"] = rows
		add("margins", all, answer)
	}
	return calls, nil
}

func packed[T float32 | int32](values []T, err error) object { return answerOf(pack(values), err) }

func (s *storedModel) evaluated(p *predict.Predictor, stored storedMetric) object {
	var options predict.EvalOptions
	if !stored.Default {
		options = predict.EvalOptions{Metrics: []string{stored.Metric}, Params: stored.Params}
	}
	truth, results := s.truth(stored.Weighted), []float64{0}
	e, err := p.NewEvaluator(options)
	if err == nil {
		err = e.Add(context.Background(), predict.Dense(s.values, s.Features), truth)
	}
	if err == nil {
		results, err = e.Results()
	}
	answer := answerOf(results, err)
	labels := packData(truth)
	delete(labels, "predictions")
	answer["truth"] = labels
	return answer
}
