package lower

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/gen/ir"
)

// lowered returns the kernels of a loss whose body starts on line 5.
func lowered(t *testing.T, body string) ([]*ir.Kernel, error) {
	t.Helper()
	directory := t.TempDir()
	text := "package formula\n\n//xgeval:loss\nfunc Loss[F float32 | float64](p, y F) F {\n" + body + "\n}\n"
	require.NoError(t, os.WriteFile(filepath.Join(directory, "loss.go"), []byte(text), 0o600))
	return Package(directory)
}

func TestABranchBecomesASelection(t *testing.T) {
	kernels, err := lowered(t, "unused := p / y\n_ = unused\nif p < y {\nreturn y - p\n}\nreturn p")
	require.NoError(t, err)
	require.Len(t, kernels, 2)
	var ops []ir.Op
	for _, instr := range kernels[0].Body {
		ops = append(ops, instr.Op)
	}
	assert.Equal(t, []ir.Op{ir.Load, ir.Load, ir.Less, ir.Sub, ir.Select, ir.Widen}, ops)
}

func TestWhatCouldDifferBetweenTargetsIsRefusedByLine(t *testing.T) {
	for body, cause := range map[string]string{
		"return p*y + 1":                       "may fuse",
		"q := p * y; return 1 - q":             "may fuse",
		"return max(p, y)":                     "only functions of its own package",
		"for p < y { p = p + 1 }; return p":    "not supported",
		"p += y; return p":                     "plain assignment",
		"if p < y { p := y; _ = p }; return p": "hides a variable",
	} {
		_, err := lowered(t, body)
		require.ErrorContains(t, err, "loss.go:5:", body)
		assert.ErrorContains(t, err, cause, body)
	}
}
