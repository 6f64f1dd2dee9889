package conformance

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/backend/cpu"
	"github.com/xgeval/xgeval/metric"
)

// The mistake goes into the one source of the formula, so all back ends would agree on it.
func TestAPlantedWrongFormulaFails(t *testing.T) {
	if testing.Short() {
		t.Skip("rebuilds the library")
	}
	original, err := filepath.Abs("../metric/formula/regression.go")
	require.NoError(t, err)
	source, err := os.ReadFile(original)
	require.NoError(t, err)
	const right, wrong = "abs((y - p) / y)", "abs((y - p) / (y + 1e-4))"
	require.Contains(t, string(source), right)

	planted, overlay := filepath.Join(t.TempDir(), "regression.go"), filepath.Join(t.TempDir(), "overlay.json")
	replacement, err := json.Marshal(map[string]any{"Replace": map[string]string{original: planted}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(planted, []byte(strings.Replace(string(source), right, wrong, 1)), 0o600))
	require.NoError(t, os.WriteFile(overlay, replacement, 0o600))

	output, err := exec.Command("go", "test", "-overlay", overlay, "-run", "TestEveryInstructionSetConforms/portable/XGBoost's_metrics").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "mape/random: got ")
	assert.NotContains(t, string(output), "rmse/")
}

// sloppy is a back end whose sums are off in their last bits.
type sloppy struct{ *cpu.Backend }

func (s sloppy) Reduce32(r *metric.Reduction, data metric.Data[float32]) error {
	err := s.Backend.Reduce32(r, data)
	r.Sums[0].Lanes[0] = math.Nextafter(r.Sums[0].Lanes[0], math.Inf(1))
	return err
}

func TestABackEndThatIsOffByOneBitFails(t *testing.T) {
	outcome := suite{checks: compareBits}.run(t.Context(), sloppy{cpu.Default()})
	require.NotEmpty(t, outcome.Failures)
	assert.ErrorContains(t, outcome.Failures[0], "rmse in float32")
}
