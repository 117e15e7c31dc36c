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
			e := math.Exp(-math.Abs(t))
			linear -= min(0, t)
			product = product*(1+e) + e
		}
		sum += linear + math.Log1p(product)
		z, y = z[n:], y[n:]
	}
	return sum
}
