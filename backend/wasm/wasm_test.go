package wasm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/wasm"
	"github.com/xgeval/xgeval/conformance"
)

func open(t testing.TB, options wasm.Options) *wasm.Backend {
	t.Helper()
	b, err := wasm.Open(options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, b.Close()) })
	return b
}

func TestConformance(t *testing.T) {
	report := conformance.Run(t.Context(), open(t, wasm.Options{}))
	require.NoError(t, report.Err())
	for _, suite := range report.Suites {
		assert.Positive(t, suite.Passed, suite.Suite)
	}
}
