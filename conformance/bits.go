package conformance

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/internal/reduce"
	"github.com/xgeval/xgeval/internal/sample"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/predict"
)

// portable is the plain Go that every other implementation is generated from, on one thread.
var portable, _ = cpu.New(cpu.Options{ISA: "portable", Threads: 1})

const (
	// longestTail is past two rounds of the widest kernel.
	longestTail = 70
	manyBlocks  = 9*reduce.Block + 77
)

// compareBits compares each metric with the portable implementation, on seeded data.
func compareBits(b predict.Backend, report reporter) {
	for _, m := range sample.Metrics() {
		if !report(m.Name()+" in float32", sameBits[float32](b, m)) || !report(m.Name()+" in float64", sameBits[float64](b, m)) {
			return
		}
	}
}

func sameBits[F metric.Float](b metric.Backend, m *metric.Metric) error {
	for _, weighted := range []bool{false, true} {
		data := sample.Data[F](m, manyBlocks, weighted, 1)
		if _, err := scoreInBatches(portable, m, data, manyBlocks); err != nil {
			return err
		}
		trials := [][2]int{{manyBlocks, manyBlocks}, {manyBlocks, 3*reduce.Block + 1}, {manyBlocks, 999}, {40, 1}, {300, 17}}
		for tail := 1; tail <= longestTail; tail++ {
			trials = append(trials, [2]int{tail, tail})
		}
		for _, rows := range []int{reduce.Block - 1, reduce.Block, reduce.Block + 1} {
			trials = append(trials, [2]int{rows, rows})
		}
		for _, trial := range trials {
			if err := sameAnswer(b, m, data.Slice(0, trial[0]), trial[1]); err != nil {
				return fmt.Errorf("%d rows in batches of %d, weighted %v: %w", trial[0], trial[1], weighted, err)
			}
		}
	}
	return nil
}

// sameAnswer compares the bits of the result, or the words of the error, with those of one portable batch.
func sameAnswer[F metric.Float](b metric.Backend, m *metric.Metric, data metric.Data[F], batch int) error {
	got, want := fmt.Sprint(scoreInBatches(b, m, data, batch)), fmt.Sprint(scoreInBatches(portable, m, data, math.MaxInt32))
	if got != want {
		return fmt.Errorf("got %s, but portable Go gives %s", got, want)
	}
	return nil
}

func scoreInBatches[F metric.Float](b metric.Backend, m *metric.Metric, data metric.Data[F], batch int) (float64, error) {
	a, rows := metric.NewAccumulator[F](b, m), max(len(data.Labels), len(data.LabelLower))
	for from := 0; from < rows; from += batch {
		if err := a.Add(data.Slice(from, from+min(batch, rows-from))); err != nil {
			return 0, err
		}
	}
	return a.Result(0)
}

// compareErrors plants a NaN in each column, which every metric must refuse by its row, in the same words.
func compareErrors(b predict.Backend, report reporter) {
	for _, m := range sample.Metrics() {
		if !report(m.Name(), errors.Join(sameErrors[float32](b, m), sameErrors[float64](b, m))) {
			return
		}
	}
}

func sameErrors[F metric.Float](b metric.Backend, m *metric.Metric) error {
	const rows, badRow = 2*reduce.Block + 9, reduce.Block + 30
	data := sample.Data[F](m, rows, true, 2)
	for _, column := range [][]F{data.Predictions, data.Labels, data.Weights, data.LabelLower, data.LabelUpper} {
		if len(column) == 0 {
			continue
		}
		clean := slices.Clone(column)
		column[len(column)/rows*badRow], column[len(column)-1] = F(math.NaN()), F(math.NaN())
		_, err := scoreInBatches(b, m, data, rows)
		if bad, ok := errors.AsType[*metric.RowError](err); !ok || bad.Row != badRow {
			return fmt.Errorf("a NaN in row %d gives: %v", badRow, err) //nolint:errorlint // it may be nil
		}
		if err := sameAnswer(b, m, data, 700); err != nil {
			return err
		}
		copy(column, clean)
	}
	return nil
}

// Fingerprint returns a digest of every metric's bits on seeded data. Within a release it is the same for
// every back end and machine, so it carries the comparison from one to another.
func Fingerprint(b metric.Backend) (string, error) {
	digest := sha256.New()
	for _, m := range sample.Metrics() {
		for _, weighted := range []bool{false, true} {
			narrow, err32 := scoreInBatches(b, m, sample.Data[float32](m, manyBlocks, weighted, 3), manyBlocks)
			wide, err64 := scoreInBatches(b, m, sample.Data[float64](m, manyBlocks, weighted, 3), manyBlocks)
			if err := errors.Join(err32, err64); err != nil {
				return "", err
			}
			fmt.Fprintln(digest, narrow, wide)
		}
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil)), nil
}
