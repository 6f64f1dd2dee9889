package metric

import (
	"fmt"
	"math"

	"github.com/xgeval/xgeval/metric/formula"
)

// A formula only marks a bad row as NaN. The rules here run afterwards, to say what is wrong with it.

// rule returns why a value is not allowed, or "".
type rule func(x float64) string

func anyScore(x float64) string {
	if math.IsNaN(x) {
		return "is not a number; drop the row or give it weight 0"
	}
	return ""
}

func finite(x float64) string {
	if math.IsInf(x, 0) {
		return "is infinite; drop the row or give it weight 0"
	}
	return anyScore(x)
}

// finiteAnd makes a rule that also gives the cause for finite values that are not allowed.
func finiteAnd(allowed func(x float64) bool, cause string) rule {
	return func(x float64) string {
		if problem := finite(x); problem != "" || allowed(x) {
			return problem
		}
		return cause
	}
}

func inUnitRange(x float64) bool { return 0 <= x && x <= 1 }
func notNegative(x float64) bool { return x >= 0 }

var (
	probability = finiteAnd(inUnitRange,
		"is outside [0, 1]; if it is a margin, pass probabilities instead (for a binary model, the sigmoid of the margin)")
	binaryLabel   = finiteAnd(inUnitRange, "is outside [0, 1]; code the two classes as 0 and 1")
	zeroOrOne     = finiteAnd(func(x float64) bool { return x == 0 || x == 1 }, "is neither 0 nor 1; for more classes, give one prediction per class")
	aboveMinusOne = finiteAnd(func(x float64) bool { return x > -1 }, "is not above -1, so ln(1 + x) does not exist; use rmse for such data")
	divisor       = finiteAnd(func(x float64) bool { return x != 0 }, "cannot be divided by; give such rows weight 0, or use mae")
	amount        = finiteAnd(notNegative, "is negative, which this distribution rules out")
	expectation   = finiteAnd(notNegative, "is negative; if it is a margin, pass its exponential instead")
)

// checkWeight returns what is wrong with a row's weight.
func checkWeight(weight float64, mayBeNegative bool) fault {
	switch {
	case math.IsNaN(weight) || math.IsInf(weight, 0):
		return fault{FieldWeight, -1, weight, "is not a finite number; use 0 to leave the row out"}
	case weight < 0 && !mayBeNegative:
		return fault{FieldWeight, -1, weight, "is negative, which only elementwise metrics allow"}
	}
	return fault{}
}

// element is what one loss is computed from. The columns are for messages.
type element struct {
	predictions                   []float64 // one, or one for each class
	label, lower, upper           float64
	predictionColumn, labelColumn int
}

// domain returns what is wrong with an element.
type domain func(e *element) fault

func pairOf(prediction, label rule) domain {
	return func(e *element) fault {
		if cause := label(e.label); cause != "" {
			return fault{FieldLabel, e.labelColumn, e.label, cause}
		}
		if cause := prediction(e.predictions[0]); cause != "" {
			return fault{FieldPrediction, e.predictionColumn, e.predictions[0], cause}
		}
		return fault{}
	}
}

func tweedieDomain(e *element) fault {
	if e.predictions[0] == 0 && e.label > 0 && finite(e.label) == "" {
		return fault{FieldPrediction, e.predictionColumn, 0, "makes a positive label impossible, so the loss is infinite"}
	}
	return pairOf(expectation, amount)(e)
}

// checkClass returns what is wrong with a label that should name one of the classes.
func checkClass(label float64, classes int) fault {
	cause := finite(label)
	if cause == "" && (label < 0 || label >= float64(classes) || label != math.Trunc(label)) {
		cause = fmt.Sprintf("is not a class: with %d predictions in a row, labels are whole numbers from 0 to %d", classes, classes-1)
	}
	if cause == "" {
		return fault{}
	}
	return fault{FieldLabel, -1, label, cause}
}

func classScores(score rule) domain {
	return func(e *element) fault {
		for class, p := range e.predictions {
			if cause := score(p); cause != "" {
				return fault{FieldPrediction, class, p, cause}
			}
		}
		return checkClass(e.label, len(e.predictions))
	}
}

var classProbability = finiteAnd(inUnitRange, "is outside [0, 1]; if these are margins, pass their softmax instead")

func classProbabilities(e *element) fault {
	if f := classScores(classProbability)(e); f.cause != "" {
		return f
	}
	var sum float64
	for _, p := range e.predictions {
		sum += p
	}
	if math.Abs(sum-1) > formula.ProbabilitySlack*1.001 {
		cause := fmt.Sprintf("starts a row of class probabilities that sum to %.6g, not 1; give every class, one row after another", sum)
		return fault{FieldPrediction, -1, e.predictions[0], cause}
	}
	return fault{}
}

func intervalDomain(e *element) fault {
	switch p := e.predictions[0]; {
	case finite(p) != "":
		return fault{FieldPrediction, -1, p, finite(p)}
	case finite(e.lower) != "":
		return fault{FieldLower, -1, e.lower, "is not a finite number; use 0 for a time that is censored on the left"}
	case math.IsNaN(e.upper):
		return fault{FieldUpper, -1, e.upper, "is not a number; use inf for a time that is censored on the right"}
	case e.upper < e.lower:
		return fault{FieldUpper, -1, e.upper, "is below the lower bound; the two may be swapped"}
	}
	return fault{}
}

func survivalDomain(e *element) fault {
	f := intervalDomain(e)
	if f.cause == "" && e.upper <= 0 {
		return fault{FieldUpper, -1, e.upper, "is not positive, and survival times are"}
	}
	return f
}
