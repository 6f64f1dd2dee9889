package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

// replayFile returns the checks of a file of recorded metrics.
func replayFile(name string) func(predict.Backend, reporter) {
	return func(b predict.Backend, report reporter) {
		file, err := readMetricFile(name)
		if err != nil {
			report(name, err)
			return
		}
		for _, c := range file.Cases {
			replay := replayCase[float32]
			if c.Width == 64 {
				replay = replayCase[float64]
			}
			if !report(c.ID, replay(b, c)) {
				return
			}
		}
		for _, c := range file.Names {
			report("the name "+c.Spec, c.check())
		}
		for _, spec := range file.Determinism.Metrics {
			report("repeating "+spec, checkRepeats(b, spec, file.Determinism.Rows, file.Determinism.Repeats))
		}
	}
}

// replayCase scores a case on its own, then spread over workers.
func replayCase[F metric.Float](b metric.Backend, c *metricCase) error {
	data, got := dataOf[F](c), 0.0
	m, err := metric.New(c.Metric, c.Params)
	if err == nil {
		got, err = metric.Score(context.Background(), b, m, data)
	}
	if c.Expected == nil {
		return wantRefusal(got, err)
	}
	if err != nil {
		return err
	}
	if err := within(got, float64(*c.Expected), c.Tolerance); err != nil {
		return err
	}
	for workers := 2; workers <= 4; workers++ {
		if err := checkSplits(b, m, c, data, workers); err != nil {
			return fmt.Errorf("%d workers: %w", workers, err)
		}
	}
	return nil
}

func wantRefusal(got float64, err error) error {
	if err == nil {
		return fmt.Errorf("got %v, want an error", got)
	}
	if errors.Is(err, metric.ErrInput) || errors.Is(err, metric.ErrConfig) || errors.Is(err, metric.ErrUndefined) {
		return nil
	}
	return err
}

func within(got, want, tolerance float64) error {
	if math.Abs(got-want) <= tolerance {
		return nil
	}
	return fmt.Errorf("got %v, want %v within %g", got, want, tolerance)
}

func (c *nameCase) check() error {
	m, err := metric.New(c.Spec, metric.Params{"quantile_alpha": "0.5", "expectile_alpha": "0.5"})
	switch {
	case c.Name == "" && err == nil:
		return fmt.Errorf("got %s, want an error", m.Name())
	case c.Name == "" && errors.Is(err, metric.ErrConfig):
		return nil
	case err == nil && m.Name() != c.Name:
		return fmt.Errorf("got %s, want %s", m.Name(), c.Name)
	}
	return err
}

// checkRepeats is XGBoost's test that scoring the same random data again gives the same bits.
func checkRepeats(b metric.Backend, spec string, rows, repeats int) error {
	m, err := metric.New(spec, nil)
	if err != nil {
		return err
	}
	var data metric.Data[float32]
	for random := rand.New(rand.NewPCG(1, 1)); len(data.Labels) < rows; {
		data.Predictions, data.Labels = append(data.Predictions, random.Float32()), append(data.Labels, 1-random.Float32())
	}
	first, err := metric.Score(context.Background(), b, m, data)
	for ; err == nil && repeats > 0; repeats-- {
		var again float64
		if again, err = metric.Score(context.Background(), b, m, data); err == nil {
			err = within(again, first, 0)
		}
	}
	return err
}
