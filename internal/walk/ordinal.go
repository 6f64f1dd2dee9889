package walk

import "math"

// lowest is the ordinal of −Inf.
const lowest uint32 = 0x007fffff

// ordinal maps the bits of floats to integers of the same order.
func ordinal(bits uint32) uint32 { return bits ^ (uint32(int32(bits)>>31) | 1<<31) }

func fromOrdinal(ordinal uint32) float32 {
	return math.Float32frombits(ordinal ^ (uint32(int32(^ordinal)>>31) | 1<<31))
}

// thresholdOrdinal returns the least ordinal of a value that is at or above the threshold.
func thresholdOrdinal(threshold float32) uint32 {
	if threshold == 0 {
		threshold = negativeZero
	}
	return ordinal(math.Float32bits(threshold))
}

var (
	negativeZero = math.Float32frombits(1 << 31)
	infinity     = float32(math.Inf(1))
	nan          = float32(math.NaN())
)
