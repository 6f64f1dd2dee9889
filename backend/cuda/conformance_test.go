//go:build cuda

package cuda

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/conformance"
)

func TestConformance(t *testing.T) {
	if testing.Short() {
		t.Skip("too long for the emulator")
	}
	report := conformance.Run(t.Context(), open(t, Options{}))
	require.NoError(t, report.Err())
	for _, outcome := range report.Suites {
		t.Logf("%s: %d passed", outcome.Suite, outcome.Passed)
		require.Positive(t, outcome.Passed, outcome.Suite)
	}
}
