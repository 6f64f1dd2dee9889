package scoresort

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xgeval/xgeval/internal/simd"
	"github.com/xgeval/xgeval/metric/formula"
)

// numbered gives each row its index as its weight.
type numbered[F Float] []F

func (s numbered[F]) Len() int { return len(s) }

func (s numbered[F]) Scores(from int, buffer []F) []F { return s[from:min(len(s), from+len(buffer))] }

func (s numbered[F]) Weights(from int, buffer []F) []F {
	for i := range buffer {
		buffer[i] = F(from + i)
	}
	return buffer
}

type threads int

func (n threads) Threads() int { return int(n) }

func (threads) Parallel(tasks int, work func(worker, task int)) {
	var all sync.WaitGroup
	for task := range tasks {
		all.Go(func() { work(task, task) })
	}
	all.Wait()
}

var shapes = map[string]func(r *rand.Rand, row int) float64{
	"uniform":    func(r *rand.Rand, _ int) float64 { return r.Float64() },
	"margins":    func(r *rand.Rand, _ int) float64 { return r.NormFloat64() },
	"ascending":  func(_ *rand.Rand, row int) float64 { return float64(row) },
	"descending": func(_ *rand.Rand, row int) float64 { return float64(-row) },
	"constant":   func(*rand.Rand, int) float64 { return 0.5 },
	"few":        func(r *rand.Rand, _ int) float64 { return float64(r.IntN(7)) },
	"close":      func(r *rand.Rand, _ int) float64 { return 1 + r.Float64()*1e-9 },
	"any size":   func(r *rand.Rand, _ int) float64 { return math.Ldexp(r.NormFloat64(), r.IntN(2200)-1100) },
	"special": func(r *rand.Rand, _ int) float64 {
		return []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), 1e-44, -1e-44}[r.IntN(6)]
	},
	"mostly one":      func(r *rand.Rand, _ int) float64 { return 1 + float64(r.IntN(20)/19)*r.NormFloat64()*1e-6 },
	"mostly infinite": func(r *rand.Rand, row int) float64 { return r.NormFloat64() / float64(OneIf(row%9999 == 7)) },
	"crowded": func(r *rand.Rand, _ int) float64 {
		if r.IntN(20) == 0 {
			return r.NormFloat64() * 1e6
		}
		return 1 - r.Float64()*1e-4
	},
}

func TestSortKeepsEveryRowAndOrdersThem(t *testing.T) {
	t.Run("float32", testSort[float32])
	t.Run("float64", testSort[float64])
}

func testSort[F Float](t *testing.T) {
	var sorter Sorter[F]
	for name, shape := range shapes {
		for _, n := range []int{0, 1, 2, insertionRows + 1, 100, 5000, bucketRows + 1, 3*threadRows + 7} {
			if testing.Short() && n > 2*bucketRows && name != "crowded" {
				continue
			}
			r, scores := rand.New(rand.NewPCG(1, uint64(n))), make(numbered[F], n)
			for i := range scores {
				scores[i] = F(shape(r, i))
			}
			for _, pool := range []Pool{nil, threads(3)} {
				require.NoError(t, checkOrder(sorter.Sort(t.Context(), simd.Best(), pool, scores), scores), "%s, %d rows", name, n)
			}
		}
	}
}

func checkOrder[F Float](rows []Row[F], scores []F) error {
	if len(rows) != len(scores) {
		return fmt.Errorf("%d rows", len(rows))
	}
	seen := make([]bool, len(rows))
	for i := range rows {
		row, score := int(rows[i].Weight()), Score[F](rows[i].Key())
		if seen[row] || scores[row] != score {
			return fmt.Errorf("row %d is repeated or has lost its score", row)
		}
		seen[row] = true
		if i == 0 {
			continue
		}
		if above := Score[F](rows[i-1].Key()); above < score || (above == score) != (rows[i-1].Key() == rows[i].Key()) {
			return fmt.Errorf("%v comes before %v", above, score)
		}
	}
	return nil
}

// The vector key and the scalar one are written apart, and rows hold the first.
func TestKeyIsTheBitsOfSortKey(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, shape := range shapes {
		for row := range 100 {
			score := shape(r, row)
			require.Equal(t, Key(score), bitsOf(formula.SortKey(score)))
			require.Equal(t, Key(float32(score)), bitsOf(formula.SortKey(float32(score))))
		}
	}
}
