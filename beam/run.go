package xgbeam

import (
	"math"
	"math/bits"

	"github.com/xgeval/xgeval/metric"
)

// run is ties in falling order of score. Nearly all that an area shuffles is runs, so they are packed tightly.
type run struct {
	ties []metric.Tie
	// above is the weight of all higher ranges. One run of each range carries it.
	above metric.ClassWeights
}

// code spends on each tie the distance of its score's bits from the last, less the low bits that float32 scores
// leave empty, and one byte for both weights if they are small counts.
func (r *run) code(c *codec) {
	c.weights(&r.above)
	var used uint64
	for _, tie := range r.ties {
		used |= math.Float64bits(tie.Score)
	}
	shift := bits.TrailingZeros64(used)
	codeInt(c, &shift)
	length(c, &r.ties)
	var last int64
	for i := range r.ties {
		tie := &r.ties[i]
		score := int64(math.Float64bits(tie.Score) >> (shift & 63))
		if c.step(&score, &last); c.reading {
			tie.Score = math.Float64frombits(uint64(score) << (shift & 63))
		}
		c.weights(&tie.ClassWeights)
	}
}

// Half a byte holds a weight below float32Follows itself, or says how it is spelled next.
const (
	float32Follows = 14
	float64Follows = 15
)

func (c *codec) weights(w *metric.ClassWeights) {
	var both byte
	if c.reading {
		both = c.raw(1)[0]
	} else {
		both = halfByte(w.Positive)<<4 | halfByte(w.Negative)
		c.bytes = append(c.bytes, both)
	}
	c.weight(&w.Positive, both>>4)
	c.weight(&w.Negative, both&15)
}

func halfByte(weight float64) byte {
	switch size := sizeOf(weight); {
	case size == 1 && weight < float32Follows:
		return byte(weight)
	case size <= 4:
		return float32Follows
	}
	return float64Follows
}

func (c *codec) weight(v *float64, half byte) {
	switch {
	case half == float32Follows:
		codeSized(c, v, 4)
	case half == float64Follows:
		codeSized(c, v, 8)
	case c.reading:
		*v = float64(half)
	}
}
