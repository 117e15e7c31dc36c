package describe

import (
	"math"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// margin is the product of a row with each model's weights, before their scale.
type margin struct {
	dot        vm.Vec
	correction *correction // nil unless the weights lag behind
}

// correction is gain·overlap, still to be added to a dot.
type correction struct{ gain, overlap vm.Vec }

// everyLane gives the lane of a sum the margin of its model.
func (r *rows) everyLane(v vm.Vec) vm.Vec {
	if v.Lanes < r.perLane.Lanes {
		return r.Load(r.Spread(r.perLane, v, 0))
	}
	return v
}

// times returns factor·m. The gain of a correction is the last to be known, so it comes in last.
func (r *rows) times(factor vm.Vec, m margin) vm.Vec {
	factor = factor.First(m.dot.Lanes)
	product := r.Mul(factor, m.dot)
	if c := m.correction; c != nil {
		r.MulAdd(product, c.gain, r.Mul(factor, c.overlap))
	}
	return r.everyLane(product)
}

// term returns one of the terms at an address, for every lane.
func (r *rows) term(terms vm.Reg, which abi.Term) vm.Vec {
	return r.perLane.At(terms.At(int(which) * abi.MaxLanes * r.size))
}

// gain returns the gain of the present update, as [abi.Term] defines it.
func (s steps) gain(label vm.Mem, m margin) vm.Vec {
	t, terms := s.perLane, s.Int(s.field("Terms"))
	scale := s.Mul(t.At(s.table.At(0)), s.term(terms, abi.Scale))
	rate := s.Mul(t.At(s.table.At(t.Bytes())), s.term(terms, abi.Rate))
	return s.gainAt(terms, s.forLanes(label), scale, rate, m)
}

// gainAt turns rate into −rate·ℓ'(scale·m, label), and returns it. What does not depend
// on the margin is computed apart from it, since the next step waits for this one.
func (r *rows) gainAt(terms vm.Reg, label, scale, rate vm.Vec, m margin) vm.Vec {
	term := func(which abi.Term) vm.Vec { return r.term(terms, which) }
	y := r.AtLeast(term(abi.LeastLabel), r.mulAdd(label, term(abi.LabelGain), term(abi.LabelBias)))
	r.either(r.Int(r.field("Logistic")), vm.Equal, vm.Imm(0), func() {
		sign := r.mulAdd(y, term(abi.Signed), term(abi.Unsigned))
		line := r.mulAdd(r.Mul(sign, term(abi.RampGain)), r.Sub(y, r.times(scale, m)), term(abi.RampBias))
		r.Set(rate, r.Mul(r.Mul(rate, sign), r.clamp(line, term(abi.RampLow), term(abi.RampHigh))))
	}, func() {
		exponent := r.times(r.Mul(r.Mul(y, y.Constant(math.Log2E)), scale), m)
		r.Set(rate, r.overOnePlusPower(r.Mul(rate, y), exponent))
	})
	return rate
}

// overOnePlusPower returns a/(1 + 2^x) for a finite x, to a few units in the last place.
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
	// Adding the rounder leaves n + bias in the low bits, to be shifted into the exponent.
	rounder := math.Ldexp(1.5, fraction) + bias
	rounded := c.Add(x, t.Constant(rounder))
	r := c.Sub(x, c.Sub(rounded, t.Constant(rounder)))
	// Only n is clamped, so that r need not wait. At the upper limit 2^n is +Inf,
	// and the result 0; at the lower, 1 + 2^x is 1. Beyond them r does not matter.
	power := c.ShiftBits(c.clamp(rounded, t.Constant(rounder-64), t.Constant(rounder+bias+1)), fraction)

	coefficients := []float64{1}
	for k := range degree {
		coefficients = append(coefficients, coefficients[k]*math.Ln2*float64(degree-k)/float64((2*degree-k)*(k+1)))
	}
	above, below := c.polynomials(coefficients, r)
	return c.Div(c.Mul(a, below), c.mulAdd(power, above, below))
}

// polynomials returns P(x) and P(−x), for P(x) = Σ coefficients[k]·x^k, by Estrin's scheme.
func (c *code) polynomials(coefficients []float64, x vm.Vec) (plus, minus vm.Vec) {
	var pluses, minuses []vm.Vec
	for k := 0; k < len(coefficients); k += 2 {
		plus, minus := c.Load(x.Constant(coefficients[k])), c.Load(x.Constant(coefficients[k]))
		if k+1 < len(coefficients) {
			c.MulAdd(plus, x, x.Constant(coefficients[k+1]))
			c.MulSub(minus, x, x.Constant(coefficients[k+1]))
		}
		pluses, minuses = append(pluses, plus), append(minuses, minus)
	}
	pairUp := func(terms []vm.Vec) (sums []vm.Vec) {
		for k := 0; k < len(terms); k += 2 {
			c.MulAdd(terms[k], x, terms[k+1])
			sums = append(sums, terms[k])
		}
		return sums
	}
	for len(pluses) > 1 {
		x = c.Mul(x, x)
		pluses, minuses = pairUp(pluses), pairUp(minuses)
	}
	return pluses[0], minuses[0]
}
