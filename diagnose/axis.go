package diagnose

import "math"

// An axis cuts a span into bins of equal width. A bin holds its lower edge; the last holds both.
type axis struct {
	edges []float64
	scale float64 // bins per unit
}

func newAxis(low, high float64, bins int) axis {
	// A span too narrow for distinct edges, such as that of a perfect fit, is centred in a wider one.
	if size := max(math.Abs(low), math.Abs(high)); high-low <= max(size*1e-11, 1e-300) {
		half := max(0.5, size*1e-6)
		low, high = low-half, high+half
	}
	a := axis{edges: make([]float64, bins+1), scale: float64(bins) / (high - low)}
	for i := range bins {
		a.edges[i] = low + float64((high-low)*(float64(i)/float64(bins)))
	}
	a.edges[bins] = high
	return a
}

// bin returns the bin of a value within the span. The edges decide, not the rounded quotient.
func (a axis) bin(v float64) int {
	last := len(a.edges) - 2
	i := min(int((v-a.edges[0])*a.scale), last)
	switch {
	case v < a.edges[i]:
		return i - 1
	case i < last && v >= a.edges[i+1]:
		return i + 1
	}
	return i
}
