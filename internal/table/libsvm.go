package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// libsvmFile has lines such as "1:0.5 qid:7 0:1.5 12:3 # remark": a label, perhaps with a weight, perhaps a query id,
// and the features that are not missing.
type libsvmFile struct {
	*chunker
	columns      *header
	weight, qid  int // columns; 0 if the file has none
	firstFeature int
	plan         plan
	blockRows    int
}

// isLIBSVM reports whether the first lines all have its form, and one has a feature.
func isLIBSVM(head []byte) bool {
	features, lines := false, 0
	for line := range bytes.Lines(head) {
		label, rest := nextToken(line)
		if len(label) == 0 {
			continue
		}
		label, _, _ = bytes.Cut(label, colon)
		if _, err := strconv.ParseFloat(view(label), 64); err != nil {
			return features
		}
		if first, _ := nextToken(rest); len(first) > 0 {
			key, _, paired := bytes.Cut(first, colon)
			if !paired || view(key) != "qid" && leadingDigits(view(key)) != len(key) {
				return features
			}
			features = true
		}
		if lines++; lines == sampleRows {
			break
		}
	}
	return features
}

var colon = []byte{':'}

// nextToken splits off the first word of a line. It is empty at the line's end or at a remark.
func nextToken(line []byte) (token, rest []byte) {
	start := 0
	for start < len(line) && line[start] <= ' ' {
		start++
	}
	end := start
	for end < len(line) && line[end] > ' ' && line[end] != '#' {
		end++
	}
	return line[start:end], line[end:]
}

func openLIBSVM(name string, chunks *chunker, options Options) *libsvmFile {
	f := &libsvmFile{chunker: chunks}
	names := []string{"label"}
	for line := range bytes.Lines(chunks.head()) {
		if label, rest := nextToken(line); len(label) > 0 {
			if bytes.Contains(label, colon) {
				f.weight, names = len(names), append(names, "weight")
			}
			if first, _ := nextToken(rest); bytes.HasPrefix(first, []byte("qid:")) {
				f.qid, names = len(names), append(names, "qid")
			}
			break
		}
	}
	f.firstFeature = len(names)
	f.columns = newHeader(name, LIBSVM, slices.Concat(names, options.Features), nil, options.Expected)
	return f
}

func (f *libsvmFile) header() *header { return f.columns }

func (f *libsvmFile) start(p plan) error {
	f.plan, f.blockRows = p, p.rowsPerBlock()
	for column := f.firstFeature; column < len(p.targets); column++ {
		if slices.ContainsFunc(p.targets[column], func(t target) bool { return t.required || t.kind == Text }) {
			return faultAt(0, f.columns.names[column], errors.New("a feature of a LIBSVM file can serve only as a feature"))
		}
	}
	return nil
}

func (f *libsvmFile) fetch(b *Block) (err error) {
	b.data, err = f.next(b.data, func(text []byte, _ bool) int {
		n := 0
		for range f.blockRows {
			i := bytes.IndexByte(text[n:], '\n')
			if i < 0 {
				break
			}
			n += i + 1
		}
		return n
	})
	return err
}

func (f *libsvmFile) decode(b *Block) error {
	b.reserve(f.plan.fields, bytes.Count(b.data, newline))
	for _, v := range b.fields {
		fill(v.float32s, float32(math.NaN()))
		fill(v.float64s, math.NaN())
	}
	s := newScanner(b.data, '.')
	seenOn := make([]int32, len(f.plan.targets)) // the last line that held each column
	for p := 0; p < len(b.data); {
		end := p + bytes.IndexByte(b.data[p:], '\n')
		b.lines++
		label, rest := nextToken(b.data[p:end])
		if len(label) == 0 {
			b.skipTo(b.lines + 1)
		} else {
			rest, err := f.readLabel(b, label, rest)
			if err == nil {
				err = f.readFeatures(b, &s, end-len(rest), end, seenOn)
			}
			if err != nil {
				return err
			}
			b.rows++
		}
		p = end + 1
	}
	return nil
}

func fill[T any](s []T, v T) {
	for i := range s {
		s[i] = v
	}
}

// readLabel reads what stands before the features, and returns the rest of the line.
func (f *libsvmFile) readLabel(b *Block, label, rest []byte) ([]byte, error) {
	label, weight, weighted := bytes.Cut(label, colon)
	first, afterFirst := nextToken(rest)
	qid, grouped := bytes.CutPrefix(first, []byte("qid:"))
	if weighted != (f.weight > 0) || grouped != (f.qid > 0) {
		return nil, faultAt(b.lines, "", errors.New("a weight or qid must be on every row or on none"))
	}
	err := f.set(b, 0, label)
	if weighted && err == nil {
		err = f.set(b, f.weight, weight)
	}
	if grouped && err == nil {
		rest, err = afterFirst, f.set(b, f.qid, qid)
	}
	return rest, err
}

func (f *libsvmFile) readFeatures(b *Block, s *scanner, p, end int, seenOn []int32) error {
	features := len(f.plan.targets) - f.firstFeature
	for features > 0 {
		for p < end && b.data[p] <= ' ' {
			p++
		}
		if p == end || b.data[p] == '#' {
			break
		}
		start, index := p, 0
		for ; b.data[p]-'0' <= 9; p++ {
			index = min(10*index+int(b.data[p]-'0'), features)
		}
		column := f.firstFeature + index
		if p == start || b.data[p] != ':' || b.data[p+1] <= ' ' || index == features || seenOn[column] == int32(b.lines) {
			token, _ := nextToken(b.data[start:end])
			return faultAt(b.lines, "", badPair(view(token), features))
		}
		seenOn[column] = int32(b.lines)
		targets := f.plan.targets[column]
		if v, after := s.decimal(p + 1); after >= 0 && b.data[after] <= ' ' && len(targets) == 1 && targets[0].plain() {
			targets[0].setNumber(b, b.rows, v)
			p = after
			continue
		}
		value, rest := nextToken(b.data[p+1 : end])
		if err := f.set(b, column, value); err != nil {
			return err
		}
		p = end - len(rest)
	}
	return nil
}

func badPair(token string, features int) error {
	digits := leadingDigits(token)
	if digits == 0 || digits+1 >= len(token) || token[digits] != ':' {
		return fmt.Errorf("%s is not a pair such as 3:0.5", quote(token))
	}
	if index, err := strconv.Atoi(token[:digits]); err != nil || index >= features {
		return fmt.Errorf("%s is past the model's features, which count from 0 to %d; does the file count from 1?",
			quote(token), features-1)
	}
	return fmt.Errorf("%s repeats an index", quote(token))
}

func (f *libsvmFile) set(b *Block, column int, text []byte) error {
	for _, t := range f.plan.targets[column] {
		if err := t.setCell(b, b.rows, cell{text: text}, pointStyle); err != nil {
			return faultAt(b.lines, f.columns.names[column], err)
		}
	}
	return nil
}
