package table

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checkDecimal requires that the scanner declines the text or agrees with strconv, and reports whether it took it.
func checkDecimal(t *testing.T, text string) bool {
	s := newScanner(slices.Grow([]byte(text+"\n"), padding), '.')
	got, end := s.decimal(0)
	if end < 0 {
		return false
	}
	if want, err := strconv.ParseFloat(text[:end], 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
		require.Failf(t, "differs from strconv", "%q: %v, want %v (%v)", text[:end], got, want, err)
	}
	return end == len(text)
}

func TestScannerRoundsAsStrconvAndTakesWhatProgramsWrite(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const rounds = 20000
	taken := 0
	for range rounds {
		v := random.NormFloat64() * math.Pow10(random.IntN(60)-30)
		for _, text := range []string{
			strconv.FormatFloat(v, 'g', -1, 64),
			strconv.FormatFloat(v, 'G', -1, 32),
			strconv.FormatFloat(v, 'e', 18, 64),
			strconv.FormatFloat(random.Float64(), 'f', -1, 64),
			strconv.FormatFloat(1000*random.NormFloat64(), 'f', random.IntN(15), 64),
		} {
			taken += btoi(checkDecimal(t, text))
		}
		// Halfway between two neighbours is where a mistake in rounding shows.
		tie := new(big.Float).SetPrec(64).Add(big.NewFloat(v), big.NewFloat(math.Nextafter(v, 0)))
		checkDecimal(t, tie.SetMantExp(tie, -1).Text('e', 16+random.IntN(4)))
	}
	assert.Greater(t, taken, 5*rounds*99/100)
}

func TestSpellings(t *testing.T) {
	for text, want := range map[string]float64{
		"7.3%": 0.073, "-0,07 %": -0.0007, "5%": 0.05, "1e2%": 1, "\u22122": -2, "1'234.5": 1234.5, "1,5E-3": 0.0015,
		"-Inf": math.Inf(-1), "Infinity": math.Inf(1), "1e-999": 0, "007": 7, "0.1234567890123456789012345": 0.1234567890123456789012345,
	} {
		got, err := pointStyle.parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"-", ".", "%", "1e", "e5", "1_000", "1e1_0", "--1", "1.2.3", "1,23,4", "01.02.2024", "1 2", "$5", "?", "#DIV/0!"} {
		_, err := pointStyle.parse(text)
		assert.ErrorIs(t, err, errNotNumber, text)
	}
}
