package simd

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/metric/formula"
)

func testFused[F formula.Float](t *testing.T, isa ISA) {
	random, values, fused := rand.New(rand.NewPCG(7, 8)), &formula.Settings{0.3, 1.5, 2}, 0
	for loss := range formula.LossExtremeAFT + 1 {
		// Short runs, since one NaN hides all else in its lane.
		for round := range 200 {
			length := (1 + round%3) * Lanes
			p, y, weights := awkward[F](random, length), awkward[F](random, length), awkward[F](random, length)
			if round%2 == 0 {
				weights = nil
			}
			want := [Lanes]float64{1, 2, 3}
			got := want
			if !SumLosses(isa, loss, values, &got, p, y, weights) {
				require.Equal(t, want, got)
				break
			}
			fused++
			losses := make([]float64, length)
			Losses(Portable, loss, values, losses, p, y)
			if weights == nil {
				Sum(Portable, &want, 0, losses)
			} else {
				SumWeighted(Portable, &want, 0, losses, weights)
			}
			require.Equal(t, bitsOf(want[:]), bitsOf(got[:]), "loss %v, round %d", loss, round)
		}
	}
	require.Equal(t, isa.Fuses(), fused > 0)
}

func TestFusedKernelsHaveTheBitsOfTwoPasses(t *testing.T) {
	for _, isa := range Available() {
		t.Run(isa.String()+"/float32", func(t *testing.T) { testFused[float32](t, isa) })
		t.Run(isa.String()+"/float64", func(t *testing.T) { testFused[float64](t, isa) })
	}
}
