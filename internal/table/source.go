package table

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Source is one file of a table, on any file system.
type Source struct {
	Name string // for messages
	Size int64  // in bytes; negative if unknown
	// Open is called once. Parquet is read in place if the size is known and the reader is an io.ReaderAt,
	// and from a temporary copy otherwise.
	Open func() (io.ReadCloser, error)
}

// Stream returns a source of unknown size that reads r and leaves it open.
func Stream(name string, r io.Reader) Source {
	return Source{Name: name, Size: -1, Open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}
}

// Files returns the sources for files, folders and patterns such as part-*.csv; "-" stands for stdin.
// A folder gives the files in and below it, sorted by name, except those that are Hidden.
func Files(stdin io.Reader, paths ...string) ([]Source, error) {
	var sources []Source
	for _, path := range paths {
		if path == "-" {
			sources = append(sources, Stream("standard input", stdin))
			continue
		}
		found, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, inFile(path, errors.New("no data files are there"))
		}
		sources = append(sources, found...)
	}
	return sources, nil
}

// Hidden reports whether a file's base name marks it as bookkeeping, not data: _SUCCESS, .part-0.crc, Thumbs.db.
func Hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || strings.HasPrefix(name, "~$") ||
		strings.HasSuffix(name, ".crc") || name == "Thumbs.db" || name == "desktop.ini"
}

func filesAt(path string) ([]Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		// Windows' shells pass patterns on as they are.
		if matches, _ := filepath.Glob(path); len(matches) > 0 && !slices.Contains(matches, path) {
			return visibleFilesAt(matches)
		}
		return nil, inFile(path, err)
	}
	if !info.IsDir() {
		return []Source{localFile(path, info)}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	var children []string
	for _, entry := range entries {
		children = append(children, filepath.Join(path, entry.Name()))
	}
	return visibleFilesAt(children)
}

func visibleFilesAt(paths []string) ([]Source, error) {
	var sources []Source
	for _, path := range paths {
		if Hidden(filepath.Base(path)) {
			continue
		}
		found, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	return sources, nil
}

func localFile(path string, info fs.FileInfo) Source {
	size := info.Size()
	if !info.Mode().IsRegular() {
		size = -1
	}
	return Source{Name: path, Size: size, Open: func() (io.ReadCloser, error) { return os.Open(path) }}
}

func totalSize(sources []Source) int64 {
	var total int64
	for _, source := range sources {
		if source.Size < 0 {
			return -1
		}
		total += source.Size
	}
	return total
}
