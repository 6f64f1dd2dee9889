package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// errGate marks a run that worked and found a --fail-if condition true.
var errGate = errors.New("--fail-if")

// A gate is one --fail-if condition.
type gate struct {
	metric   string
	operator string
	limit    float64
}

func parseGate(text string) (gate, error) {
	bad := usagef("--fail-if %q is not a condition; write a metric, one of < <= > >=, and a number, "+
		"all in quotes so that the shell leaves it alone: --fail-if 'auc<0.9'", text)
	start := strings.IndexAny(text, "<>")
	if start < 0 {
		return gate{}, bad
	}
	end := start + 1
	if strings.HasPrefix(text[end:], "=") {
		end++
	}
	name := strings.TrimSpace(text[:start])
	limit, err := strconv.ParseFloat(strings.TrimSpace(text[end:]), 64)
	if name == "" || err != nil || math.IsNaN(limit) || math.IsInf(limit, 0) {
		return gate{}, bad
	}
	return gate{name, text[start:end], limit}, nil
}

// check returns an error if the condition holds for value.
func (g gate) check(value float64) error {
	holds := value == g.limit && strings.HasSuffix(g.operator, "=") ||
		value < g.limit && g.operator[0] == '<' ||
		value > g.limit && g.operator[0] == '>'
	if !holds {
		return nil
	}
	return fmt.Errorf("%w: %s is %v, which is %s %v", errGate, g.metric, value, g.operator, g.limit)
}
