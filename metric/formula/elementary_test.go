package formula

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const precision = 160

func exactly(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

// bigExpm1 sums the series at x/2^12 and doubles the argument back, with e^2x − 1 = m·(m + 2).
func bigExpm1(x float64) *big.Float {
	const halvings = 12
	small := new(big.Float).SetMantExp(exactly(x), -halvings)
	sum, term := exactly(0), exactly(1)
	for n := 1.0; n < 25; n++ {
		term.Quo(term.Mul(term, small), exactly(n))
		sum.Add(sum, term)
	}
	for range halvings {
		sum.Mul(sum, exactly(0).Add(sum, exactly(2)))
	}
	return sum
}

func bigExp(x float64) *big.Float {
	grown := exactly(0).Add(bigExpm1(math.Abs(x)), exactly(1))
	if x < 0 {
		return grown.Quo(exactly(1), grown)
	}
	return grown
}

// bigLog and bigLog1p correct a float64 guess by a step of Newton's method, which doubles its digits.
func bigLog(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	guess := math.Log(fraction) + float64(exponent)*math.Ln2
	step := exactly(0).Quo(exactly(x), bigExp(guess))
	return step.Add(step.Sub(step, exactly(1)), exactly(guess))
}

func bigLog1p(x float64) *big.Float {
	guess := math.Log1p(x)
	step := exactly(0).Sub(exactly(x), bigExpm1(guess))
	return step.Add(step.Quo(step, bigExp(guess)), exactly(guess))
}

var elementary = []struct {
	name      string
	narrow    func(float32) float32
	wide      func(float64) float64
	standard  func(float64) float64
	exact     func(float64) *big.Float
	low, high float64 // where the float64 result is finite and not constant
	ulps      float64
}{
	{"Log", Log[float32], Log[float64], math.Log, bigLog, 0, math.MaxFloat64, 3},
	{"Log1p", Log1p[float32], Log1p[float64], math.Log1p, bigLog1p, -1, math.MaxFloat64, 5},
	{"Exp", Exp[float32], Exp[float64], math.Exp, bigExp, -746, 709.78, 1.5},
	{"Expm1", Expm1[float32], Expm1[float64], math.Expm1, bigExpm1, -746, 709.78, 5},
}

// unit returns the distance between neighbours at x, for numbers with so many digits and a least exponent.
func unit(x float64, digits, least int) float64 {
	_, exponent := math.Frexp(x)
	if x == 0 {
		exponent = least
	}
	return math.Ldexp(1, max(exponent-digits, least))
}

func TestFloat32AcrossAllBitPatterns(t *testing.T) {
	stride := uint64(4099)
	if testing.Short() {
		stride = 400_009
	}
	for _, f := range elementary {
		for pattern := uint64(0); pattern < 1<<32; pattern += stride {
			x := math.Float32frombits(uint32(pattern))
			got, want := float64(f.narrow(x)), f.standard(float64(x))
			near := math.Abs(got-want) <= f.ulps*unit(want, 24, -149)
			if !near && got != float64(float32(want)) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				require.Failf(t, "too far", "%s(%v) = %v, want %v", f.name, x, got, want)
			}
		}
	}
}

func TestFloat64AcrossTheRange(t *testing.T) {
	draws := 6000
	if testing.Short() {
		draws = 300
	}
	for _, f := range elementary {
		random := rand.New(rand.NewPCG(5, 6))
		for range draws {
			x := []float64{math.Float64frombits(random.Uint64()), 4*random.Float64() - 1, 1460*random.Float64() - 750}[random.IntN(3)]
			if !(f.low < x && x < f.high) {
				continue
			}
			exact := f.exact(x)
			want, _ := exact.Float64()
			miss, _ := exact.Quo(exact.Sub(exact, exactly(f.wide(x))), exactly(unit(want, 53, -1074))).Float64()
			require.LessOrEqual(t, math.Abs(miss), f.ulps, "%s(%v)", f.name, x)
		}
	}
}

func TestSpecialValues(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	special := map[string][][2]float64{
		"Log":   {{1, 0}, {0, -inf}, {inf, inf}, {-1, nan}, {-inf, nan}, {nan, nan}},
		"Log1p": {{0, 0}, {-1, -inf}, {inf, inf}, {-2, nan}, {-inf, nan}, {nan, nan}},
		"Exp":   {{0, 1}, {710, inf}, {inf, inf}, {-750, 0}, {-inf, 0}, {nan, nan}},
		"Expm1": {{0, 0}, {710, inf}, {inf, inf}, {-750, -1}, {-inf, -1}, {nan, nan}},
	}
	for _, f := range elementary {
		for _, pair := range special[f.name] {
			for _, got := range []float64{f.wide(pair[0]), float64(f.narrow(float32(pair[0])))} {
				assert.True(t, got == pair[1] || (math.IsNaN(got) && math.IsNaN(pair[1])), "%s(%v) = %v", f.name, pair[0], got)
			}
		}
	}
}
