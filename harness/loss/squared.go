package loss

import (
	"math"

	"github.com/simdsgd/simdsgd"
)

func init() { register(func(float64) Loss { return Squared() }) }

// Squared returns the loss (z − y)²/2.
func Squared() Loss {
	return Loss{
		Name: "squared", Kernel: simdsgd.Squared(),
		MaxSlope: math.Inf(1), MinCurvature: 1, MaxCurvature: 1,
		Sum: func(z, y []float64) (sum float64) {
			for i := range z {
				r := z[i] - y[i]
				sum += r * r
			}
			return sum / 2
		},
		Curvature: func(float64) float64 { return 1 },
	}
}
