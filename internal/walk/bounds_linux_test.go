package walk

import (
	"testing"

	"github.com/xgeval/xgeval/internal/fence"
	"github.com/xgeval/xgeval/internal/randomforest"
)

func TestKernelsStayWithinTheCallersMemory(t *testing.T) {
	for _, width := range []int{1, 2, 3, 4, 5, 15, 16, 17, 35} {
		random, m := grow(t, randomforest.Shape{Features: width, Outputs: width, Rounds: 2, Depth: 4, Thresholds: 20})
		eachMethod(t, m, func(t *testing.T, f *Forest) {
			for _, rows := range []int{1, 15, 16, 17, 32, BlockRows} {
				values, margins := fence.Copy(t, random.Rows(rows, 0.1, 1)), fence.Copy(t, start(rows*width))
				f.Add(margins, values, 0, random.Trees())
				requireBits(t, random.Margins(values, 0, random.Trees()), margins, "%d rows of %d", rows, width)
			}
		})
	}
}
