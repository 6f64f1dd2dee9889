package emit

import (
	"maps"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// spanBytes is how much of a row is loaded at once. The last span of a row may reach into the next row, which
// simd.Losses allows for.
const spanBytes = 16

// overClasses appends a loop that takes a span of every row at a time, and runs the body for each class in it.
func (x *expansion) overClasses(body []ir.Instr) {
	x.body = append(x.body, ir.Instr{Op: ir.Loop})
	classes := make([][]ir.Value, spanBytes/x.Width.Bytes)
	for row := 0; row < x.elements; row += x.vectorBytes / x.Width.Bytes {
		for class, vector := range x.transpose(x.loadSpans(row)) {
			classes[class] = append(classes[class], vector)
		}
	}
	outside := x.copies
	for _, vectors := range classes {
		x.copies = maps.Clone(outside)
		for _, instr := range body {
			if instr.Op == ir.LoadRow {
				x.copies[instr.Result] = vectors
			} else {
				x.repeat(instr, 0)
			}
		}
		x.body = append(x.body, ir.Instr{Op: ir.NextClass})
	}
	x.body = append(x.body, ir.Instr{Op: ir.EndLoop})
}

// loadSpans reads as many rows as a vector has lanes, in order. Each part of the vectors is a square of
// rows and classes.
func (x *expansion) loadSpans(first int) []ir.Value {
	vectors := make([]ir.Value, spanBytes/x.Width.Bytes)
	for part := range x.vectorBytes / spanBytes {
		for i, lower := range vectors {
			load := ir.Instr{Op: ir.LoadSpan, Type: x.Width, Index: part, Offset: first + part*len(vectors) + i}
			if part > 0 {
				load.Args = []ir.Value{lower}
			}
			vectors[i] = x.define(load)
		}
	}
	return vectors
}

// transpose turns each square over, by perfect shuffles.
func (x *expansion) transpose(vectors []ir.Value) []ir.Value {
	side := len(vectors)
	for done := 1; done < side; done *= 2 {
		zipped := make([]ir.Value, side)
		for i := range zipped {
			zipped[i] = x.define(ir.Instr{Op: ir.Zip, Type: x.Width, Index: i % 2, Args: []ir.Value{vectors[i/2], vectors[(i+side)/2]}})
		}
		vectors = zipped
	}
	return vectors
}
