package randomforest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// A shape that misses what its name promises would leave a path of the back ends untested.
func TestShapesReachTheirLimits(t *testing.T) {
	want := map[string]int{"many thresholds": 255, "over 65535 thresholds": 65535}
	for _, shape := range Shapes() {
		if limit, ok := want[shape.Name]; ok {
			distinct := map[float32]bool{}
			for _, tree := range New(shape, 1).trees {
				for _, n := range tree.nodes {
					if n.left != 0 && n.feature == 0 {
						distinct[n.threshold] = true
					}
				}
			}
			assert.Greater(t, len(distinct), limit, shape.Name)
			delete(want, shape.Name)
		}
	}
	assert.Empty(t, want)
}

func TestRowsGoDeepIntoLopsidedTrees(t *testing.T) {
	f := New(Shape{Features: 40, Rounds: 9, Depth: 90, Thresholds: 250, Lopsided: true}, 1)
	assert.Contains(t, f.Leaves(f.Rows(200, 0, 1), 0, f.Trees()), int32(2*90))
}
