package model

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// listed is the most items that a line of the text shows.
const listed = 8

// String returns the summary as lines of text. It shortens long lists of scores and categories.
func (s Summary) String() string {
	var b strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "%-16s%s\n", label, fmt.Sprintf(format, args...))
	}
	saver := ""
	if s.ScikitLearn {
		saver = ", through a scikit-learn estimator"
	}
	line("Written by", "XGBoost %s%s", s.Version, saver)
	line("Objective", "%s (%s, %s)", s.Objective, s.Task, plural(s.Outputs, "output", "outputs"))
	line("Booster", "%s", s.boosterText())
	if s.Booster != GBLinear {
		line("Rounds", "%s", s.roundsText())
	}
	line("Base score", "%s", shorten(s.BaseScore, formatFloat32))
	metric := s.DefaultMetric
	for _, name := range slices.Sorted(maps.Keys(s.MetricParams)) {
		metric += ", " + name + "=" + printable(s.MetricParams[name])
	}
	line("Default metric", "%s", metric)
	s.writeFeatures(&b)
	b.WriteString("\nThe file does not record:\n")
	for _, note := range s.NotRecorded {
		b.WriteString("  " + note + "\n")
	}
	return b.String()
}

func (s Summary) boosterText() string {
	if s.Booster == GBLinear {
		return string(s.Booster)
	}
	leaves := plural(s.Leaves, "leaf", "leaves")
	if s.VectorLeaves {
		leaves = plural(s.Leaves, "vector leaf", "vector leaves")
	}
	return fmt.Sprintf("%s: %s, %s, depth up to %d", s.Booster, plural(s.Trees, "tree", "trees"), leaves, s.Depth)
}

func (s Summary) roundsText() string {
	switch {
	case s.BestIteration == nil:
		return strconv.Itoa(s.Rounds)
	case s.ScikitLearn:
		return fmt.Sprintf("%d stored; the first %d are used, as the estimator does (best_iteration is %d)",
			s.Rounds, s.DefaultRounds, *s.BestIteration)
	}
	return fmt.Sprintf("%d stored; all are used, as a Booster does (best_iteration is %d)", s.Rounds, *s.BestIteration)
}

func (s Summary) writeFeatures(b *strings.Builder) {
	columns := plural(s.NumFeatures, "column", "columns")
	if s.Named {
		fmt.Fprintf(b, "\nIt needs %s, by name:\n", columns)
	} else {
		fmt.Fprintf(b, "\nIt needs %s, in training order or named f0 to f%d. It uses:\n", columns, s.NumFeatures-1)
	}
	width := 0
	for _, f := range s.Features {
		width = max(width, min(utf8.RuneCountInString(printable(f.Name)), 40))
	}
	for _, f := range s.Features {
		uses := plural(f.Uses, "split", "splits")
		if s.Booster == GBLinear {
			uses = plural(f.Uses, "weight", "weights")
		}
		fmt.Fprintf(b, "  %-*s  %-12s  %s\n", width, printable(f.Name), uses, f.kindText())
	}
}

func (f FeatureSummary) kindText() string {
	switch {
	case !f.Categorical:
		return "number"
	case f.Damaged:
		return "category codes; XGBoost garbled the names when it saved them"
	case f.Categories == nil:
		return "category codes"
	}
	return plural(len(f.Categories), "category", "categories") + ": " + shorten(f.Categories, printable)
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

func shorten[T any](items []T, spell func(T) string) string {
	var parts []string
	for _, item := range items[:min(len(items), listed)] {
		parts = append(parts, spell(item))
	}
	if len(items) > listed {
		parts = append(parts, "...")
	}
	return strings.Join(parts, ", ")
}

// printable quotes a file's text where it would be misread in a list, or would steer a terminal.
func printable(text string) string {
	quoted := strconv.Quote(text)
	if text == "" || len(quoted) != len(text)+2 || text != strings.TrimSpace(text) || text[0] != '[' && strings.Contains(text, ",") {
		return quoted
	}
	return text
}
