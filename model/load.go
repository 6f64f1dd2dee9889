package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/xgeval/xgeval/internal/refusal"
)

// Load reads a model file. The content decides between JSON and UBJSON, whatever the file's name.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	defer file.Close()
	m, err := readFile(file)
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", path, err)
	}
	return m, nil
}

func readFile(file *os.File) (*Model, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, refusal.New(ErrFormat, "this is a folder: name the model file in it, which usually ends in .json or .ubj")
	case info.Size() > MaxFileSize:
		return nil, errTooLarge()
	}
	return read(file)
}

// Read reads a model from a stream, to its end. It never holds more than a small part of the stream.
func Read(r io.Reader) (*Model, error) { return named(read(r)) }

// Parse reads a model from the bytes of a file, and keeps no reference to them.
func Parse(file []byte) (*Model, error) {
	if len(file) > MaxFileSize {
		return named(nil, errTooLarge())
	}
	return Read(bytes.NewReader(file))
}

func named(m *Model, err error) (*Model, error) {
	if err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	return m, nil
}

func read(r io.Reader) (*Model, error) {
	s := newSource(r)
	head := s.look(headSize)
	if len(head) > 0 && head[0] >= 0xef {
		// Editors and shells add byte-order marks. Other files are spared the extra copy.
		s = newSource(transform.NewReader(io.MultiReader(bytes.NewReader(head), r), unicode.BOMOverride(transform.Nop)))
		head = s.look(headSize)
	}
	if s.err != nil {
		return nil, s.err
	}
	if err := checkFormat(string(head[:min(len(head), headSize)])); err != nil {
		return nil, err
	}
	d := decoder{source: s, in: &jsonSyntax{source: s}}
	if len(head) > 1 && strings.IndexByte("LlIUi#$", head[1]) >= 0 {
		d.in = &ubjSyntax{source: s}
	}
	m, err := d.decode()
	if errors.Is(err, ErrDamaged) {
		err = fmt.Errorf("%w; copy the file again, or save the model anew with %s", err, save)
	}
	return m, err
}
