package metric_test

import (
	"context"
	"fmt"
	"log"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

func mustList(specs ...string) []*metric.Metric {
	metrics, err := metric.NewList(specs, nil)
	if err != nil {
		log.Fatal(err)
	}
	return metrics
}

// Metrics asked for together share one sort.
func ExampleScoreAll_areas() {
	values, err := metric.ScoreAll(context.Background(), cpu.Default(), mustList("auc", "aucpr", "average-precision"), metric.Data[float64]{
		Predictions: []float64{0.1, 0.4, 0.35, 0.8},
		Labels:      []float64{0, 0, 1, 1},
	})
	fmt.Printf("%.6f %v\n", values, err)
	// Output: [0.750000 0.797267 0.833333] <nil>
}

// The first query has nothing relevant: ndcg gives it 1, and ndcg- gives it 0.
func ExampleScoreAll_groups() {
	values, err := metric.ScoreAll(context.Background(), cpu.Default(), mustList("ndcg", "ndcg-"), metric.Data[float64]{
		Predictions: []float64{0.3, 0.2, 0.1, 0.1, 0.3, 0.2},
		Labels:      []float64{0, 0, 0, 2, 1, 0},
		Groups:      []int{3, 3},
	})
	fmt.Printf("%.6f %v\n", values, err)
	// Output: [0.844264 0.344264] <nil>
}

// With query ids, the rows of a query need not be next to each other.
func ExampleScoreAll_queryIDs() {
	values, err := metric.ScoreAll(context.Background(), cpu.Default(), mustList("ndcg"), metric.Data[float64]{
		Predictions: []float64{0.1, 0.3, 0.3, 0.2, 0.2, 0.1},
		Labels:      []float64{2, 0, 1, 0, 0, 0},
		Queries:     []int64{70, 12, 70, 12, 70, 12},
	})
	fmt.Printf("%.6f %v\n", values, err)
	// Output: [0.844264] <nil>
}

// Each shard is ranked perfectly, but the whole is not.
func ExampleAccumulator_Merge_auc() {
	whole := metric.NewAccumulator[float64](cpu.Default(), mustList("auc")...)
	for _, predictions := range [][]float64{{0.1, 0.2}, {0.8, 0.9}} {
		shard := metric.NewAccumulator[float64](cpu.Default(), whole.Metrics()...)
		if err := shard.Add(metric.Data[float64]{Predictions: predictions, Labels: []float64{0, 1}}); err != nil {
			log.Fatal(err)
		}
		fmt.Println(shard.Result(0))
		if err := whole.Merge(shard); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(whole.Result(0))
	// Output:
	// 1 <nil>
	// 1 <nil>
	// 0.75 <nil>
}

func ExampleAccumulator_Curve() {
	a := metric.NewAccumulator[float64](cpu.Default(), mustList("auc")...)
	if err := a.Add(metric.Data[float64]{Predictions: []float64{0.1, 0.4, 0.35, 0.8}, Labels: []float64{0, 0, 1, 1}}); err != nil {
		log.Fatal(err)
	}
	curve, err := a.Curve(0, 0)
	if err != nil {
		log.Fatal(err)
	}
	falseRate, trueRate := curve.ROC()
	precision, _ := curve.PrecisionRecall()
	for i, threshold := range curve.Thresholds {
		fmt.Printf("%4v: false rate %.1f, true rate %.1f, precision %.2f\n", threshold, falseRate[i], trueRate[i], precision[i])
	}
	// Output:
	// +Inf: false rate 0.0, true rate 0.0, precision 1.00
	//  0.8: false rate 0.0, true rate 0.5, precision 1.00
	//  0.4: false rate 0.5, true rate 0.5, precision 0.50
	// 0.35: false rate 0.5, true rate 1.0, precision 0.67
	//  0.1: false rate 1.0, true rate 1.0, precision 0.50
}

// Each range of scores can be summed up on another machine, which needs only the weights above it.
func ExampleCombineRanges() {
	tie := func(score, positive, negative float64) metric.Tie {
		return metric.Tie{Score: score, Positive: positive, Negative: negative}
	}
	ctx := context.Background()
	high, err := metric.SummarizeRange(ctx, []metric.Tie{tie(0.8, 1, 0), tie(0.4, 0, 1)}, metric.ClassWeights{})
	if err != nil {
		log.Fatal(err)
	}
	low, err := metric.SummarizeRange(ctx, []metric.Tie{tie(0.1, 0, 1), tie(0.35, 1, 0)}, metric.ClassWeights{Positive: 1, Negative: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(metric.CombineRanges(mustList("auc")[0], false, []metric.RangeSummary{low, high}))
	// Output: 0.75 <nil>
}
