package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"

	"github.com/xgeval/xgeval/internal/table"
)

func init() { beam.RegisterType(reflect.TypeFor[file]()) }

// file is one file of the table, and a unit of work.
type file struct {
	Path  string
	Size  int64 // negative if unknown
	Index int64
}

func isRemote(path string) bool { return strings.Contains(path, "://") }

// absolute makes a path mean the same in a worker's own directory.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && !isRemote(path) {
		return full
	}
	return path
}

// findFiles expands patterns and folders, in the order in which xgeval reads them.
func findFiles(ctx context.Context, paths []string) (files []file, err error) {
	for _, path := range paths {
		find := localFiles
		if isRemote(path) {
			find = remoteFiles
		}
		found, err := find(ctx, path)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	for i := range files {
		files[i].Index = int64(i)
	}
	return files, nil
}

func localFiles(_ context.Context, path string) (files []file, err error) {
	sources, err := table.Files(nil, path)
	for _, source := range sources {
		if source.Size < 0 {
			return nil, fmt.Errorf("%s: workers cannot share a pipe; save it to a file, or use xgeval", source.Name)
		}
		files = append(files, file{Path: absolute(source.Name), Size: source.Size})
	}
	return files, err
}

// remoteFiles finds a folder's files by patterns, as stores have no folders. In some stores * crosses a slash, and
// in others it does not.
func remoteFiles(ctx context.Context, path string) (files []file, err error) {
	fs, err := filesystem.New(ctx, path)
	if err != nil {
		return nil, err
	}
	defer fs.Close()
	const deepest = 8
	path = strings.TrimSuffix(path, "/")
	var names []string
	for depth := range deepest + 1 {
		found, err := fs.List(ctx, path+strings.Repeat("/*", depth))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if names = append(names, found...); slices.Contains(found, path) {
			break
		}
	}
	// Only the names that a pattern or folder brought in can mark bookkeeping.
	folder := path + "/*"
	spelled := strings.Count(folder[:strings.IndexAny(folder, "*?[")], "/")
	slices.SortFunc(names, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	for _, name := range slices.Compact(names) {
		if !strings.HasSuffix(name, "/") && !slices.ContainsFunc(strings.Split(name, "/")[spelled:], table.Hidden) {
			files = append(files, file{Path: name, Size: -1})
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no data files are there", path)
	}
	return files, nil
}

func sources(ctx context.Context, files []file) (all []table.Source) {
	for _, f := range files {
		all = append(all, f.source(ctx))
	}
	return all
}

func (f file) source(ctx context.Context) table.Source {
	return table.Source{Name: f.Path, Size: f.Size, Open: func() (io.ReadCloser, error) {
		fs, err := filesystem.New(ctx, f.Path)
		if err != nil {
			return nil, err
		}
		content, err := fs.OpenRead(ctx, f.Path)
		if err != nil || !isRemote(f.Path) { // a local file must stay an io.ReaderAt, and needs no client
			fs.Close()
			return content, err
		}
		return remoteContent{content, fs}, nil
	}}
}

// remoteContent keeps a store's client open while it is read.
type remoteContent struct {
	io.ReadCloser
	client io.Closer
}

func (c remoteContent) Close() error { return errors.Join(c.ReadCloser.Close(), c.client.Close()) }
