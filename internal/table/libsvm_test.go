package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var threeFeatures = Options{Features: []string{"x", "y", "z"}}

func TestLIBSVM(t *testing.T) {
	features := optional("x", "y", "z")
	for content, want := range map[string]string{
		"1 0:0.5 2:-3\n0 1:0\n":                    "[1 0] [0.5 NaN -3 NaN 0 NaN]",
		"# made\r\n+1\t2:.5  0:1e2 # doc\r\n\n-1 ": "[1 -1] [100 NaN 0.5 NaN NaN NaN]",
		"1\n0 1:2#doc\n":                           "[1 0] [NaN NaN NaN NaN 2 NaN]",
		"1 0:1\n0 3:1\n":                           `line 2: "3:1" is past the model's features, which count from 0 to 2`,
		"1 0:1\n0 99999999999999999999:1\n":        "is past the model's features",
		"1 0:1 0:2\n":                              `line 1: "0:2" repeats an index`,
		"1 0:1\n\n0 1:":                            `line 3: "1:" is not a pair`,
		"1 0:1\n0 1:1 2":                           `line 2: "2" is not a pair`,
		"1 0:1\n0 1:high\n":                        `line 2, column "y": "high" is not a number`,
		"1 0:1\n0:2 0:1\n":                         "line 2: a weight or qid must be on every row or on none",
	} {
		assert.Contains(t, outcome(content, threeFeatures, required("label"), features), want, content)
	}
	assert.Equal(t, `[1 -2 0 3] ["7" "q8"] [5 NaN NaN NaN NaN NaN]`,
		outcome("1:-2 qid:7 0:5\n0:3 qid:q8\n", threeFeatures, required("label", "weight"), texts("qid"), features))
}

func TestWideLIBSVMComesInSmallBlocks(t *testing.T) {
	var names []string
	for i := range blockCells / 2 {
		names = append(names, fmt.Sprint("f", i))
	}
	table, err := Open(t.Context(), inMemory(strings.Repeat("1 9:2\n", 1000)), Options{Features: names})
	require.NoError(t, err)
	defer table.Close()
	columns, err := table.Find(names...)
	require.NoError(t, err)
	require.NoError(t, table.Read(t.Context(), Field{Columns: columns, Kind: Float32}))
	for _, line := range []int64{1, 3} {
		b, err := table.Next()
		require.NoError(t, err)
		assert.Equal(t, 2, b.Rows())
		assert.Equal(t, Position{"a", line, LIBSVM}, b.Position(0))
	}
}
