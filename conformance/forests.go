package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// forestRows is more than two blocks of the CPU back end, and not a whole number of them.
const forestRows = 1100

func compareForests(b predict.Backend, report reporter) {
	for _, shape := range randomforest.Shapes() {
		if !report(shape.Name, checkForest(b, shape)) {
			return
		}
	}
}

// checkForest compares a back end with a plain walk of one random forest.
func checkForest(b predict.Backend, shape randomforest.Shape) error {
	f := randomforest.New(shape, 1)
	m, err := model.Parse(f.JSON())
	if err != nil {
		return err
	}
	p, err := predict.New(m, b, predict.Options{})
	if err != nil {
		return err
	}
	// Rows without gaps may take a path of their own.
	complete, gappy := newTrial(f, p, 0), newTrial(f, p, 0.15)
	return errors.Join(
		about("without gaps", complete.margins(0, forestRows)),
		about("with gaps", gappy.margins(0, forestRows)),
		about("sparse", errors.Join(gappy.sparse(), newTrial(f, p, 0.97).sparse())),
		about("batch sizes", gappy.batchSizes()),
		about("ranges", gappy.ranges()),
		about("learning curve", gappy.curve()),
		about("64 goroutines", gappy.shared()),
		p.Close(),
	)
}

// A trial is some rows and the margins that the plain walk gives them.
type trial struct {
	*randomforest.Forest
	p            *predict.Predictor
	values, want []float32
}

func newTrial(f *randomforest.Forest, p *predict.Predictor, missing float64) trial {
	values := f.Rows(forestRows, missing, 1)
	return trial{f, p, values, f.Margins(values, 0, f.Trees())}
}

func (t trial) rows(first, count int) []float32 {
	return t.values[first*t.Features:][:count*t.Features]
}

func (t trial) margins(first, count int) error {
	got, err := t.p.Margins(predict.Dense(t.rows(first, count), t.Features))
	if err != nil {
		return err
	}
	return sameValues(got, t.want[first*t.Outputs:][:count*t.Outputs])
}

// sparse leaves the missing values out, for a few rows and for all.
func (t trial) sparse() error {
	offsets, columns, present := []int{0}, []int32{}, []float32{}
	for i, value := range t.values {
		if !math.IsNaN(float64(value)) {
			columns, present = append(columns, int32(i%t.Features)), append(present, value)
		}
		if (i+1)%t.Features == 0 {
			offsets = append(offsets, len(present))
		}
	}
	for _, rows := range []int{3, forestRows} {
		got, err := t.p.Margins(predict.CSR(offsets[:rows+1], columns[:offsets[rows]], present[:offsets[rows]], t.Features))
		if err = cmp.Or(err, sameValues(got, t.want[:rows*t.Outputs])); err != nil {
			return fmt.Errorf("%d rows: %w", rows, err)
		}
	}
	return nil
}

// batchSizes tries every tail of the widest vector, alone and after a whole one, and the sizes
// around each greater power of two.
func (t trial) batchSizes() error {
	for size := 1; size < forestRows; size++ {
		nearPower := slices.ContainsFunc([]int{256, 512, 1024}, func(power int) bool { return size >= power-1 && size <= power+1 })
		if size > 129 && !nearPower {
			continue
		}
		if err := t.margins(size*7%(forestRows-size), size); err != nil {
			return fmt.Errorf("%d rows: %w", size, err)
		}
	}
	return nil
}

func (t trial) ranges() error {
	perRound := t.Trees() / t.Rounds
	for _, count := range []int{1, 150} {
		values := t.rows(0, count)
		x := predict.Dense(values, t.Features)
		for _, rounds := range [][2]int{{0, t.Rounds}, {0, 1}, {1, t.Rounds - 1}, {t.Rounds / 2, t.Rounds}} {
			view, err := t.p.WithRange(predict.Rounds(rounds[0], rounds[1]))
			if err != nil {
				return err
			}
			margins, marginsErr := view.Margins(x)
			leaves, leavesErr := view.Leaves(x)
			from, to := rounds[0]*perRound, rounds[1]*perRound
			err = errors.Join(marginsErr, sameValues(margins, t.Margins(values, from, to)),
				about("leaves", errors.Join(leavesErr, sameValues(leaves, t.Leaves(values, from, to)))))
			if err != nil {
				return fmt.Errorf("%d rows, rounds %v: %w", count, rounds, err)
			}
		}
	}
	return nil
}

// curve takes the margins after a chosen round as labels: the error must be 0 there and only there.
func (t trial) curve() error {
	x := predict.Dense(t.values, t.Features)
	for _, rounds := range []int{t.Rounds / 2, t.Rounds} {
		labels := t.Margins(t.values, 0, rounds*t.Trees()/t.Rounds)
		curve, err := t.p.LearningCurve(x, metric.Data[float32]{Labels: labels}, "mae")
		if err != nil {
			return err
		}
		got, want := make([]float64, len(curve["mae"])), slices.Repeat([]float64{1}, t.Rounds)
		for round, mae := range curve["mae"] {
			got[round] = math.Ceil(min(mae, 1))
		}
		want[rounds-1] = 0
		if err := sameValues(got, want); err != nil {
			return fmt.Errorf("sign of the error against round %d: %w", rounds-1, err)
		}
	}
	return nil
}

func (t trial) shared() error {
	var group sync.WaitGroup
	failures := make([]error, 64)
	for i := range failures {
		group.Go(func() { failures[i] = t.margins(i, 1+i*i%97) })
	}
	group.Wait()
	return cmp.Or(failures...)
}
