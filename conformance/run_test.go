package conformance

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
)

func TestEveryInstructionSetConforms(t *testing.T) {
	for _, isa := range []string{"portable", "avx2", "avx512", "neon"} {
		t.Run(isa, func(t *testing.T) {
			if !slices.Contains(cpu.ISAs(), isa) {
				t.Skip("not on this machine")
			}
			backend, err := cpu.New(cpu.Options{ISA: isa})
			require.NoError(t, err)
			t.Parallel()
			for _, s := range suites {
				t.Run(s.name, func(t *testing.T) {
					outcome := s.run(t.Context(), backend)
					for _, failure := range outcome.Failures {
						t.Error(failure)
					}
					assert.Positive(t, outcome.Passed)
				})
			}
		})
	}
}

func TestEveryRecordedCaseIsReplayed(t *testing.T) {
	documented, recorded := suites[0].run(t.Context(), cpu.Default()), suites[1].run(t.Context(), cpu.Default())
	assert.Equal(t, 51+11+8, documented.Passed, "vectors, names and determinism checks")
	assert.Equal(t, 250+31+60, recorded.Passed, "cases, rejected inputs and names")
}

func TestARunThatIsCutShortFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, Run(ctx, cpu.Default()).Err(), context.Canceled)
}
