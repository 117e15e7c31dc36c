package loss

import (
	"math"

	"github.com/simdsgd/simdsgd"
)

func init() { register(func(float64) Loss { return SquaredHinge() }) }

// SquaredHinge returns the loss max(0, 1 − yz)².
func SquaredHinge() Loss {
	return Loss{
		Name: "squared-hinge", Kernel: simdsgd.SquaredHinge(), Classifying: true,
		MaxSlope: math.Inf(1), MaxCurvature: 2,
		Sum: func(z, y []float64) (sum float64) {
			for i := range z {
				r := max(0, 1-y[i]*z[i])
				sum += r * r
			}
			return sum
		},
		Curvature: func(slope float64) float64 {
			if slope != 0 {
				return 2
			}
			return 0
		},
	}
}
