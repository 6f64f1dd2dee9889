//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A block is fenced code in a Markdown page.
type block struct {
	page string // from the root
	line int    // of the code's first line
	code string
}

func (b block) String() string { return fmt.Sprintf("%s:%d", b.page, b.line) }

func pages(t *testing.T) []string {
	top, err := filepath.Glob(filepath.Join(root, "*.md"))
	require.NoError(t, err)
	docs, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NoError(t, err)
	return append(top, docs...)
}

// blocks returns the code of the README and the docs whose fence names this language and nothing else.
func blocks(t *testing.T, language string) (found []block) {
	fenced := regexp.MustCompile("(?ms)^```" + language + "\n(.*?)^```$")
	for _, path := range pages(t) {
		raw, err := os.ReadFile(path)
		require.NoError(t, err)
		text := string(raw)
		for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, block{path[len(root)+1:], 1 + strings.Count(text[:at[2]], "\n"), text[at[2]:at[3]]})
		}
	}
	require.NotEmpty(t, found)
	return found
}

// pattern matches the shown text, in which "..." is any text and, alone on a line, any lines.
func pattern(shown string) *regexp.Regexp {
	var p strings.Builder
	for line := range strings.Lines(shown) {
		if line = strings.TrimRight(line, " \n"); line == "..." {
			p.WriteString(`(.*\n)*`)
		} else {
			p.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*") + ` *\n`)
		}
	}
	return regexp.MustCompile(`\A` + p.String() + `\z`)
}

// TestDocsCommands runs what follows each "$ " in a console block, and wants the lines below it.
func TestDocsCommands(t *testing.T) {
	prompt := regexp.MustCompile(`(?m)^\$ `)
	typedThenShown := regexp.MustCompile(`(?s)\A((?:[^\n]*\\\n)*[^\n]*)\n(.*)\z`)
	path := []string{"PATH=" + filepath.Dir(program) + string(filepath.ListSeparator) + os.Getenv("PATH")}
	for _, b := range blocks(t, "console") {
		t.Run(b.String(), func(t *testing.T) {
			for _, exchange := range prompt.Split(b.code, -1)[1:] {
				parts := typedThenShown.FindStringSubmatch(exchange)
				typed := regexp.MustCompile(`(\./)?bin/xgeval `).ReplaceAllString(parts[1], "xgeval ")
				output, _ := command(root, path, "bash", "-c", typed).CombinedOutput() // a page may show an error
				assert.True(t, pattern(parts[2]).Match(output), "$ %s\nthe page shows:\n%s\nbut it prints:\n%s", parts[1], parts[2], output)
			}
		})
	}
}

// TestDocsLinks wants every relative link to lead to a file.
func TestDocsLinks(t *testing.T) {
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^):#]+)[)#]`)
	for _, page := range pages(t) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), match[1]))
			assert.NoError(t, err, page)
		}
	}
}
