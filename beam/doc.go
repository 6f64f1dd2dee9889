// Package xgbeam runs xgeval's predictor and metrics in Apache Beam pipelines, with the results of one machine.
//
// Every transform takes a bounded PCollection of [Rows]. [Predict] adds a model's predictions, [Score] and
// [ScorePerKey] reduce rows to a [Result], and [Evaluate] and [EvaluatePerKey] do both. Fixed windows
// get a result each.
//
// What is shuffled depends on the metric:
//
//   - Additive metrics are a combiner, so only sums travel.
//   - Ranking metrics bring the rows of each query together.
//   - Areas under curves send each score to the worker for its range. They are exact, and no worker holds all rows.
//   - ams, cox-nloglik, and ranking metrics without queries bring the rows of each key together.
package xgbeam
