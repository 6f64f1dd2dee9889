// Package xgeval computes XGBoost's evaluation metrics and predictions without XGBoost, with the same bits
// on every CPU, on NVIDIA GPUs and as WebAssembly.
//
// [Score] is the short way to a metric, and [LoadModel] to a model. Packages [metric] and [predict] hold
// the rest: merging, saved states, custom losses, round ranges and the prediction cache.
//
// This package links no file reader, no wasm runtime and, without the build tag cuda, no C.
package xgeval
