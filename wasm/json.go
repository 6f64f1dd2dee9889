//go:build wasip1

package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
)

// Answers that are not one array cross as JSON. Package encoding/json would add a fifth to the
// module, and this is all that is needed of it.

// An object lists keys and values in turn.
type object []any

func pushJSON(value any) { push(0, appendJSON(nil, value)) }

// listOf converts a slice for appendJSON.
func listOf[T, U any](items []T, convert func(T) U) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

func objectOf(values map[string]string) object {
	var o object
	for _, key := range slices.Sorted(maps.Keys(values)) {
		o = append(o, key, values[key])
	}
	return o
}

func appendJSON(b []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return append(b, "null"...)
	case string:
		return appendString(b, v)
	case float64:
		return appendNumber(b, v)
	case []string:
		return appendList(b, v, appendString)
	case []float64:
		return appendList(b, v, appendNumber)
	case [][]float64:
		return appendList(b, v, func(b []byte, row []float64) []byte { return appendList(b, row, appendNumber) })
	case []any:
		return appendList(b, v, appendJSON)
	case object:
		b = append(b, '{')
		for i, item := range v {
			if i > 0 {
				b = append(b, ",:"[i%2])
			}
			b = appendJSON(b, item)
		}
		return append(b, '}')
	}
	return fmt.Append(b, value) // an integer or a boolean
}

func appendList[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(b, '[')
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item)
	}
	return append(b, ']')
}

func appendNumber(b []byte, x float64) []byte {
	if math.IsInf(x, 0) {
		return fmt.Appendf(b, "%ve999", math.Copysign(1, x)) // which parses as an infinity
	}
	return strconv.AppendFloat(b, x, 'g', -1, 64)
}

func appendString(b []byte, text string) []byte {
	b = append(b, '"')
	for _, c := range []byte(text) {
		if c < ' ' || c == '"' || c == '\\' {
			b = fmt.Appendf(b, `\u%04x`, c)
		} else {
			b = append(b, c)
		}
	}
	return append(b, '"')
}
