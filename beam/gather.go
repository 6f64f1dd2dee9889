package xgbeam

import (
	"cmp"
	"context"
	"fmt"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
)

// MaxGatheredRows is the most rows of one key for the metrics that need them all on one worker: ams, cox-nloglik,
// and ranking metrics without queries.
const MaxGatheredRows = 100_000_000

func init() {
	register.Function2x2(dropFeatures)
	register.DoFn3x3[context.Context, string, func(*Rows) bool, string, Result, error](&gatherFn{})
}

// scoreGathered scores each key on one worker.
func scoreGathered(s beam.Scope, p panel, keyed beam.PCollection) beam.PCollection {
	s = s.Scope("Gather")
	return beam.ParDo(s, &gatherFn{Panel: p}, beam.GroupByKey(s, beam.ParDo(s, dropFeatures, keyed)))
}

func dropFeatures(key string, r Rows) (string, Rows) {
	r.Features, r.BaseMargins = nil, nil
	return key, r
}

type gatherFn struct{ Panel panel }

func (f *gatherFn) Setup() error { return f.Panel.Setup() }

func (f *gatherFn) ProcessElement(ctx context.Context, key string, next func(*Rows) bool) (string, Result, error) {
	all := f.Panel.newAccumulator()
	for r := new(Rows); next(r); {
		if err := cmp.Or(f.Panel.checkUngrouped(r), all.add(ctx, r)); err != nil {
			return "", Result{}, err
		}
		if all.Rows() > MaxGatheredRows {
			return "", Result{}, fmt.Errorf("%s needs all rows on one worker, and they are more than the limit of %d;"+
				" score a sample, or per key", f.Panel.Metrics[0].Name, MaxGatheredRows)
		}
	}
	result, err := f.Panel.result(all.Result)
	return key, result, err
}
