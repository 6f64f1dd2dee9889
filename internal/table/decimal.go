package table

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"sync"
	"unsafe"
)

// maxPower is the largest power of ten, either way, that a scanner handles. It covers all of float32.
const maxPower = 64

// power is a power of ten as mantissa × 2^(exponent − 64), the mantissa rounded down and its top bit set.
type power struct {
	mantissa uint64
	exponent int
}

type powerTable [2*maxPower + 1]power

var powersOfTen = sync.OnceValue(func() *powerTable {
	var table powerTable
	one, exact, ten := big.NewFloat(1), big.NewFloat(1).SetPrec(256), big.NewFloat(10)
	rounded := new(big.Float).SetPrec(64).SetMode(big.ToZero)
	split := func(x *big.Float) power {
		exponent := x.MantExp(x)
		mantissa, _ := x.SetMantExp(x, 64).Uint64()
		return power{mantissa, exponent}
	}
	for k := range maxPower + 1 {
		table[maxPower+k] = split(rounded.Set(exact))
		table[maxPower-k] = split(rounded.Quo(one, exact))
		exact.Mul(exact, ten)
	}
	return &table
})

var wholePowers = [32]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// scanner reads plain decimal numbers from a chunk without bounds checks: every scan stops at the line feed
// that ends the chunk, and loads no more than the chunk's padding beyond it.
type scanner struct {
	text   unsafe.Pointer
	powers *powerTable
	point  byte
}

// newScanner takes a chunk and its decimal mark. If that is unknown, only whole numbers are read.
func newScanner(chunk []byte, point byte) scanner {
	_ = chunk[:len(chunk)+padding]
	if point == 0 {
		point = '0' // never follows the last digit
	}
	return scanner{unsafe.Pointer(unsafe.SliceData(chunk)), powersOfTen(), point}
}

func (s *scanner) byteAt(p int) byte { return *(*byte)(unsafe.Add(s.text, p)) }

func (s *scanner) wordAt(p int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(s.text, p))[:])
}

const eachByte = 0x0101010101010101

// digitBits returns 8 times the number of digits that a word starts with, given their values in its bytes.
func digitBits(values uint64) uint {
	return uint(bits.TrailingZeros64((values|(values+0x76*eachByte))&(0x80*eachByte))) &^ 7
}

// joinDigits returns the number whose eight digits are a word's bytes, the lowest first.
func joinDigits(values uint64) uint64 {
	values = (values * (10<<8 + 1)) >> 8 & 0x00ff00ff00ff00ff
	values = (values * (100<<16 + 1)) >> 16 & 0x0000ffff0000ffff
	return (values * (10000<<32 + 1)) >> 32
}

// decimal reads a number such as -12.5e-3 at p, correctly rounded, and returns the place after it.
// It declines, with a negative end, all that is rare: other spellings, over 19 digits, a near tie in rounding.
func (s *scanner) decimal(p int) (v float64, end int) {
	// The sign and the length of the fraction vary from cell to cell, so neither is branched on.
	negative := btoi(s.byteAt(p) == '-')
	p += negative
	sign := uint64(negative) << 63

	start, digits := p, uint64(s.byteAt(p)-'0')
	if digits > 9 {
		return 0, -1
	}
	for p++; s.byteAt(p)-'0' <= 9; p++ {
		digits = 10*digits + uint64(s.byteAt(p)-'0')
	}
	if p-start > 15 {
		return 0, -1
	}

	exponent := 0
	if s.byteAt(p) == s.point {
		first, second := s.wordAt(p+1)^('0'*eachByte), s.wordAt(p+9)^('0'*eachByte)
		firstBits := digitBits(first)
		secondBits := digitBits(second) & -(firstBits >> 6)
		count := (firstBits + secondBits) / 8
		if digits >= wholePowers[(19-count)%32] {
			return 0, -1
		}
		if firstBits == 0 {
			return 0, -1
		}
		digits = digits*wholePowers[firstBits/8%32] + joinDigits(first<<(-firstBits%64))
		digits = digits*wholePowers[secondBits/8%32] + joinDigits(second<<(64-secondBits))
		if count == 16 {
			third := s.wordAt(p+17) ^ ('0' * eachByte)
			thirdBits := digitBits(third)
			if thirdBits == 64 || digits >= wholePowers[(19-thirdBits/8)%32] {
				return 0, -1
			}
			digits = digits*wholePowers[thirdBits/8%32] + joinDigits(third<<(64-thirdBits))
			count += thirdBits / 8
		}
		p, exponent = p+1+int(count), -int(count)
	} else if s.byteAt(p)|0x20 != 'e' {
		return math.Float64frombits(math.Float64bits(float64(int64(digits))) | sign), p
	}

	if s.byteAt(p)|0x20 == 'e' {
		p++
		scale := 1 - 2*btoi(s.byteAt(p) == '-')
		p += btoi(s.byteAt(p) == '-' || s.byteAt(p) == '+')
		tens, units := s.byteAt(p)-'0', s.byteAt(p+1)-'0'
		switch {
		case tens > 9:
			return 0, -1
		case units > 9:
			p, exponent = p+1, exponent+scale*int(tens)
		default:
			p, exponent = p+2, exponent+scale*int(10*tens+units)
		}
		if s.byteAt(p)-'0' <= 9 || exponent < -maxPower || exponent > maxPower {
			return 0, -1
		}
	}
	top, binaryExponent := s.powers[maxPower+exponent].times(digits)
	// The true product lies less than 4 above top, whose last 11 bits are rounded away.
	if (top+3-0x400)&0x7ff <= 3 {
		return 0, -1
	}
	magnitude := uint64(binaryExponent+1023+62)<<52 + top>>11 + top>>10&1 // a carry raises the exponent
	if digits == 0 {
		magnitude = 0
	}
	return math.Float64frombits(magnitude | sign), p
}

// times returns digits × the power as top × 2^exponent, a little too low, with the highest bit of top set.
func (t power) times(digits uint64) (top uint64, exponent int) {
	shift := bits.LeadingZeros64(digits | 1)
	top, _ = bits.Mul64(digits<<(shift&63), t.mantissa)
	low := top>>63 ^ 1
	return top << low, t.exponent - shift - int(low)
}

// cellEnd returns the place of the first separator or line feed from p on. separators has one in each byte.
func (s *scanner) cellEnd(p int, separators uint64) int {
	for ; ; p += 8 {
		w := s.wordAt(p)
		a, b := w^separators, w^('\n'*eachByte)
		if zeros := ((a-eachByte)&^a | (b-eachByte)&^b) & (0x80 * eachByte); zeros != 0 {
			return p + bits.TrailingZeros64(zeros)/8
		}
	}
}
