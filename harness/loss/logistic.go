package loss

import (
	"math"

	"github.com/simdsgd/simdsgd"
)

func init() { register(func(float64) Loss { return Logistic() }) }

// Logistic returns the loss log(1 + e^(−yz)).
func Logistic() Loss {
	return Loss{
		Name: "logistic", Kernel: simdsgd.Logistic(), Classifying: true, Asymptotic: true,
		MaxSlope: 1, MaxCurvature: 0.25,
		Sum:       logisticSum,
		Curvature: func(slope float64) float64 { return math.Abs(slope) * (1 - math.Abs(slope)) },
	}
}

// logisticSum adds max(0, −yz) + log(1 + e^(−|yz|)), taking one logarithm of the
// product of many terms. It holds the product less 1, so that tiny terms count in full.
func logisticSum(z, y []float64) (sum float64) {
	const factors = 512 // each factor is at most 2, so the product cannot overflow
	for len(z) > 0 {
		n := min(factors, len(z))
		var linear, product float64
		for i, label := range y[:n] {
			t := label * z[i]
			e := math.Abs(t)
			if e < expLimit {
				e = expMinus(e)
			} else {
				e = math.Exp(-e)
			}
			linear -= min(0, t)
			product = product*(1+e) + e
		}
		sum += linear + math.Log1p(product)
		z, y = z[n:], y[n:]
	}
	return sum
}

const (
	expLimit  = 700 // keeps e^(−x) a normal number
	tableBits = 9
	tableSize = 1 << tableBits
	// The tabulated powers are ln 2/tableSize apart. stepHigh has so few bits that its multiples are exact.
	stepHigh = 0x1.62e42fep-1 / tableSize
	stepLow  = math.Ln2/tableSize - stepHigh
)

// powers holds the bits of 2^(−k/tableSize).
var powers = func() (table [tableSize]uint64) {
	for k := range table {
		table[k] = math.Float64bits(math.Exp2(-float64(k) / tableSize))
	}
	return table
}()

// expMinus returns e^(−x) for 0 ≤ x < expLimit, within a few units of rounding. It is
// small enough to inline, which makes it several times as fast as [math.Exp].
func expMinus(x float64) float64 {
	const shift = 0x1.8p52 // adding it rounds to an integer, which lands in the low bits
	rounded := x*(tableSize/math.Ln2) + shift
	k := math.Float64bits(rounded)
	rounded -= shift
	r := rounded*stepHigh - x + rounded*stepLow
	return math.Float64frombits(powers[k%tableSize]-k>>tableBits<<52) * (1 + (r + r*r*(0.5+r*(1.0/6+r*(1.0/24)))))
}
