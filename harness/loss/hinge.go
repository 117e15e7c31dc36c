package loss

import (
	"math"

	"github.com/simdsgd/simdsgd"
)

func init() { register(func(float64) Loss { return Hinge() }) }

// Hinge returns the loss max(0, 1 − yz).
func Hinge() Loss {
	return Loss{
		Name: "hinge", Kernel: simdsgd.Hinge(), Classifying: true,
		MaxSlope: 1, MaxCurvature: math.Inf(1),
		Sum: func(z, y []float64) (sum float64) {
			for i := range z {
				sum += max(0, 1-y[i]*z[i])
			}
			return sum
		},
		Curvature: func(float64) float64 { return 0 },
	}
}
