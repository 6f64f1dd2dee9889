// Package metric is the core of xgeval: the metrics' names, parameters and domains, and the accumulators that
// stream, merge and store them. A Backend does the bulk arithmetic; every check, message and final division is
// here, so all back ends give the same bits and the same errors.
//
// Create a Metric with New, then call Score for data in memory or NewAccumulator for batches and shards.
// A result is never NaN or infinite: input that would make it so is an error.
package metric
