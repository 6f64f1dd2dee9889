// Package sample draws valid input for any metric. A seed gives the same bits on every machine.
package sample

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/xgeval/xgeval/metric"
)

// Classes is the number of predictions in a row for a metric that takes one per class.
const Classes = 5

// Metrics returns every built-in metric, and again for each choice that has its own formula.
func Metrics() []*metric.Metric {
	params := metric.Params{
		"huber_slope": "0.7", "quantile_alpha": "[0.1,0.5,0.9]", "expectile_alpha": "0.3", "aft_loss_distribution_scale": "1.3",
	}
	arguments := map[string]string{"tweedie-nloglik": "@1.3", "ams": "@0.3", "error": "@0.4", "ndcg": "@5"}
	var metrics []*metric.Metric
	for _, info := range metric.List() {
		if info.Custom {
			continue
		}
		distributions := []string{"normal"}
		if info.Name == "aft-nloglik" {
			distributions = append(distributions, "logistic", "extreme")
		}
		for _, params["aft_loss_distribution"] = range distributions {
			m, err := metric.New(info.Name+arguments[info.Name], params)
			if err != nil {
				panic(err)
			}
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// Data returns rows that the metric can score. Metrics that rank within queries get query ids.
func Data[F metric.Float](m *metric.Metric, rows int, weighted bool, seed uint64) metric.Data[F] {
	d, info := drawer[F]{Rand: rand.New(rand.NewPCG(seed, uint64(rows)))}, m.Info()
	predictions := 1 + strings.Count(m.Params()[info.Name+"_alpha"], ",")
	for row := range rows {
		switch {
		case info.Bounds:
			d.interval()
		case info.Binary || info.Grouped:
			d.binary(info.Name == "logloss" && row%200 > 150)
		case info.Classes:
			d.classes()
		default:
			d.amounts(predictions)
		}
		unit := row
		if info.Grouped {
			unit = row / 11
			d.Queries = append(d.Queries, int64(unit))
		}
		if weighted && info.Name != "cox-nloglik" {
			d.Weights = append(d.Weights, F((unit+1)*7%23)/9)
		}
	}
	return d.Data
}

type drawer[F metric.Float] struct {
	*rand.Rand
	metric.Data[F]
}

func (d *drawer[F]) add(label float64, predictions ...float64) {
	d.Labels = append(d.Labels, F(label))
	for _, p := range predictions {
		d.Predictions = append(d.Predictions, F(p))
	}
}

// uniform is Float64 in a form that no compiler fuses with a later addition.
func (d *drawer[F]) uniform() float64 { return float64(d.Float64()) }

// amount returns a positive number whose magnitude varies.
func (d *drawer[F]) amount() float64 { return math.Ldexp(1+d.uniform(), d.IntN(12)-5) }

func (d *drawer[F]) amounts(predictions int) {
	y := d.amount()
	d.add(y)
	for range predictions {
		d.Predictions = append(d.Predictions, F([]float64{d.amount(), y * (0.9 + float64(d.uniform()/5)), y}[d.IntN(3)]))
	}
}

func (d *drawer[F]) binary(soft bool) {
	p, y := d.uniform(), d.uniform()
	if d.IntN(4) == 0 {
		p = math.Round(p*8) / 8 // ties, and both ends
	}
	switch {
	case soft:
		d.add(y, p)
	case y < 0.2+float64(0.6*p):
		d.add(1, p)
	default:
		d.add(0, p)
	}
}

func (d *drawer[F]) classes() {
	odds, sum := make([]float64, Classes), 0.0
	for i := range odds {
		odds[i] = float64(1 + d.IntN(40))
		sum += odds[i]
	}
	for i := range odds {
		odds[i] /= sum
	}
	d.add(float64(d.IntN(Classes)), odds...)
}

func (d *drawer[F]) interval() {
	t := d.amount()
	bounds := [][2]float64{{t, t}, {0, t}, {t, math.Inf(1)}, {t, t * 3}, {t, t * 1.001}}[d.IntN(5)]
	d.Predictions = append(d.Predictions, F(float64(d.uniform()*8)-3))
	d.LabelLower, d.LabelUpper = append(d.LabelLower, F(bounds[0])), append(d.LabelUpper, F(bounds[1]))
}
