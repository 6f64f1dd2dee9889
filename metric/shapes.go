package metric

import "fmt"

// These functions say why a batch's shape does not suit a metric, or return "".

func rowWise(s Shape) string {
	if s.Groups && s.Weights {
		return "takes one weight per row, not per group; give query ids instead of group sizes"
	}
	return ""
}

func labelled(s Shape) string {
	if !s.Labels {
		return "needs labels, not bounds"
	}
	return rowWise(s)
}

func sizes(s Shape) string {
	return fmt.Sprintf("%d predictions for %d labels", s.Rows*s.PerRow, s.Rows*s.Targets)
}

func onePerLabel(_ *Metric, s Shape) string {
	switch {
	case s.PerRow == s.Targets:
		return labelled(s)
	case s.Targets == 1:
		return "takes one prediction per label, but there are " + sizes(s) + "; for one per class, use merror or mlogloss"
	}
	return "takes one prediction per label, but there are " + sizes(s)
}

func onePerAlpha(m *Metric, s Shape) string {
	if alphas := len(m.alphas()); s.PerRow != alphas*s.Targets {
		return fmt.Sprintf("takes one prediction per label and alpha, so %d in all, but there are %s", s.Rows*s.Targets*alphas, sizes(s))
	}
	return labelled(s)
}

// MaxClasses is the most predictions that a row of class scores may have.
const MaxClasses = 1 << 16

func onePerClass(_ *Metric, s Shape) string {
	switch {
	case s.Targets > 1:
		return fmt.Sprintf("takes one label in a row, the class number, but there are %d", s.Targets)
	case s.PerRow < 2:
		return "takes one prediction per class, but there are " + sizes(s) + "; for a single probability, use error or logloss"
	case s.PerRow > MaxClasses:
		return fmt.Sprintf("takes at most %d classes, but there are %s", MaxClasses, sizes(s))
	}
	return labelled(s)
}

func onePerInterval(_ *Metric, s Shape) string {
	switch {
	case !s.Bounds:
		return "needs a lower and an upper bound for each row"
	case s.PerRow != 1:
		return fmt.Sprintf("takes one prediction per row, but there are %d for %d rows", s.Rows*s.PerRow, s.Rows)
	}
	return rowWise(s)
}
