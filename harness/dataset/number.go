package dataset

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"unsafe"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/internal/finite"
)

// slack is how many bytes the scanners may read past the line break that ends their text.
const slack = 16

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

func bitsOf[T simdsgd.Float]() int { return 8 * int(unsafe.Sizeof(T(0))) }

// isMidpoint reports whether x lies halfway between two normal float32.
func isMidpoint(x float64) bool { return math.Float64bits(x)<<35 == 1<<63 }

func isDigit(c byte) bool { return c-'0' <= 9 }

// leadingDigits returns the value and the count of the digits that start eight bytes of text.
func leadingDigits(word uint64) (value uint64, n int) {
	word ^= 0x3030303030303030
	n = bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) >> 3
	word = word << (64 - 8*uint(n)) * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	return (word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff) * (10000<<32 + 1) >> 32, n
}

func wordAt(text []byte, i int) uint64 { return binary.LittleEndian.Uint64(text[i : i+8 : i+8]) }

// scanNumber reads the decimal number at text[i], with mark for its point, and
// returns where it ends. It gives the bits that strconv gives, or declines, with
// end 0, and leaves the rare forms to [parseNumber].
func scanNumber[T simdsgd.Float](text []byte, i int, mark byte) (value T, end int) {
	var negative uint64
	if text[i] == '-' {
		negative = 1
	}
	i += int(negative)
	mantissa := uint64(text[i] - '0')
	if mantissa > 9 {
		return 0, 0
	}
	if i++; isDigit(text[i]) {
		more, n := leadingDigits(wordAt(text, i))
		mantissa, i = mantissa*powersOf10[n&31]+more, i+n
		if isDigit(text[i]) {
			return 0, 0
		}
	}
	places := 0
	if text[i] == mark {
		i++
		for {
			more, n := leadingDigits(wordAt(text, i))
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
		if i++; sign == '-' || sign == '+' {
			i++
		}
		exponent, n := leadingDigits(wordAt(text, i))
		if i += n; n == 0 || n > 4 {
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
	if bitsOf[T]() == 32 && (isMidpoint(x) || x > math.MaxFloat32) {
		return 0, 0
	}
	return T(math.Float64frombits(math.Float64bits(x) | negative<<63)), i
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

// notNumber is the error for text that spells no number. It is cheap to make, since a label may be a word in every row.
type notNumber []byte

func (e notNumber) Error() string { return quote([]byte(e)) + " is not a number" }

func isNotNumber(err error) bool {
	_, is := errors.AsType[notNumber](err)
	return is
}

// parseNumber returns the finite number that is all of text.
func parseNumber[T simdsgd.Float](text []byte) (T, error) {
	x, err := strconv.ParseFloat(string(text), bitsOf[T]())
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, notNumber(text)
	case err != nil:
		if x, err = strconv.ParseFloat(string(text), 64); err != nil {
			return 0, fmt.Errorf("%s is too large even for f64", quote(text))
		}
		return narrow[T](x)
	case !finite.Is(x):
		return 0, fmt.Errorf("%s is not a finite number", quote(text))
	}
	return T(x), nil
}

// narrow returns x as a finite T.
func narrow[T simdsgd.Float](x float64) (T, error) {
	switch v := T(x); {
	case finite.Is(v):
		return v, nil
	case finite.Is(x):
		return 0, fmt.Errorf("%g is too large for f32; use --precision f64", x)
	}
	return 0, fmt.Errorf("%g is not a finite number", x)
}

// appendNumber appends the fewest digits that read back as x.
func appendNumber[T simdsgd.Float](text []byte, x T) []byte {
	format := byte('g')
	if magnitude := math.Abs(float64(x)); magnitude >= 1 && magnitude < 1e15 {
		format = 'f'
	}
	return strconv.AppendFloat(text, float64(x), format, -1, bitsOf[T]())
}
