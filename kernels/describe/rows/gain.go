package rows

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
func (k *kernel) everyLane(v vm.Vec) vm.Vec {
	if v.Lanes < k.perLane.Lanes {
		return k.Load(k.Spread(k.perLane, v, 0))
	}
	return v
}

// times returns factor·m. The gain of a correction is the last to be known, so it comes in last.
func (k *kernel) times(factor vm.Vec, m margin) vm.Vec {
	factor = factor.First(m.dot.Lanes)
	product := k.Mul(factor, m.dot)
	if c := m.correction; c != nil {
		k.MulAdd(product, c.gain, k.Mul(factor, c.overlap))
	}
	return k.everyLane(product)
}

// derivative finds gains. It keeps as many of its constants in registers as there is room for.
type derivative struct {
	*kernel
	scale, rate vm.Vec // the terms, if the kernel has a table

	signBit, rounder, lowest, highest vm.Vec
	coefficients                      []vm.Vec
	fractionBits                      int
}

// newDerivative loads constants, before a loop that needs that many registers besides.
func (k *kernel) newDerivative(busy int, table bool) derivative {
	t, spare := k.perLane, k.Registers()-busy
	hold := func(v vm.Vec) vm.Vec {
		spare--
		if spare < 0 {
			return v
		}
		return k.Load(v)
	}
	d, bias, degree := derivative{kernel: k, fractionBits: 23}, 127.0, 3 // the approximant is within 7·10⁻⁹
	if t.Size == 8 {
		d.fractionBits, bias, degree = 52, 1023, 6 // within 2·10⁻¹⁹
	}
	// Adding the rounder to x leaves its nearest integer n, plus the bias, in the low bits.
	rounder := math.Ldexp(1.5, d.fractionBits) + bias
	d.rounder = hold(t.Constant(rounder))
	for i, coefficient := 0, 1.0; i <= degree; i++ {
		d.coefficients = append(d.coefficients, hold(t.Constant(coefficient)))
		coefficient *= math.Ln2 * float64(degree-i) / float64((2*degree-i)*(i+1))
	}
	// At the highest n, 2^n is +Inf; at the lowest, 1 + 2^n is 1.
	d.lowest, d.highest = hold(t.Constant(rounder-64)), hold(t.Constant(rounder+bias+1))
	d.signBit = hold(t.Constant(math.Copysign(0, -1)))
	if table && spare >= 2 {
		terms := k.Int(k.field("Terms"))
		d.scale, d.rate = hold(k.term(terms, abi.Scale)), hold(k.term(terms, abi.Rate))
	}
	return d
}

// term returns one of the terms at an address, for every lane.
func (k *kernel) term(terms vm.Reg, which abi.Term) vm.Vec {
	return k.perLane.At(terms.At(int(which) * abi.MaxLanes * k.FloatSize))
}

// gain returns the gain of the update at a place in the table, as [abi.Term] defines it.
func (d derivative) gain(table vm.Reg, label vm.Mem, m margin) vm.Vec {
	t, scale, rate := d.perLane, d.scale, d.rate
	if scale.Lanes == 0 {
		terms := d.Int(d.field("Terms"))
		scale, rate = d.term(terms, abi.Scale), d.term(terms, abi.Rate)
	}
	scale, rate = d.Mul(scale, t.At(table.At(0))), d.Mul(rate, t.At(table.At(t.Bytes())))
	return d.gainAt(d.forLanes(label), scale, scale, rate, m)
}

// gainAt turns rate into −rate·ℓ'(scale·m, label), and returns it; binaryScale is scale·log₂e. What does
// not depend on the margin is computed apart from it, since the next step waits for this one.
func (d derivative) gainAt(label, scale, binaryScale, rate vm.Vec, m margin) vm.Vec {
	d.Either(d.field("Logistic"), vm.Equal, vm.Imm(0), func() {
		terms := d.Int(d.field("Terms"))
		term := func(which abi.Term) vm.Vec { return d.term(terms, which) }
		sign := d.Bitwise(vm.BitAnd, label, term(abi.SignMask))
		y := d.Bitwise(vm.BitOr, d.Bitwise(vm.BitAnd, label, term(abi.LabelMask)), term(abi.LabelBits))
		line := d.FMA(d.Bitwise(vm.BitXor, sign, term(abi.RampGain)), d.Sub(y, d.times(scale, m)), term(abi.RampBias))
		d.Set(rate, d.Mul(d.Bitwise(vm.BitXor, rate, sign), d.clamp(line, term(abi.RampLow), term(abi.RampHigh))))
	}, func() {
		sign := d.Bitwise(vm.BitAnd, label, d.signBit)
		exponent := d.times(d.Bitwise(vm.BitXor, binaryScale, sign), m)
		d.Set(rate, d.overOnePlusPower(d.Bitwise(vm.BitXor, rate, sign), exponent))
	})
	return rate
}

// clamp limits v to [low, high], and keeps a NaN.
func (d derivative) clamp(v, low, high vm.Vec) vm.Vec { return d.AtMost(d.AtLeast(v, low), high) }

// overOnePlusPower returns a/(1 + 2^x) for a finite x, to a few units in the last place.
//
// With x = n + r and n the nearest integer, 2^r is the Padé approximant
// P(r)/P(−r), so the result is a·P(−r)/(P(−r) + 2^n·P(r)). The one division that
// was needed anyway thus halves the degree of the polynomial.
func (d derivative) overOnePlusPower(a, x vm.Vec) vm.Vec {
	rounded := d.Add(x, d.rounder)
	r := d.Sub(x, d.Sub(rounded, d.rounder))
	// Only n is clamped, so that r need not wait. Beyond the limits of n, r does not matter.
	power := d.ShiftBits(d.clamp(rounded, d.lowest, d.highest), d.fractionBits)
	above, below := d.polynomials(r)
	numerator := d.Mul(a, below)
	d.MulAdd(below, power, above)
	return d.Div(numerator, below)
}

// polynomials returns P(x) and P(−x).
func (d derivative) polynomials(x vm.Vec) (plus, minus vm.Vec) {
	square := d.Mul(x, x)
	if c := d.coefficients; len(c) == 4 && c[3].InRegister() { // two more operations, but three cycles sooner
		plusLow, minusLow := d.plusAndMinus(c[0], x, c[1])
		plusHigh, minusHigh := d.plusAndMinus(c[2], x, c[3])
		d.MulAdd(plusLow, square, plusHigh)
		d.MulAdd(minusLow, square, minusHigh)
		return plusLow, minusLow
	}
	var parts [2][]vm.Vec // the even and the odd coefficients
	for k, c := range d.coefficients {
		parts[k%2] = append(parts[k%2], c)
	}
	return d.plusAndMinus(d.estrin(parts[0], square), x, d.estrin(parts[1], square))
}

// plusAndMinus returns a + x·b and a − x·b.
func (d derivative) plusAndMinus(a, x, b vm.Vec) (plus, minus vm.Vec) {
	minus = d.Load(a)
	d.MulSub(minus, x, b)
	return d.FMA(x, b, a), minus
}

// estrin returns Σ coefficients[k]·x^k for up to four coefficients, by Estrin's scheme.
func (d derivative) estrin(coefficients []vm.Vec, x vm.Vec) vm.Vec {
	switch len(coefficients) {
	case 1:
		return coefficients[0]
	case 2:
		return d.FMA(x, coefficients[1], coefficients[0])
	default:
		return d.FMA(d.Mul(x, x), d.estrin(coefficients[2:], x), d.estrin(coefficients[:2], x))
	}
}
