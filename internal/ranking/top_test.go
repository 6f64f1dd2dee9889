package ranking

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTopStartsLikeAStableSortAndCutsNoTie(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var s selector[float64]
	for name, next := range map[string]func() float64{
		"even":     r.Float64,
		"tied":     func() float64 { return float64(r.IntN(9)) },
		"any size": func() float64 { return math.Ldexp(r.NormFloat64(), r.IntN(2200)-1100) },
		"nested":   func() float64 { return -math.Ldexp(r.Float64(), -14*r.IntN(7)) },
		"masked":   func() float64 { return r.Float64() - 1/float64(r.IntN(5)) },
		"zeros":    func() float64 { return math.Copysign(0, r.NormFloat64()) },
	} {
		for _, n := range []int{1, 3, fewRows, fewRows + 1, 200, 5000} {
			values, want := make([]float64, n), make([]uint32, n)
			for i := range values {
				values[i], want[i] = next(), uint32(i)
			}
			slices.SortStableFunc(want, func(a, b uint32) int { return cmp.Compare(values[b], values[a]) })
			for _, k := range []int{1, 1 + r.IntN(n), n} {
				got := s.top(values, k)
				require.GreaterOrEqual(t, len(got), k)
				require.Equal(t, want[:len(got)], got, "%s, top %d of %d", name, k, n)
				require.True(t, len(got) == n || values[want[len(got)]] < values[got[len(got)-1]], name)
			}
		}
	}
}
