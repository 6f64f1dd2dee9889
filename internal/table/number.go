package table

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// numberStyle says how to read 1,234 and 1.234, the only spellings that can mean two numbers.
type numberStyle struct {
	point    byte // the decimal mark; 0 if unknown
	grouping bool // whether the other mark is known to group thousands
}

// pointStyle is for text that programs write.
var pointStyle = numberStyle{point: '.'}

var (
	errNotNumber = errors.New("is not a number")
	errAmbiguous = errors.New(`is ambiguous: its mark may start decimals or group thousands; pass --decimal "." or --decimal ","`)
	errTooLarge  = errors.New("is too large for a 64-bit number")
)

// isMissing knows the words that pandas, R, Spark, databases and spreadsheets write for a missing value.
func isMissing(text string) bool {
	switch text {
	case "", "NA", "na", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "NAN", "-nan", "-NaN",
		"null", "NULL", "Null", "None", `\N`:
		return true
	}
	return false
}

// parse reads a cell as a number, or as NaN if it is missing.
func (s numberStyle) parse(text string) (float64, error) {
	v, err := s.read(strings.TrimSpace(text))
	if err != nil {
		return 0, fmt.Errorf("%s %w", quote(text), err)
	}
	return v, nil
}

func (s numberStyle) read(text string) (float64, error) {
	if isMissing(text) {
		return math.NaN(), nil
	}
	switch text {
	case "True", "TRUE", "true":
		return 1, nil
	case "False", "FALSE", "false":
		return 0, nil
	}
	negative, digits, percent := splitAffixes(text)
	v, err := s.readUnsigned(digits, percent)
	if negative {
		v = -v
	}
	return v, err
}

// splitAffixes takes off the sign, also a typeset minus, and a percent sign.
func splitAffixes(text string) (negative bool, digits string, percent bool) {
	if text, percent = strings.CutSuffix(text, "%"); percent {
		text = strings.TrimSpace(text)
	}
	for _, sign := range [...]string{"-", "+", "\u2212"} {
		if digits, ok := strings.CutPrefix(text, sign); ok {
			return sign != "+", digits, percent
		}
	}
	return false, text, percent
}

func (s numberStyle) readUnsigned(text string, percent bool) (float64, error) {
	if strings.EqualFold(text, "inf") || strings.EqualFold(text, "infinity") {
		return math.Inf(1), nil
	}
	mantissa, exponent := splitExponent(text)
	plain, err := s.withoutGrouping(mantissa)
	if err != nil {
		return 0, err
	}
	if percent {
		// Moving the point is exact, where dividing by 100 would round twice.
		whole, fraction, _ := strings.Cut("00"+plain, ".")
		plain = whole[:len(whole)-2] + "." + whole[len(whole)-2:] + fraction
	}
	v, err := strconv.ParseFloat(plain+exponent, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, errTooLarge
	case err != nil || strings.Contains(exponent, "_"):
		return 0, errNotNumber
	}
	return v, nil
}

func splitExponent(text string) (mantissa, exponent string) {
	for i := range len(text) {
		if text[i]|0x20 == 'e' {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// withoutGrouping rewrites a mantissa as digits with at most a point.
func (s numberStyle) withoutGrouping(mantissa string) (string, error) {
	point, comma := fitsMark(mantissa, '.'), fitsMark(mantissa, ',')
	mark := byte('.')
	switch {
	case !point && !comma:
		return "", errNotNumber
	case point && comma && strings.ContainsAny(mantissa, ".,"):
		if s.point == 0 || !s.grouping && strings.IndexByte(mantissa, s.point) < 0 {
			return "", errAmbiguous
		}
		mark = s.point
	case !point:
		mark = ','
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == rune(mark):
			return '.'
		case r < '0' || r > '9':
			return -1
		}
		return r
	}, mantissa), nil
}

// fitsMark reports whether a mantissa is well formed with the given decimal mark.
func fitsMark(mantissa string, mark byte) bool {
	whole, fraction := mantissa, ""
	if i := strings.IndexByte(mantissa, mark); i >= 0 {
		whole, fraction = mantissa[:i], mantissa[i+1:]
	}
	if leadingDigits(fraction) != len(fraction) {
		return false
	}
	n := leadingDigits(whole)
	if n == len(whole) {
		return n+len(fraction) > 0
	}
	if n == 0 || n > 3 || whole[0] == '0' {
		return false
	}
	for _, group := range [...]string{",", ".", " ", "\u00a0", "\u202f", "'", "\u2019"} {
		rest := whole[n:]
		for strings.HasPrefix(rest, group) && leadingDigits(rest[len(group):]) == 3 {
			rest = rest[len(group)+3:]
		}
		if rest == "" {
			return true
		}
	}
	return false
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// isDecimal reports whether text is a plain number. Folding would make 1.0 equal the name 1_0.
func isDecimal(text string) bool {
	_, digits, _ := splitAffixes(text)
	mantissa, exponent := splitExponent(digits)
	return exponent == "" && fitsMark(mantissa, '.')
}

// provenMark returns the decimal mark of a cell that can be read with only one, else 0.
func provenMark(text string) byte {
	_, digits, _ := splitAffixes(strings.TrimSpace(text))
	mantissa, _ := splitExponent(digits)
	switch point, comma := fitsMark(mantissa, '.'), fitsMark(mantissa, ','); {
	case point && !comma:
		return '.'
	case comma && !point:
		return ','
	}
	return 0
}
