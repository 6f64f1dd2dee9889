package main

import (
	"bytes"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/gen/source"
)

func TestCommittedKernelsAreCurrent(t *testing.T) {
	files, err := generate()
	require.NoError(t, err)
	require.NotEmpty(t, files)
	repository := os.DirFS(root)
	for path, want := range files {
		got, err := fs.ReadFile(repository, path)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(want, got), "%s is stale: run make generate", path)
	}

	require.NoError(t, fs.WalkDir(repository, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || files[path] != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", "node_modules", "bin", "dist"}, entry.Name()) {
			return fs.SkipDir
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		content, err := fs.ReadFile(repository, path)
		assert.False(t, bytes.HasPrefix(content, []byte(source.Stamp)), "nothing generates %s any more", path)
		return err
	}))
}
