package loss

import (
	"math"

	"github.com/simdsgd/simdsgd"
)

func init() { register(Huber) }

// Huber returns the loss that, for r = z − y, is r²/2 if |r| ≤ δ and δ|r| − δ²/2 beyond.
func Huber(delta float64) Loss {
	return Loss{
		Name: "huber", Delta: delta, Kernel: simdsgd.Huber(delta),
		MaxSlope: delta, MaxCurvature: 1,
		Sum: func(z, y []float64) (sum float64) {
			for i := range z {
				r := math.Abs(z[i] - y[i])
				slope := min(r, delta)
				sum += slope * (r - slope/2)
			}
			return sum
		},
		Curvature: func(slope float64) float64 {
			if math.Abs(slope) < delta {
				return 1
			}
			return 0
		},
	}
}
