package job

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/xgeval/xgeval/internal/table"
)

// WriteFile gives path what write produces. The file appears whole or not at all: it is written
// beside its final place under a hidden name, and renamed once it is complete.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	existing, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replaceFile(ctx, path, nil, write)
	case err != nil:
		return err
	case !existing.Mode().IsRegular():
		return writeInPlace(path, write)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return replaceFile(ctx, target, existing, write)
}

// writeInPlace serves devices and named pipes, which a rename would destroy.
func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func replaceFile(ctx context.Context, path string, existing fs.FileInfo, write func(io.Writer) error) error {
	partial := filepath.Join(filepath.Dir(path), ".xgeval-"+rand.Text())
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(partial)
	defer file.Close()
	// After Ctrl-C the process may end before write returns.
	defer context.AfterFunc(ctx, func() { os.Remove(partial) })()
	if existing != nil {
		// A private file stays private. WASI and some file systems have no permissions to keep.
		_ = file.Chmod(existing.Mode().Perm())
	}
	if err := write(file); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close(), ctx.Err()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// RefuseOverwrite keeps an output from taking the place of one of the command's own inputs.
func RefuseOverwrite(output, model string, data []table.Source, stdin io.Reader) error {
	existing, err := os.Stat(output)
	if err != nil || !existing.Mode().IsRegular() {
		return nil //nolint:nilerr // nothing is there to lose
	}
	same := func(read fs.FileInfo, err error) bool { return err == nil && os.SameFile(existing, read) }
	redirected, ok := stdin.(*os.File)
	if same(os.Stat(model)) || ok && same(redirected.Stat()) ||
		slices.ContainsFunc(data, func(s table.Source) bool { return same(os.Stat(s.Name)) }) {
		return badSpec("--output %s would overwrite one of the inputs; choose another name", output)
	}
	return nil
}
