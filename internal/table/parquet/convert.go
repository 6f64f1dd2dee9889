package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"
)

// widen converts the values of a span of a numeric column.
func (c *Column) widen(dst []float64, v *values, s span) {
	switch {
	case c.meaning == float16:
		for i := range dst {
			dst[i] = fromFloat16(v.at(s.index(i), 2))
		}
	case c.physical == format.Double:
		widen[float64](dst, v, s)
	case c.physical == format.Float:
		widen[float32](dst, v, s)
	case c.physical == format.Int64 && c.meaning == unsigned:
		widen[uint64](dst, v, s)
	case c.physical == format.Int64:
		widen[int64](dst, v, s)
	case c.meaning == unsigned:
		widen[uint32](dst, v, s)
	default:
		widen[int32](dst, v, s)
	}
}

// widen reads the bytes in place, which is right on the little-endian machines that this project runs on.
func widen[T float64 | float32 | int64 | uint64 | int32 | uint32](dst []float64, v *values, s span) {
	numbers := unsafecast.Slice[T](v.data)[:v.count]
	if s.indices == nil {
		for i, x := range numbers[s.first:][:len(dst)] {
			dst[i] = float64(x)
		}
		return
	}
	for i, index := range s.indices[:len(dst)] {
		dst[i] = float64(numbers[index])
	}
}

func fromFloat16(value []byte) float64 {
	half := binary.LittleEndian.Uint16(value)
	sign, exponent, fraction := 1-2*float64(half>>15), int(half>>10&31), float64(half&1023)
	switch {
	case exponent == 0:
		return math.Ldexp(sign*fraction, -24)
	case exponent < 31:
		return math.Ldexp(sign*(1024+fraction), exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// appendText spells a value. It reports false for NaN.
func (c *Column) appendText(dst, value []byte) ([]byte, bool) {
	switch c.meaning {
	case decimal:
		return c.appendDecimal(dst, value), true
	case date:
		return time.Unix(24*60*60*signed(value), 0).UTC().AppendFormat(dst, time.DateOnly), true
	case timestamp:
		return c.instant(value).UTC().AppendFormat(dst, time.DateTime+".999999999"), true
	case uuid:
		return fmt.Appendf(dst, "%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:]), true
	case float16:
		return appendFloat(dst, fromFloat16(value), 32)
	case unsigned:
		return strconv.AppendUint(dst, uint64(signed(value))&(1<<(8*len(value))-1), 10), true
	}
	switch c.physical {
	case format.Boolean:
		return append(dst, [2]string{"False", "True"}[value[0]]...), true
	case format.Int32, format.Int64:
		return strconv.AppendInt(dst, signed(value), 10), true
	case format.Float:
		return appendFloat(dst, float64(math.Float32frombits(binary.LittleEndian.Uint32(value))), 32)
	case format.Double:
		return appendFloat(dst, math.Float64frombits(binary.LittleEndian.Uint64(value)), 64)
	}
	return append(dst, value...), true
}

func signed(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(value)))
	}
	return int64(binary.LittleEndian.Uint64(value))
}

func appendFloat(dst []byte, v float64, bits int) ([]byte, bool) {
	return strconv.AppendFloat(dst, v, 'f', -1, bits), !math.IsNaN(v)
}

func (c *Column) instant(value []byte) time.Time {
	switch {
	case c.physical == format.Int96:
		const julianEpoch = 2440588
		return time.Unix((signed(value[8:])-julianEpoch)*24*60*60, signed(value[:8]))
	case c.scale == 3:
		return time.UnixMilli(signed(value))
	case c.scale == 6:
		return time.UnixMicro(signed(value))
	}
	return time.Unix(0, signed(value))
}

// appendDecimal spells an integer, or big-endian bytes in two's complement, with the column's digits after the point.
func (c *Column) appendDecimal(dst, value []byte) []byte {
	var n big.Int
	if c.physical == format.Int32 || c.physical == format.Int64 {
		n.SetInt64(signed(value))
	} else if n.SetBytes(value); value[0] >= 0x80 {
		n.Sub(&n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	if n.Sign() < 0 {
		dst = append(dst, '-')
	}
	digits := fmt.Sprintf("%0*d", c.scale+1, n.Abs(&n))
	point := len(digits) - c.scale
	if dst = append(dst, digits[:point]...); c.scale > 0 {
		dst = append(append(dst, '.'), digits[point:]...)
	}
	return dst
}
