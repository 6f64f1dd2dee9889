package xgbeam

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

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
	carries := r.above != metric.ClassWeights{}
	if c.flag(&carries); carries {
		c.float(&r.above.Positive)
		c.float(&r.above.Negative)
	}
	var used uint64
	for _, tie := range r.ties {
		used |= math.Float64bits(tie.Score)
	}
	shift := bits.TrailingZeros64(used) % 64
	codeInt(c, &shift)
	if length(c, &r.ties); c.reading {
		readTies(c, r.ties, uint(shift)%64)
	} else {
		c.bytes = appendTies(slices.Grow(c.bytes, 4*len(r.ties)), r.ties, uint(shift))
	}
}

// Half a byte holds a weight below float32Follows itself, or says how it is spelled next.
const (
	float32Follows = 14
	float64Follows = 15
)

func appendTies(bytes []byte, ties []metric.Tie, shift uint) []byte {
	var last uint64
	for _, tie := range ties {
		score := math.Float64bits(tie.Score) >> shift
		positive, negative := halfByte(tie.Positive), halfByte(tie.Negative)
		bytes, last = append(binary.AppendVarint(bytes, int64(score-last)), positive<<4|negative), score
		if max(positive, negative) >= float32Follows {
			bytes = appendWeight(appendWeight(bytes, tie.Positive, positive), tie.Negative, negative)
		}
	}
	return bytes
}

func halfByte(weight float64) byte {
	if count := byte(min(weight, float32Follows)); float64(count) == weight && count < float32Follows {
		return count
	}
	if float64(float32(weight)) == weight {
		return float32Follows
	}
	return float64Follows
}

func appendWeight(bytes []byte, weight float64, half byte) []byte {
	switch half {
	case float32Follows:
		return binary.LittleEndian.AppendUint32(bytes, math.Float32bits(float32(weight)))
	case float64Follows:
		return binary.LittleEndian.AppendUint64(bytes, math.Float64bits(weight))
	}
	return bytes
}

func readTies(c *codec, ties []metric.Tie, shift uint) {
	var score uint64
	bytes := c.bytes
	for i := range ties {
		distance, n := binary.Varint(bytes)
		if n <= 0 || n == len(bytes) {
			c.bytes, c.err = nil, errCutOff
			return
		}
		score += uint64(distance)
		positive, negative, tie := bytes[n]>>4, bytes[n]&15, &ties[i]
		tie.Score, tie.Positive, tie.Negative = math.Float64frombits(score<<shift), float64(positive), float64(negative)
		if bytes = bytes[n+1:]; max(positive, negative) >= float32Follows {
			c.bytes = bytes
			tie.Positive, tie.Negative = readWeight(c, positive), readWeight(c, negative)
			bytes = c.bytes
		}
	}
	c.bytes = bytes
}

func readWeight(c *codec, half byte) float64 {
	switch half {
	case float32Follows:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(c.raw(4))))
	case float64Follows:
		return math.Float64frombits(binary.LittleEndian.Uint64(c.raw(8)))
	}
	return float64(half)
}
