package number

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Slack is how many bytes the scanners may read past the line break that ends their text.
const Slack = 16

var (
	powersOf5  = powers[uint64](5, 27)
	powersOf10 = powers[uint64](10, 19)
	exactTens  = powers[float64](10, 22)
)

func powers[N uint64 | float64](base N, highest int) (table [32]N) {
	table[0] = 1
	for i := range highest {
		table[i+1] = table[i] * base
	}
	return table
}

// IsDigit reports whether c is one of 0 to 9.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// Digits returns the value and the count of the digits from text[i], up to eight of them.
func Digits(text []byte, i int) (value uint64, n int) {
	word := binary.LittleEndian.Uint64(text[i:i+8:i+8]) ^ 0x3030303030303030
	n = bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) >> 3
	word = word << (64 - 8*uint(n)) * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	return (word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff) * (10000<<32 + 1) >> 32, n
}

// PowerOf10 returns 10 to the n, for n up to 19.
func PowerOf10(n int) uint64 { return powersOf10[n&31] }

// Scan reads the decimal number at text[i], with mark for its point, and
// returns where it ends. It gives the bits that strconv gives, or declines, with
// end 0, and leaves the rare forms to [Precision.Parse].
func Scan(text []byte, i int, mark byte) (value float64, end int) {
	var negative uint64
	if text[i] == '-' {
		negative = 1
	}
	i += int(negative)
	mantissa := uint64(text[i] - '0')
	if mantissa > 9 {
		return 0, 0
	}
	i++
	if IsDigit(text[i]) {
		more, n := Digits(text, i)
		mantissa, i = mantissa*powersOf10[n&31]+more, i+n
		if IsDigit(text[i]) {
			return 0, 0
		}
	}
	places := 0
	if text[i] == mark {
		i++
		for {
			more, n := Digits(text, i)
			if mantissa >= powersOf10[(19-n)&31] {
				return 0, 0
			}
			mantissa, places = mantissa*powersOf10[n&31]+more, places+n
			if n < 8 {
				i += n
				break
			}
			i += 8
		}
	}
	if text[i]|0x20 == 'e' {
		sign := text[i+1]
		i++
		if sign == '-' || sign == '+' {
			i++
		}
		exponent, n := Digits(text, i)
		i += n
		if n == 0 || n > 4 {
			return 0, 0
		}
		if sign == '-' {
			places += int(exponent)
		} else {
			places -= int(exponent)
		}
	}
	var x float64
	switch {
	case mantissa < 1<<53 && uint(places) <= 22: // both operands are exact, so the result is rounded once
		x = float64(int64(mantissa)) / exactTens[places&31]
	case mantissa < 1<<53 && uint(-places) <= 22:
		x = float64(int64(mantissa)) * exactTens[-places&31]
	case mantissa != 0 && uint(places) <= 27:
		x = quotient(mantissa, places)
	default:
		return 0, 0
	}
	// Rounding again, to float32, goes wrong only from a midpoint.
	if IsMidpoint(x) || x > math.MaxFloat32 {
		return 0, 0
	}
	return math.Float64frombits(math.Float64bits(x) | negative<<63), i
}

// quotient returns mantissa/10^places, correctly rounded, by one long division by 5^places.
func quotient(mantissa uint64, places int) float64 {
	divisor := powersOf5[places&31]
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(divisor)
	mantissa, divisor = mantissa<<up, divisor<<down
	q, remainder := bits.Div64(mantissa>>2, mantissa<<62, divisor)
	if remainder != 0 {
		q |= 1 // far below the bit that is rounded, but it breaks a tie
	}
	return float64(int64(q)) * math.Float64frombits(uint64(1023-62-up+down-places)<<52)
}
