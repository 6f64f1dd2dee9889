package xgeval_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/xgeval/xgeval"
)

// Two rows of examples/data/diabetes.csv.
var (
	patients = []float32{
		54, 2, 36.1, 115, 163, 98.4, 43, 4, 4.6821, 101,
		45, 1, 32, 110, 224, 134.2, 45, 5, 5.4116, 93,
	}
	progression = []float32{321, 215}
)

func ExampleLoadModel() {
	m, err := xgeval.LoadModel("examples/data/diabetes.json")
	if err != nil {
		log.Fatal(err)
	}
	predictions, err := m.Predict(xgeval.Dense(patients, 10))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predictions)
	// Output: [239.56245 257.30438]
}

func ExampleLoadModel_classes() {
	m, err := xgeval.LoadModel("examples/data/wine.json", xgeval.ModelOptions{Classes: []string{"barolo", "grignolino", "barbera"}})
	if err != nil {
		log.Fatal(err)
	}
	wine := xgeval.Dense([]float64{13.08, 3.9, 2.36, 21.5, 113, 1.41, 1.39, 0.34, 1.14, 9.4, 0.57, 1.33, 550}, 13)
	probabilities, err := m.Probabilities(wine)
	if err != nil {
		log.Fatal(err)
	}
	classes, err := m.NamedClasses(wine)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f %s\n", probabilities, classes)
	// Output: [0.0403 0.0470 0.9127] [barbera]
}

// A service can embed its model, and take each row as it comes out of encoding/json.
func ExampleParseModel() {
	file, err := os.ReadFile("examples/data/diabetes.json")
	if err != nil {
		log.Fatal(err)
	}
	m, err := xgeval.ParseModel(file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.PredictNamed(map[string]any{
		"sex": 2, "age": 54, "bmi": 36.1, "bp": 115, "s1": 163, "s2": 98.4, "s3": 43, "s4": 4, "s5": 4.6821, "s6": 101,
	}))
	fmt.Println(m.PredictNamed(map[string]any{"age": 54}))
	// Output:
	// [239.56245] <nil>
	// [] row 0 lacks the feature "sex"; if its value is missing, give nil
}

func ExampleEvaluate() {
	m, err := xgeval.LoadModel("examples/data/diabetes.json")
	if err != nil {
		log.Fatal(err)
	}
	results, err := xgeval.Evaluate(context.Background(), m, xgeval.Dense(patients, 10), xgeval.Data[float32]{Labels: progression},
		xgeval.EvalOptions{Metrics: []string{"mae", "quantile"}, Params: xgeval.Params{"quantile_alpha": "0.9"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f %.3f\n", results["mae"], results["quantile"])
	// Output: 61.871 38.762
}
