package main

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// appendFloat appends the shortest digits that read back as v.
func appendFloat(dst []byte, v float32) []byte {
	size := math.Abs(float64(v))
	switch {
	case math.IsInf(size, 0) && v > 0:
		return append(dst, "inf"...)
	case size >= 1e6 && size < 1e16: // where 'g' would give a house price an exponent
		return strconv.AppendFloat(dst, float64(v), 'f', -1, 32)
	}
	return strconv.AppendFloat(dst, float64(v), 'g', -1, 32)
}

// appendText appends a CSV cell that a spreadsheet shows and does not run.
func appendText(dst []byte, text string) []byte {
	// Semicolons and tabs count because many spreadsheets split at them.
	quoted := strings.ContainsAny(text, ",\"\r\n;\t")
	if quoted {
		dst = append(dst, '"')
		text = strings.ReplaceAll(text, `"`, `""`)
	}
	if isFormula(text) {
		dst = append(dst, '\'')
	}
	dst = append(dst, text...)
	if quoted {
		dst = append(dst, '"')
	}
	return dst
}

// isFormula reports whether a spreadsheet could run text. A plain signed number is safe as it is.
func isFormula(text string) bool {
	if strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\r") {
		return true
	}
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	switch {
	case text == "":
		return false
	case text[0] == '+' || text[0] == '-':
		_, err := strconv.ParseFloat(text, 64)
		return err != nil || strings.Trim(text, "+-.0123456789eE") != ""
	}
	return text[0] == '=' || text[0] == '@'
}
