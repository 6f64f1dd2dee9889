package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/metric/formula"
)

const (
	longest  = 3*granule + 5
	sentinel = -12345
)

// awkward draws ordinary values, the edges of every domain, and arbitrary bit patterns.
func awkward[F formula.Float](random *rand.Rand, count int) []F {
	edges := []float64{0, math.Copysign(0, -1), 1, -1, 2, 0.5, 1e-16, 1e-40, 1e30, 1e-310, 1e305, math.Inf(1), math.Inf(-1), math.NaN()}
	values := make([]F, count)
	for i := range values {
		values[i] = F([]float64{
			random.Float64(), random.Float64(), 30 * random.NormFloat64(), float64(random.IntN(3)), edges[random.IntN(len(edges))],
			float64(math.Float32frombits(random.Uint32())), math.Float64frombits(random.Uint64()),
		}[random.IntN(7)])
	}
	return values
}

// bitsOf makes all NaNs alike: which one an operation returns is the one thing IEEE 754 leaves open.
func bitsOf[F formula.Float](values []F) []uint64 {
	bits := make([]uint64, len(values))
	for i, x := range values {
		if bits[i] = math.Float64bits(float64(x)); math.IsNaN(float64(x)) {
			bits[i] = math.MaxUint64
		}
	}
	return bits
}

// sameEverywhere runs a kernel at every length and at several alignments, between sentinels.
func sameEverywhere[Out formula.Float](t *testing.T, draw func(random *rand.Rand, length int) func(isa ISA, dst []Out)) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for length := range longest + 2 {
		if length > longest {
			length = 20_000
		}
		kernel, offset := draw(random, length), 1+length%5
		run := func(isa ISA) []uint64 {
			out := slices.Repeat([]Out{sentinel}, offset+length+granule)
			kernel(isa, out[offset:][:length])
			return bitsOf(out)
		}
		want := run(Portable)
		require.Equal(t, bitsOf(slices.Repeat([]Out{sentinel}, granule)), want[offset+length:])
		for _, isa := range Available()[1:] {
			require.True(t, slices.Equal(want, run(isa)), "%v differs on %d elements", isa, length)
		}
	}
}

func testLosses[F formula.Float](t *testing.T, last formula.Loss) {
	for loss := range last + 1 {
		t.Run(fmt.Sprint(loss), func(t *testing.T) {
			sameEverywhere(t, func(random *rand.Rand, length int) func(ISA, []float64) {
				columns := [][]F{awkward[F](random, length+1)[1:], awkward[F](random, length)}
				switch classes := 2 + length%11; loss.Input() {
				case formula.Bounds:
					columns = append(columns, awkward[F](random, length))
					copy(columns[2], columns[1][:length/3])
				case formula.Row:
					columns[0] = awkward[F](random, length*classes)
					for i := range length * classes / 2 {
						columns[0][i] = F((0.99 + random.Float64()/50) / float64(classes))
					}
				}
				return func(isa ISA, dst []float64) { Losses(isa, loss, &formula.Settings{0.3, 1.5, 2}, dst, columns...) }
			})
		})
	}
}

func TestLossesHaveThePortableBits(t *testing.T) {
	t.Run("float32", func(t *testing.T) { testLosses[float32](t, formula.LossSquaredDeviation) })
	t.Run("float64", func(t *testing.T) { testLosses[float64](t, formula.LossExtremeAFT) })
}

func testMaps[F formula.Float](t *testing.T) {
	for name, kernel := range map[string]func(ISA, []F, []F){
		"Exp": Exp[F], "Expm1": Expm1[F], "Log": Log[F], "Log1p": Log1p[F],
		"RoundedExp": RoundedExp[F], "Sigmoid": Sigmoid[F], "OrZero": OrZero[F],
	} {
		t.Run(name, func(t *testing.T) {
			sameEverywhere(t, func(random *rand.Rand, length int) func(ISA, []F) {
				x := awkward[F](random, length)
				return func(isa ISA, dst []F) {
					kernel(isa, dst, x)
					inPlace := slices.Clone(x)
					kernel(isa, inPlace, inPlace)
					require.True(t, slices.Equal(bitsOf(dst), bitsOf(inPlace)), "%v in place, %d elements", isa, length)
				}
			})
		})
	}
}

func TestMapsHaveThePortableBits(t *testing.T) {
	t.Run("float32", testMaps[float32])
	t.Run("float64", testMaps[float64])
}

func testSums[F formula.Float](t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for length := range longest {
		losses, weights, first := make([]float64, length), make([]F, length), random.IntN(3*Lanes)
		var plain, weighted [Lanes]float64
		for i := range length {
			losses[i], weights[i] = random.NormFloat64(), F(random.Float64())
			if i%7 == 3 {
				losses[i], weights[i] = math.NaN(), 0
				continue
			}
			plain[(first+i)%Lanes] += float64(weights[i])
			weighted[(first+i)%Lanes] += float64(losses[i] * float64(weights[i]))
		}
		for _, isa := range Available() {
			var got [4][Lanes]float64
			Sum(isa, &got[0], first, weights)
			SumNonNegative(isa, &got[1], first, weights)
			SumWeighted(isa, &got[2], first, losses, weights)
			require.Equal(t, [][Lanes]float64{plain, plain, weighted}, got[:3], "%v, %d elements", isa, length)

			SumNonNegative(isa, &got[3], first, slices.Insert(slices.Clone(weights), length/2, -1))
			require.True(t, math.IsNaN(got[3][(first+length/2)%Lanes]))
		}
	}
}

func TestSumsFillTheirLanesInOrder(t *testing.T) {
	t.Run("float32", testSums[float32])
	t.Run("float64", testSums[float64])
}
