//go:build wasip1

package main

import (
	"errors"
	"hash/fnv"
	"math"
	"strings"
	"unsafe"

	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/internal/reduce"
	"github.com/xgeval/xgeval/metric"
)

// partBytes keeps a part in the processor's cache between the host's copy and the kernels.
const partBytes = 256 << 10

// A batch is rows that the host holds. Only their groups or query ids are here in full.
type batch struct {
	predictions, labels, weights, lower, upper int // lengths

	targets int
	groups  []int
	queries []int64
	shape   metric.Shape // once measured
}

// A part is some rows of a batch, and the groups that they make up.
type part struct{ from, to, firstGroup, endGroup int }

func (b *batch) open(flags abi.Flags, targets int32) {
	b.predictions, b.labels, b.weights = length(abi.Predictions), length(abi.Labels), length(abi.Weights)
	b.lower, b.upper, b.targets = length(abi.LabelLower), length(abi.LabelUpper), int(targets)
	b.groups = pullIntegers[int](abi.Groups, "the group size")
	switch {
	case flags&abi.TextQueries != 0:
		b.queries = hashQueries(pullTexts(abi.Texts))
	case flags&abi.BigQueries != 0:
		b.queries = pullAll[int64](abi.Queries)
	default:
		b.queries = pullIntegers[int64](abi.Queries, "the query id")
	}
}

// pullIntegers returns an input that the host holds as numbers of any kind.
func pullIntegers[T int | int64](input abi.Input, what string) []T {
	count := length(input)
	if count == 0 {
		return nil
	}
	integers := allocate[T](count)
	// Each number is converted where it was read.
	for i, x := range read(unsafe.Slice((*float64)(unsafe.Pointer(&integers[0])), count), input, 0) {
		if x != math.Trunc(x) || math.Abs(x) >= 1<<53 {
			refuse(abi.CodeInput, "%s at index %d is %v, not a whole number below 2^53", what, i, x)
		}
		integers[i] = T(x)
	}
	return integers
}

// hashQueries numbers text ids in a way that needs no dictionary, so that any two shards agree.
func hashQueries(ids texts) []int64 {
	queries, hash := allocate[int64](strings.Count(string(ids), "\x00")), fnv.New64a()
	for i := range queries {
		id := ids.next()
		hash.Reset()
		hash.Write(unsafe.Slice(unsafe.StringData(id), len(id)))
		queries[i] = int64(hash.Sum64())
	}
	return queries
}

func (b *batch) values() int { return b.predictions + b.labels + b.weights + b.lower + b.upper }

// measure has the core check the sizes. It looks at no value, so the slices need no memory.
func (b *batch) measure() (err error) {
	sized := func(n int) []float32 { return unsafe.Slice((*float32)(unsafe.Pointer(&window)), n) }
	data := metric.Data[float32]{
		Predictions: sized(b.predictions), Labels: sized(b.labels), Weights: sized(b.weights), Targets: b.targets,
		Groups: b.groups, Queries: b.queries, LabelLower: sized(b.lower), LabelUpper: sized(b.upper),
	}
	b.shape, err = data.Shape()
	return err
}

// An outline is a batch without values. An accumulator refuses it for its shape, in words that speak
// of all its rows, or else with errOutline.
type outline[F metric.Float] metric.Shape

var errOutline = errors.New("an outline has no values")

func (o outline[F]) Shape() metric.Shape                  { return metric.Shape(o) }
func (outline[F]) Reduce(*metric.Reduction) error         { return errOutline }
func (outline[F]) Fetch(_, _ int) (metric.Data[F], error) { return metric.Data[F]{}, errOutline }

// partRows returns how many rows of a measured batch to take at a time: whole blocks if they fit.
func (b *batch) partRows(valueBytes int) int {
	rows := max(1, partBytes/(valueBytes*max(1, b.values()/b.shape.Rows)))
	if rows > reduce.Block {
		rows -= rows % reduce.Block
	}
	return rows
}

// eachPart cuts a measured batch into parts of about the given size, and never within a group.
func (b *batch) eachPart(size int, visit func(part)) {
	for p := (part{}); p.to < b.shape.Rows; {
		p.from, p.firstGroup = p.to, p.endGroup
		if len(b.groups) == 0 {
			p.to = min(p.to+size, b.shape.Rows)
		}
		for p.endGroup < len(b.groups) && (p.to-p.from < size || b.groups[p.endGroup] == 0) {
			p.to += b.groups[p.endGroup]
			p.endGroup++
		}
		clearWindow()
		visit(p)
	}
}

// pullWhole returns all of a batch, whether or not its sizes fit.
func pullWhole[F metric.Float](b *batch) metric.Data[F] {
	return metric.Data[F]{
		Predictions: pull[F](abi.Predictions, 0, b.predictions), Labels: pull[F](abi.Labels, 0, b.labels),
		Weights: pull[F](abi.Weights, 0, b.weights), Targets: b.targets, Groups: b.groups, Queries: b.queries,
		LabelLower: pull[F](abi.LabelLower, 0, b.lower), LabelUpper: pull[F](abi.LabelUpper, 0, b.upper),
	}
}

func pullPart[F metric.Float](b *batch, p part) metric.Data[F] {
	column := func(input abi.Input, length int) []F { return pullRows[F](input, length/b.shape.Rows, p) }
	d := metric.Data[F]{
		Predictions: column(abi.Predictions, b.predictions), Labels: column(abi.Labels, b.labels), Targets: b.targets,
		Groups: b.groups[p.firstGroup:p.endGroup], LabelLower: column(abi.LabelLower, b.lower), LabelUpper: column(abi.LabelUpper, b.upper),
	}
	if len(b.queries) > 0 {
		d.Queries = b.queries[p.from:p.to]
	}
	if len(b.groups) > 0 && b.weights > 0 {
		p.from, p.to = p.firstGroup, p.endGroup
	}
	d.Weights = pullRows[F](abi.Weights, min(b.weights, 1), p)
	return d
}

func pullRows[F metric.Float](input abi.Input, width int, p part) []F {
	return pull[F](input, p.from*width, (p.to-p.from)*width)
}
