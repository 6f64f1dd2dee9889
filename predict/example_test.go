package predict_test

import (
	"context"
	"fmt"
	"log"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

// rents returns a model that starts at 500, adds 300 for an area of 50 or more, and then 200 in Oslo.
// Programs usually get a predictor from xgeval.LoadModel.
func rents() *predict.Predictor {
	m, err := model.New(model.Spec{
		Features: 2, FeatureNames: []string{"area", "town"}, BaseScore: []float32{500},
		Categories: map[int]*model.Categories{1: model.TextCategories("Bergen", "Oslo")},
		Trees: []model.TreeSpec{
			{Nodes: []model.Node{model.Split(0, 50, 1, 2, true), model.Leaf(0), model.Leaf(300)}},
			{Nodes: []model.Node{model.CategorySplit(1, 0, 1, 2, true), model.Leaf(0), model.Leaf(200)}, Categories: [][]int32{{1}}},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	p, err := predict.New(m, cpu.Default(), predict.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return p
}

// flats has 30 m² in Oslo, then 80 m² in Bergen.
var flats = predict.Dense([]float32{30, 1, 80, 0}, 2)

func ExampleOpen() {
	p, err := predict.Open("cpu_predictor", rents().Model(), predict.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	fmt.Println(p.Predict(flats))
	// Output: [700 800] <nil>
}

func ExampleCSR() {
	// The first row lacks its area, and the second its town.
	x := predict.CSR([]int{0, 1, 2}, []int{1, 0}, []float32{1, 80}, 2)
	fmt.Println(rents().Predict(x))
	// Output: [700 800] <nil>
}

func ExampleFeatures_WithNames() {
	x := predict.Dense([]float64{7, 1, 80}, 3).WithNames("id", "town", "area")
	fmt.Println(rents().Predict(x))
	// Output: [1000] <nil>
}

func ExampleFeatures_WithBaseMargin() {
	fmt.Println(rents().Margins(flats.WithBaseMargin([]float32{1, 2})))
	// Output: [201 302] <nil>
}

func ExamplePredictor_PredictRow() {
	p := rents()
	out := make([]float32, p.Width(predict.Prediction)) // used again, so that no call allocates
	for _, row := range [][]float32{{30, 0}, {80, 1}} {
		fmt.Println(p.PredictRow(out, row))
	}
	// Output:
	// [500] <nil>
	// [1000] <nil>
}

func ExamplePredictor_PredictNamed() {
	p := rents()
	fmt.Println(p.PredictNamed(map[string]any{"town": "Oslo", "area": nil}))
	_, err := p.PredictNamed(map[string]any{"town": "Rome", "area": 80})
	fmt.Println(err)
	// Output:
	// [700] <nil>
	// row 0: feature "town" is "Rome": the model never saw this category; it knows "Bergen", "Oslo". Correct it, or choose to take unseen categories as missing
}

func ExamplePredictor_Leaves() {
	fmt.Println(rents().Leaves(flats))
	// Output: [1 2 2 1] <nil>
}

func ExamplePredictor_Cache() {
	p := rents()
	cached, err := p.Cache(flats)
	if err != nil {
		log.Fatal(err)
	}
	for rounds := 1; rounds <= 2; rounds++ {
		view, err := p.WithRange(predict.Rounds(0, rounds))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(view.Predict(cached)) // walks only the new round
	}
	// Output:
	// [500 800] <nil>
	// [700 800] <nil>
}

func ExamplePredictor_LearningCurve() {
	fmt.Println(rents().LearningCurve(flats, metric.Data[float32]{Labels: []float32{720, 800}}, "mae"))
	// Output: map[mae:[110 10]] <nil>
}

func ExampleEvaluator() {
	e, err := rents().NewEvaluator(predict.EvalOptions{Metrics: []string{"mae"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, labels := range [][]float32{{720, 800}, {700, 740}} {
		if err := e.Add(context.Background(), flats, metric.Data[float32]{Labels: labels}); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(e.Results())
	// Output: [20] <nil>
}
