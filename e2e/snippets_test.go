//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/xgeval/xgeval"

// importable are the packages that a fragment may use without saying so.
var importable = strings.Fields("context errors fmt io log math os slices strings time " + module + " " +
	module + "/metric " + module + "/model " + module + "/predict " + module + "/diagnose " + module + "/conformance " +
	module + "/backend/cpu " + module + "/backend/wasm")

// compile runs a go command on source that seems to be a package of this module.
func compile(t *testing.T, source string, args ...string) (string, error) {
	const pkg = "./e2e/snippet"
	dir := t.TempDir()
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(root, pkg, "main.go"): write(t, dir, "main.go", source)}})
	require.NoError(t, err)
	args = append(append([]string{"go"}, args...), "-overlay", write(t, dir, "overlay.json", string(overlay)), pkg)
	output, err := command(root, asMake, args...).CombinedOutput()
	return string(output), err
}

func (b block) located() string {
	return fmt.Sprintf("//line %s:%d\n%s", filepath.Join(root, b.page), b.line, b.code)
}

func (b block) isProgram() bool { return strings.Contains(b.code, "package main\n") }

// TestDocsPrograms runs the Go blocks that are whole programs, and wants what their "// Output:" comment shows.
func TestDocsPrograms(t *testing.T) {
	comment := regexp.MustCompile(`(?m)^\s*// ?`)
	for _, b := range blocks(t, "go") {
		if !b.isProgram() {
			continue
		}
		t.Run(b.String(), func(t *testing.T) {
			output, err := compile(t, b.located(), "run")
			require.NoError(t, err, output)
			if shown := regexp.MustCompile(`// Output:(.*\n(?:\s*//.*\n)*)`).FindStringSubmatch(b.code); shown != nil {
				assert.Regexp(t, pattern(strings.TrimLeft(comment.ReplaceAllString(shown[1], ""), " \n")), output)
			}
		})
	}
}

// TestDocsFragments compiles the other Go blocks. Those of a page make one function, each in the scope of the last.
func TestDocsFragments(t *testing.T) {
	imports := regexp.MustCompile(`(?ms)^import ("[^"]*"|\(.*?\))`)
	byPage := map[string][]string{}
	for _, b := range blocks(t, "go") {
		if !b.isProgram() {
			b.code = imports.ReplaceAllStringFunc(b.code, func(text string) string { return "/*" + text + "*/" })
			byPage[b.page] = append(byPage[b.page], "{\n"+b.located())
		}
	}
	for page, fragments := range byPage {
		t.Run(page, func(t *testing.T) {
			body := "func _(ctx context.Context, err error) error {\n" + strings.Join(fragments, "") + strings.Repeat("}\n", len(fragments)) + "return err\n}\n"
			source := "package snippet\n"
			for _, pkg := range importable {
				if strings.Contains(body, path.Base(pkg)+".") {
					source += fmt.Sprintf("import %q\n", pkg)
				}
			}
			output, _ := compile(t, source+body, "build", "-gcflags=-e")
			assert.Empty(t, regexp.MustCompile(`(?m)^(#.*|.* and not used.*)\n`).ReplaceAllString(output, ""))
		})
	}
}
