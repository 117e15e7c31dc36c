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
		sum:       logisticSum,
		curvature: func(slope float64) float64 { return math.Abs(slope) * (1 - math.Abs(slope)) },
	}
}

// logisticSum adds max(0, −yz) + log(1 + e^(−|yz|)), taking one logarithm of the
// product of many terms. It holds the product less 1, so that tiny terms count in full.
func logisticSum(z, y []float64) (sum float64) {
	const run = 512 // each factor is at most 2, so the product cannot overflow
	for len(z) > 0 {
		n := min(run, len(z))
		var linear, product float64
		for i, label := range y[:n] {
			t := label * z[i]
			e := math.Abs(t)
			if e < decayLimit {
				e = decay(e)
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
	decayLimit = 700 // keeps e^(−x) a normal number
	decayBits  = 9
	decaySteps = 1 << decayBits
	// The tabulated powers are ln 2/decaySteps apart. stepHigh has so few bits that its multiples are exact.
	stepHigh = 0x1.62e42fep-1 / decaySteps
	stepLow  = math.Ln2/decaySteps - stepHigh
)

// powers holds the bits of 2^(−k/decaySteps).
var powers = func() (table [decaySteps]uint64) {
	for k := range table {
		table[k] = math.Float64bits(math.Exp2(-float64(k) / decaySteps))
	}
	return table
}()

// decay returns e^(−x) for 0 ≤ x < decayLimit, within a few units of rounding. It is
// small enough to inline, which makes it several times as fast as [math.Exp].
func decay(x float64) float64 {
	const shift = 0x1.8p52 // adding it rounds to an integer, which lands in the low bits
	rounded := x*(decaySteps/math.Ln2) + shift
	k := math.Float64bits(rounded)
	rounded -= shift
	r := rounded*stepHigh - x + rounded*stepLow
	return math.Float64frombits(powers[k%decaySteps]-k>>decayBits<<52) * (1 + (r + r*r*(0.5+r*(1.0/6+r*(1.0/24)))))
}
