//go:build wasip1

package main

import (
	"github.com/xgeval/xgeval/internal/abi"
	"github.com/xgeval/xgeval/internal/walk"
	"github.com/xgeval/xgeval/predict"
)

// A table is rows of features that the host holds.
type table struct {
	columns, outputs int
	values, margins  int // lengths
	rowStarts        []int
	rows             int
	// divisible says that the table is dense and its sizes fit. Any other is pulled whole, so that
	// the core's messages speak of the whole.
	divisible bool
}

// openTable takes a negative number of columns to mean the model's.
func openTable(p *predict.Predictor, columns int32) table {
	m := p.Model()
	t := table{
		columns: int(columns), outputs: m.NumOutputs(), values: length(abi.Features), margins: length(abi.BaseMargin),
		rowStarts: pullIntegers[int](abi.RowStarts, "indptr"),
	}
	if columns < 0 {
		t.columns = m.NumFeatures()
	}
	if t.rowStarts != nil {
		t.rows = len(t.rowStarts) - 1
	} else if t.columns > 0 {
		t.rows = t.values / t.columns
		t.divisible = t.rows > 0 && t.values == t.rows*m.NumFeatures() && t.columns == m.NumFeatures() &&
			(t.margins == 0 || t.margins == t.rows*t.outputs)
	}
	return t
}

// partRows returns how many rows fit in the window beside so many further values each.
func (t *table) partRows(further, blocks int) int {
	rows := max(1, windowBytes*7/8/4/(t.columns+t.outputs+further))
	if rows > walk.BlockRows {
		rows = min(rows/walk.BlockRows, blocks) * walk.BlockRows
	}
	return rows
}

func (t *table) pullWhole() predict.Features {
	values := pull[float32](abi.Features, 0, t.values)
	x := predict.Dense(values, t.columns)
	if t.rowStarts != nil {
		x = predict.CSR(t.rowStarts, pullIntegers[int](abi.Indices, "the column"), values, t.columns)
	}
	return x.WithBaseMargin(pull[float32](abi.BaseMargin, 0, t.margins))
}

func (t *table) pullPart(p part) predict.Features {
	return predict.Dense(pullRows[float32](abi.Features, t.columns, p), t.columns).
		WithBaseMargin(pullRows[float32](abi.BaseMargin, min(t.margins, t.outputs), p))
}

// The kinds of cell other than numbers. abi.Indices lists where they are, in ascending order.
const (
	trueCell = 1 // and 0 is false
	textCell = 2 // the next string of abi.Texts
)

// encode turns rows of cells, in the model's order, into dense features.
//
//go:wasmexport encode
func encode(handle int32) {
	defer report()
	loaded, total := modelAt(handle), length(abi.Features)
	p, named := loaded.Predictor, loaded.namedFeatures()
	others, words := pullIntegers[int](abi.Indices, "the position"), pullTexts(abi.Texts)
	features, feature := p.Model().NumFeatures(), 0
	begin[float32](0, total)
	for from, step := 0, partBytes/8; from < total; from += step {
		clearWindow()
		cells := pull[float64](abi.Features, from, min(step, total-from))
		values := scratch[float32](len(cells))
		for i, cell := range cells {
			var err error
			switch other := len(others) > 0 && others[0] == from+i; {
			case other:
				others = others[1:]
				values[i], err = encodeOther(p, feature, cell, &words)
			case named[feature]:
				values[i], err = p.Value(feature, cell)
			default:
				values[i] = float32(cell)
			}
			if err != nil {
				*rowIn(err) = int64((from + i) / features)
				check(err)
			}
			if feature++; feature == features {
				feature = 0
			}
		}
		write(0, from, values)
	}
}

func encodeOther(p *predict.Predictor, feature int, kind float64, words *texts) (float32, error) {
	if kind == textCell {
		return p.Value(feature, words.next())
	}
	return p.Value(feature, kind == trueCell)
}
