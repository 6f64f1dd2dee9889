package wasm

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/randomforest"
	"github.com/xgeval/xgeval/model"
	"github.com/xgeval/xgeval/predict"
)

func TestAGuestThatTrapsIsReplacedWithItsModels(t *testing.T) {
	b, err := Open(Options{})
	require.NoError(t, err)
	f := randomforest.New(randomforest.Shape{Features: 3, Rounds: 4, Depth: 3, Thresholds: 9}, 1)
	m, err := model.Parse(f.JSON())
	require.NoError(t, err)
	p, err := predict.New(m, b, predict.Options{})
	require.NoError(t, err)

	const unknownHandle = 1000
	require.ErrorContains(t, b.use(func(g *guest) error {
		_, err := g.call("free", arrays{}, unknownHandle)
		return err
	}), "crashed")

	values := f.Rows(5, 0, 1)
	got, err := p.Margins(predict.Dense(values, f.Features))
	require.NoError(t, err)
	assert.Equal(t, f.Margins(values, 0, f.Trees()), got)
	assert.NoError(t, b.Close())
}
