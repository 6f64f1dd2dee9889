package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func unrounded(x float64) *big.Float { return new(big.Float).SetPrec(5000).SetFloat64(x) }

func rounded(x *big.Float) float64 {
	value, _ := x.Float64()
	return value
}

func TestSumsAreRoundedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var shards [3]Sum
		want, centre, spread := unrounded(0), random.IntN(2100)-1100, 1+random.IntN(1<<random.IntN(11))
		for range 1 + random.IntN(20) {
			// Few digits make ties and cancellation common.
			digits := []float64{random.Float64() - 0.5, float64(random.IntN(5) - 2)}[random.IntN(2)]
			x := math.Ldexp(digits, min(centre+random.IntN(spread), 1022))
			shards[random.IntN(3)].Add(x)
			want.Add(want, unrounded(x))
		}
		shards[0].AddSum(&shards[2])
		shards[1].AddSum(&shards[0])
		require.Equal(t, rounded(want), shards[1].Float64())
	}
}

func TestCarriesSurviveRepeatedDoubling(t *testing.T) {
	var s Sum
	s.Add(-math.Pi)
	for range 200 {
		twin := s
		s.AddSum(&twin)
	}
	assert.Equal(t, -math.Pi*0x1p200, s.Float64())
}

func TestMultiplesAreExact(t *testing.T) {
	var terms, s Sum
	terms.Add(1e20)
	terms.Add(1.0 / 3)
	s.AddMultiple(0.1, &terms)
	s.Add(-1e19)
	want := unrounded(0).Add(unrounded(1e20), unrounded(1.0/3))
	assert.Equal(t, rounded(want.Sub(want.Mul(want, unrounded(0.1)), unrounded(1e19))), s.Float64())
}

func TestWhatIsNotFiniteSpoilsTheSumUntilReset(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		var s, total Sum
		s.Add(bad)
		total.AddSum(&s)
		assert.True(t, math.IsNaN(total.Float64()))
		total.Reset()
		assert.True(t, total.Untouched())
	}
}
