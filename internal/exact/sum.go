// Package exact adds float64 values without rounding, so that a total does not depend on the order of its terms.
package exact

import (
	"math"
	"math/bits"
)

// Limbs is the number of 32-bit digits that span every float64, with room for carries.
const Limbs = 68

// maxLoad keeps the sum of two loads within an int64 limb.
const maxLoad = 1 << 29

// Sum is a fixed-point number in which limb i counts units of 2^(32·i − 1074). Carries are put off, so an
// addition touches three limbs. The zero value is 0; it holds no pointers and may be copied.
type Sum struct {
	limbs   [Limbs]int64
	load    int32 // no limb exceeds load·2^32 in size
	spoiled bool
}

// Add adds x. NaN or an infinity spoils the sum for good.
func (s *Sum) Add(x float64) {
	pattern := math.Float64bits(x)
	exponent, fraction := uint(pattern>>52&0x7ff), pattern&(1<<52-1)
	switch exponent {
	case 0x7ff:
		s.spoiled = true
		return
	case 0:
	default:
		exponent, fraction = exponent-1, fraction|1<<52
	}
	at, shift := exponent/32, exponent%32
	low, high, sign := fraction<<shift, fraction>>32>>(32-shift), int64(pattern)>>63|1
	s.limbs[at] += sign * int64(uint32(low))
	s.limbs[at+1] += sign * int64(low>>32)
	s.limbs[at+2] += sign * int64(high)
	s.grow(1)
}

// AddSum adds another sum.
func (s *Sum) AddSum(other *Sum) {
	s.spoiled = s.spoiled || other.spoiled
	if other.load == 0 {
		return
	}
	for i, limb := range &other.limbs {
		s.limbs[i] += limb
	}
	s.grow(other.load)
}

// AddLimbs adds a number that was built elsewhere in the same layout, from limbs below 2^62 in size.
func (s *Sum) AddLimbs(limbs *[Limbs]int64) {
	s.AddSum(&Sum{limbs: *limbs, load: maxLoad})
}

// AddMultiple adds factor·other, exactly unless the product leaves the range of float64.
func (s *Sum) AddMultiple(factor float64, other *Sum) {
	rest := *other
	for part := rest.Float64(); part != 0; part = rest.Float64() {
		product := float64(factor * part)
		s.Add(product)
		if s.spoiled {
			return
		}
		s.Add(math.FMA(factor, part, -product))
		rest.Add(-part)
	}
}

// Spoiled reports whether NaN or an infinity was added.
func (s *Sum) Spoiled() bool { return s.spoiled }

// Untouched reports whether nothing has been added. It is much quicker than Float64.
func (s *Sum) Untouched() bool { return s.load == 0 && !s.spoiled }

// Reset makes the sum 0.
func (s *Sum) Reset() {
	if !s.Untouched() {
		*s = Sum{}
	}
}

func (s *Sum) grow(load int32) {
	if s.load += load; s.load >= maxLoad {
		s.carry()
	}
}

// carry leaves every limb in [0, 2^32), except the last, which takes the sign.
func (s *Sum) carry() {
	var over int64
	for i := range Limbs - 1 {
		limb := s.limbs[i] + over
		s.limbs[i], over = int64(uint32(limb)), limb>>32
	}
	s.limbs[Limbs-1] += over
	s.load = 1
}

// Digits returns the sign and the digits of the size, least first.
func (s *Sum) Digits() (negative bool, digits [Limbs]int64) {
	size := *s
	size.carry()
	if negative = size.limbs[Limbs-1] < 0; negative {
		for i, limb := range &size.limbs {
			size.limbs[i] = -limb
		}
		size.carry()
	}
	return negative, size.limbs
}

// Float64 returns the nearest float64, ties to even; an infinity if that is too large; or NaN if spoiled.
func (s *Sum) Float64() float64 {
	if s.spoiled {
		return math.NaN()
	}
	if s.load == 0 {
		return 0
	}
	negative, digits := s.Digits()
	top := Limbs - 1
	for top > 2 && digits[top] == 0 {
		top--
	}
	// Take the leading 63 bits, and let the last say whether anything is set below them.
	high, low := uint64(digits[top]), uint64(digits[top-1])<<32|uint64(digits[top-2])
	length := bits.Len64(low)
	if high != 0 {
		length = 64 + bits.Len64(high)
	}
	dropped := max(0, length-63)
	leading, below := high<<(64-dropped)|low>>dropped, low&(1<<dropped-1)
	for _, digit := range digits[:top-2] {
		below |= uint64(digit)
	}
	size := math.Ldexp(float64(int64(leading|min(below, 1))), 32*(top-2)+dropped-1074)
	if negative {
		return -size
	}
	return size
}
