package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	xgbeam "github.com/xgeval/xgeval/beam"
	"github.com/xgeval/xgeval/internal/job"
	"github.com/xgeval/xgeval/internal/table"
)

func init() {
	register.DoFn3x1[context.Context, []byte, func(*string, *xgbeam.Result) bool, error](&writeFn{})
	register.Iter2[string, xgbeam.Result]()
}

// checkOutput finds before the job what would lose its result, or an input.
func checkOutput(ctx context.Context, path, model string, inputs []table.Source) error {
	if isRemote(path) {
		if path == model || slices.ContainsFunc(inputs, func(s table.Source) bool { return s.Name == path }) {
			return fmt.Errorf("--output %s would overwrite one of the inputs; choose another name", path)
		}
		fs, err := filesystem.New(ctx, path)
		if err != nil {
			return err
		}
		return fs.Close()
	}
	if existing, err := os.Stat(path); err == nil && existing.IsDir() {
		return fmt.Errorf("--output %s is a folder; name a file", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return job.RefuseOverwrite(path, model, inputs, nil)
}

// write takes the results as a side input, so that it also runs if there are none.
func write(s beam.Scope, path, by string, results []beam.PCollection) {
	s = s.Scope("Write")
	beam.ParDo0(s, &writeFn{Path: absolute(path), By: by}, beam.Impulse(s), beam.SideInput{Input: beam.Flatten(s, results...)})
}

type writeFn struct{ Path, By string }

// keyedReport is the output with --by. Without it, the output is one Result.
type keyedReport struct {
	Rows int64                    `json:"rows"`
	By   string                   `json:"by"`
	Keys map[string]xgbeam.Result `json:"keys"`
}

func (f *writeFn) ProcessElement(ctx context.Context, _ []byte, next func(*string, *xgbeam.Result) bool) error {
	keyed := keyedReport{By: f.By, Keys: map[string]xgbeam.Result{}}
	for key, part := new(string), new(xgbeam.Result); next(key, part); {
		keyed.Keys[*key] = keyed.Keys[*key].Join(*part)
	}
	for _, result := range keyed.Keys {
		keyed.Rows += result.Rows
	}
	var report any = keyed
	if all := keyed.Keys[""]; f.By == "" || keyed.Rows == 0 {
		if report = all; all.Err() != nil {
			return all.Err()
		}
	}
	text, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	return writeWhole(ctx, f.Path, append(text, '\n'))
}

func writeWhole(ctx context.Context, path string, text []byte) error {
	if !isRemote(path) {
		return job.WriteFile(ctx, path, func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		})
	}
	fs, err := filesystem.New(ctx, path)
	if err != nil {
		return err
	}
	defer fs.Close()
	return filesystem.Write(ctx, fs, path, text) // a store shows an object only once it is complete
}
