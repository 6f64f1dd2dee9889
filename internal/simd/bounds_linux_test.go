package simd

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/fence"
	"github.com/xgeval/xgeval/metric/formula"
)

func testRowsAtTheEndOfMemory[F formula.Float](t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, classes := range []int{2, 3, 4, 5, 6, 7, 8, 33} {
		for _, rows := range []int{1, 2, granule, granule + 1, granule + 2, 2 * granule} {
			scores, labels := make([]F, rows*classes), make([]F, rows)
			for i := range scores {
				scores[i], labels[i/classes] = F((0.99+random.Float64()/50)/float64(classes)), F(random.IntN(classes))
			}
			for spare := range overreach + 1 {
				fenced := fence.Copy(t, append(scores, make([]F, spare)...))[:len(scores)]
				for _, isa := range Available() {
					errors, surprises := make([]float64, rows), make([]float64, rows)
					Losses(isa, formula.LossClassError, new(formula.Settings), errors, fenced, labels)
					Losses(isa, formula.LossClassLogLoss, new(formula.Settings), surprises, fenced, labels)
					for i, y := range labels {
						row := scores[i*classes:][:classes]
						require.Equal(t, float64(formula.ClassError(row, y)), errors[i], "%v, row %d of %d × %d", isa, i, rows, classes)
						require.Equal(t, float64(formula.ClassLogLoss(row, y)), surprises[i], "%v, row %d of %d × %d", isa, i, rows, classes)
					}
				}
			}
		}
	}
}

func TestRowKernelsStayWithinTheCallersMemory(t *testing.T) {
	t.Run("float32", testRowsAtTheEndOfMemory[float32])
	t.Run("float64", testRowsAtTheEndOfMemory[float64])
}
