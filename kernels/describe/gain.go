package describe

import (
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

// gain returns −rate·ℓ'(scale·dot, y) for the present row. What
// does not depend on dot is computed apart from it, since the next step waits for this one.
func (s steps) gain(dot vm.Vec) vm.Vec {
	t, at := s.perLane, s.Int(s.get(fieldTerms))
	term := func(name string) vm.Vec { return t.At(at.At(slices.Index(terms, name) * bundleLength * t.Size)) }
	if dot.Lanes < t.Lanes {
		dot = s.Spread(t, dot, 0)
	}
	y := s.forLanes(s.layout.label())
	scale := s.Mul(t.At(s.table.At(0)), term("Scale"))
	gain := s.Mul(t.At(s.table.At(t.Bytes())), term("Rate"))

	s.either(s.Int(s.get(fieldLogistic)), vm.Equal, vm.Imm(0), func() {
		sign := s.mulAdd(y, term("Signed"), term("Unsigned"))
		line := s.mulAdd(s.Mul(sign, term("Gain")), s.Sub(y, s.Mul(scale, dot)), term("Bias"))
		s.Set(gain, s.Mul(s.Mul(gain, sign), s.Clamp(line, term("Low"), term("High"))))
	}, func() {
		exponent := s.Mul(s.Mul(s.Mul(y, t.Constant(math.Log2E)), scale), dot)
		s.Set(gain, s.overOnePlusPower(s.Mul(gain, y), exponent))
	})
	return gain
}

// overOnePlusPower returns a/(1 + 2^x), to a few units in the last place.
//
// With x = n + r and n the nearest integer, 2^r is the Padé approximant
// P(r)/P(−r), so the result is a·P(−r)/(P(−r) + 2^n·P(r)). The one division that
// was needed anyway thus halves the degree of the polynomial.
func (c *code) overOnePlusPower(a, x vm.Vec) vm.Vec {
	t := x.Type
	fraction, bias, degree := 23, 127.0, 3 // the approximant is within 7·10⁻⁹
	if t.Size == 8 {
		fraction, bias, degree = 52, 1023, 6 // within 2·10⁻¹⁹
	}
	// At the upper limit 2^n is +Inf, and the result 0; at the lower, 1 + 2^x is 1.
	x = c.Clamp(x, t.Constant(-64), t.Constant(bias+1))
	// Adding the rounder leaves n + bias in the low bits, to be shifted into the exponent.
	rounder := t.Constant(math.Ldexp(1.5, fraction) + bias)
	rounded := c.Add(x, rounder)
	r := c.Sub(x, c.Sub(rounded, rounder))

	var even, odd []float64
	for k, coefficient := 0, 1.0; k <= degree; k++ {
		if k%2 == 0 {
			even = append(even, coefficient)
		} else {
			odd = append(odd, coefficient)
		}
		coefficient *= math.Ln2 * float64(degree-k) / float64((2*degree-k)*(k+1))
	}
	square := c.Mul(r, r)
	below, odds := c.polynomial(even, square), c.polynomial(odd, square)
	above := c.mulAdd(r, odds, below)
	c.MulSub(below, r, odds)
	return c.Div(c.Mul(a, below), c.mulAdd(c.ShiftBits(rounded, fraction), above, below))
}

// polynomial returns Σ coefficients[k]·x^k for two to four coefficients, by Estrin's scheme.
func (c *code) polynomial(coefficients []float64, x vm.Vec) vm.Vec {
	switch len(coefficients) {
	case 1:
		return x.Constant(coefficients[0])
	case 2:
		return c.mulAdd(x, x.Constant(coefficients[1]), x.Constant(coefficients[0]))
	default:
		return c.mulAdd(c.Mul(x, x), c.polynomial(coefficients[2:], x), c.polynomial(coefficients[:2], x))
	}
}
