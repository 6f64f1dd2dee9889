package model_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/xgeval/xgeval/model"
)

func ExampleLoad() {
	m, err := model.Load("../examples/data/wine.json")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Objective().Name, m.NumOutputs(), "classes,", m.NumRounds(), "rounds")
	fmt.Println(m.FeatureNames()[:3])
	// Output:
	// multi:softprob 3 classes, 30 rounds
	// [alcohol malic_acid ash]
}

func ExampleParse_otherFile() {
	_, err := model.Parse([]byte("booster[0]:\n0:leaf=0.5\n"))
	fmt.Println(errors.Is(err, model.ErrFormat))
	fmt.Println(err)
	// Output:
	// true
	// model: this is a tree dump from dump_model or get_dump, which lacks the base score and the objective: save the model with save_model("model.json") instead
}

func ExampleNew() {
	m, err := model.New(model.Spec{
		Features: 1,
		Trees: []model.TreeSpec{{Nodes: []model.Node{
			model.Split(0, 2.5, 1, 2, true),
			model.Leaf(-1),
			model.Leaf(1),
		}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	tree := m.Tree(0)
	leaf := tree.Walk([]float32{3})
	fmt.Println("leaf", leaf, "margin", m.Intercept(0)+tree.Value(tree.Node(leaf), 0))
	// Output: leaf 2 margin 1.5
}

func ExampleModel_Summary() {
	m, err := model.New(model.Spec{
		Objective:    "binary:logistic",
		Features:     2,
		FeatureNames: []string{"age", "city"},
		Categories:   map[int]*model.Categories{1: model.TextCategories("Lima", "Oslo")},
		Trees: []model.TreeSpec{{
			Nodes:      []model.Node{model.CategorySplit(1, 0, 1, 2, true), model.Leaf(-1), model.Leaf(1)},
			Categories: [][]int32{{1}},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(m.Summary())
	// Output:
	// Written by      XGBoost 3.4.0
	// Objective       binary:logistic (binary, 1 output)
	// Booster         gbtree: 1 tree, 2 leaves, depth up to 1
	// Rounds          1
	// Base score      0.5
	// Default metric  logloss
	//
	// It needs 2 columns, by name:
	//   age   0 splits      number
	//   city  1 split       2 categories: Lima, Oslo
	//
	// The file does not record:
	//   The missing value. NaN and empty cells are missing; if training used another value, or 0 through sparse input, give it.
	//   The class names. Classes count from 0; for text labels, give the names in that order.
	//   The training metric. Unless another is named, evaluation uses the objective's own, logloss.
}
