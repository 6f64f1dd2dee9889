package model

import (
	"encoding/json"
	"io/fs"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These come from releases and settings that the reference models lack; see testdata/make_unusual.py.
func TestUnusualModelsGiveTheMarginsOfTheClassThatSavedThem(t *testing.T) {
	files, err := unusual()
	require.NoError(t, err)
	paths, err := fs.Glob(files, "models/*/model.*")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, file := range paths {
		t.Run(file, func(t *testing.T) {
			var want struct {
				Rows              [][]string
				Margins           []float32
				Names, Categories []string
			}
			require.NoError(t, json.Unmarshal(unusual.read(t, path.Dir(file)+"/expected"), &want))
			m := parse(t, unusual.read(t, file))

			var margins []float32
			for _, cells := range want.Rows {
				for output := range m.NumOutputs() {
					margins = append(margins, m.Intercept(output))
				}
				addMargins(m, parseRow(cells), margins[len(margins)-m.NumOutputs():])
			}
			if m.Version().before(1, 4, 0) {
				assert.InDeltaSlice(t, want.Margins, margins, 1e-5)
			} else {
				assert.Equal(t, want.Margins, margins)
			}
			if want.Names != nil {
				assert.Equal(t, want.Names, m.FeatureNames())
			}
			if want.Categories != nil {
				assert.Equal(t, want.Categories, m.Categories(0).Names())
			}
			assertRoundTrip(t, m)
		})
	}
}

func TestMemorySnapshotHoldsTheModel(t *testing.T) {
	assert.Equal(t, parse(t, unusual.read(t, "other/model.json")), parse(t, unusual.read(t, "other/snapshot")))
}
