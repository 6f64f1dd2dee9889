package model

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xgeval/xgeval/internal/refusal"
)

// XGBoost's numbers for the types of category names. Signed and unsigned integers alternate
// from 8 bits to 64.
const (
	float32Type = 7
	float64Type = 8
	int8Type    = 9
	int64Type   = 15
	uint64Type  = 16
)

// storedNames is one feature's category names as a file holds them.
type storedNames struct {
	feature int
	kind    int     // one of the types above, or 0 for text
	offsets []int32 // where each text starts in the values, which are its bytes
	values  []byte  // spelled out, each with a space after it: their type may be stated later
}

func (d *decoder) categoryLists() {
	d.object(func(key []byte) {
		if string(key) == "enc" {
			d.doc.encoded = d.perFeature(d.categoryList)
		} else {
			d.skip()
		}
	})
}

func (d *decoder) categoryList(feature int) {
	stored := storedNames{feature: feature}
	d.object(func(key []byte) {
		switch string(key) {
		case "type":
			stored.kind = d.integer()
		case "offsets":
			stored.offsets = d.in.int32s(nil)
		case "values":
			d.in.each(arrayShape, func() { stored.values = append(d.in.scalar(stored.values), ' ') })
		default:
			d.skip()
		}
	})
	if len(stored.values) > 0 || len(stored.offsets) > 1 {
		d.doc.storedNames = append(d.doc.storedNames, stored)
	}
}

func (s *storedNames) categories(writer Version) (*Categories, error) {
	switch {
	case s.kind == 0 || len(s.offsets) > 0:
		return s.texts(writer)
	case s.kind == float32Type:
		return s.numbers(float32Names, float32Names.spell)
	case s.kind == float64Type:
		return s.numbers(float64Names, float64Names.spell)
	case s.kind >= int8Type && s.kind <= uint64Type:
		return s.numbers(integerNames, s.spellInteger)
	}
	return nil, refusal.New(ErrUnsupported, "its categories are of the unknown type %d", s.kind)
}

func (s *storedNames) numbers(kind nameKind, spell func(string) string) (*Categories, error) {
	var names []string
	for value := range strings.FieldsSeq(string(s.values)) {
		name := spell(value)
		if name == "" {
			return nil, damaged("the category %.40q is not a number", value)
		}
		names = append(names, name)
	}
	return newCategories(names, kind), nil
}

// spellInteger undoes the wrap-around of unsigned numbers, which are stored in signed arrays.
func (s *storedNames) spellInteger(value string) string {
	if n, err := strconv.ParseUint(value, 10, 64); err == nil {
		return strconv.FormatUint(n, 10)
	}
	n, err := strconv.ParseInt(value, 10, 64)
	if err != nil {
		return ""
	}
	if unsigned := (s.kind-int8Type)%2 == 1; unsigned {
		unused := 64 - 8<<((s.kind-int8Type)/2)
		return strconv.FormatUint(uint64(n)<<unused>>unused, 10)
	}
	return strconv.FormatInt(n, 10)
}

func (s *storedNames) texts(writer Version) (*Categories, error) {
	var joined []byte
	for value := range strings.FieldsSeq(string(s.values)) {
		b, err := strconv.ParseInt(value, 10, 9)
		if err != nil {
			return nil, damaged("its category names hold %.40q, which is not a byte", value)
		}
		joined = append(joined, byte(b))
	}
	ends := s.offsets
	if len(ends) < 2 || ends[0] < 0 || int(ends[len(ends)-1]) > len(joined) || !slices.IsSorted(ends) {
		return nil, damaged("the offsets of its category names are out of range")
	}
	text, names := string(joined), make([]string, len(ends)-1)
	for code := range names {
		names[code] = text[ends[code]:ends[code+1]]
	}
	c := newCategories(names, textNames)
	c.forgetFrom(firstGarbled(names, writer))
	return c, nil
}

// firstGarbled returns the code of the first name that cannot be trusted, or len(names). Before 3.4
// offsets count characters where they should count bytes, so "Zürich", "Bern" is stored as
// "Züric", "hBer". A later release that saves such a model again keeps the damage.
func firstGarbled(names []string, writer Version) int {
	suspect := writer.before(3, 4, 0) || slices.ContainsFunc(names, func(name string) bool { return !utf8.ValidString(name) })
	for code, name := range names {
		if suspect && strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
			return code
		}
	}
	return len(names)
}

// forgetFrom makes the names from the given code on unfindable.
func (c *Categories) forgetFrom(first int) {
	for _, name := range c.names[first:] {
		if c.damaged = true; c.codes[name] >= first {
			delete(c.codes, name)
		}
	}
}
