package generate

import (
	"math"
	"math/bits"

	"github.com/simdsgd/simdsgd/harness/internal/splitmix"
)

// The generators give the same bits everywhere because they use only integer
// arithmetic and the operations that IEEE 754 rounds exactly: + − × ÷ and √.

// product returns a·b, rounded. The conversion stops the compiler from fusing it
// with an addition, which it would do on some architectures only.
func product(a, b float64) float64 { return float64(a * b) }

// power returns x to the p ≥ 0, with p cut to 24 binary places. math.Pow differs between architectures.
func power(x, p float64) float64 {
	whole, fraction := math.Modf(p)
	result := 1.0
	for range int(whole) {
		result = product(result, x)
	}
	for digits := uint32(fraction*(1<<24)) << 8; digits != 0; digits <<= 1 {
		x = math.Sqrt(x)
		if digits>>31 == 1 {
			result = product(result, x)
		}
	}
	return result
}

// stream is the state of a random generator. Each row has its own.
type stream uint64

// The uses of a seed. Each has its own family of streams.
const (
	forWeights = iota
	forNumbering
	forColumns
	forValues
	forLengths
)

func newStream(seed uint64, use, i int) stream {
	s := stream(seed)
	s = stream(s.next() + uint64(use))
	s = stream(s.next() + uint64(i))
	return stream(s.next())
}

func (s *stream) next() uint64 {
	*s += splitmix.Increment
	return splitmix.Output(uint64(*s))
}

// below returns a number from 0 to n−1, and 32 further random bits.
func (s *stream) below(n int) (int, uint32) {
	high, low := bits.Mul64(s.next(), uint64(n))
	return int(high), uint32(low >> 32)
}

// nearNormal returns a nearly normal number of mean 0 and variance 1: the scaled sum of four uniform ones.
func (s *stream) nearNormal() float64 {
	z := s.next()
	sum := int64(z&0xffff+z>>16&0xffff+z>>32&0xffff+z>>48) - 2*0xffff
	return product(float64(sum), math.Sqrt(3)/(1<<16))
}

// uniform returns a number above 0 and at most 1.
func (s *stream) uniform() float64 { return product(float64(s.next()>>11+1), 0x1p-53) }

// normal returns a standard normal number, by the ratio of uniforms.
func (s *stream) normal() float64 {
	const width = 1.7156 // just over √(8/e)
	for {
		u := s.uniform()
		z := product(width, s.uniform()-0.5) / u
		if math.Abs(z) < 12 && u <= exp(product(z, z)/-4) {
			return z
		}
	}
}

// exp returns e to the x, to six digits for x within ±50, as (1 + y + y²/2) to the 2¹⁸ for y = x/2¹⁸.
func exp(x float64) float64 {
	y := product(x, 0x1p-18)
	result := 1 + y + product(y, y/2)
	for range 18 {
		result = product(result, result)
	}
	return result
}
