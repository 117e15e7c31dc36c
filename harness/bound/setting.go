package bound

import (
	"math"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/optimum"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// Setting is all that a bound may depend on, and all of it is known before the
// run. A constant that does not exist is +Inf.
type Setting struct {
	optimum.Optimum // the solver's answer x̂, with the constants of the problem

	StartValue, StartNorm float64 // f(x_0) and ‖x_0‖
	R                     float64 // ≥ ‖x_0 − x*‖

	Order   sgd.Order
	Hogwild bool
	Batch   int // b ≥ 1

	// The methods whose names begin with With set these two together.
	simdsgd.Scheme
	C float64 // C² ≥ E‖f_i'(x_k)‖² for every k of the run

	// coarse leaves out the C that follows from the distance bound. [Setting.Length] sets
	// it: result files are matched by length, so a sharper C must not move that.
	coarse bool
}

// gradientBound returns the least C that is known to hold for that many steps
// of at most the given size, or +Inf if there is none.
func (s Setting) gradientBound(step float64, steps int64) float64 {
	c := math.Inf(1)
	if step*s.Lambda <= 1 {
		c = min(s.boundedLossC(), s.nearOptimumC(step))
	}
	if s.Smooth() && step <= 1/(2*s.LMax) {
		c = min(c, s.Sigma+s.LMax*math.Hypot(s.R, step*s.Sigma*math.Sqrt(2*float64(steps))))
		c = min(c, s.stronglyConvexC(step))
	}
	return c
}

// boundedLossC holds for αλ ≤ 1, where x_k never leaves the ball of radius max(‖x_0‖, BA/λ).
func (s Setting) boundedLossC() float64 {
	switch {
	case math.IsInf(s.B, 1):
		return s.B
	case s.Lambda == 0:
		return s.B * math.Sqrt(s.MeanSquare)
	}
	return s.B*math.Sqrt(s.MeanSquare) + max(s.Lambda*s.StartNorm, s.B*s.A)
}

// nearOptimumC holds for a constant α < 1/(2μ). The distance bound with boundedLossC keeps
// E‖x_k − x*‖² ≤ r², so the regulariser's gradient is at most λ(‖x*‖ + r) in root mean square.
func (s Setting) nearOptimumC(step float64) float64 {
	if s.coarse || math.IsInf(s.B, 1) || s.Lambda == 0 || step >= 1/(2*s.Mu) {
		return math.Inf(1)
	}
	r := max(s.R, s.boundedLossC()*math.Sqrt(step/(2*s.Mu)))
	return s.B*math.Sqrt(s.MeanSquare) + s.Lambda*(s.Norm+s.Radius+r)
}

// stronglyConvexC holds for α ≤ 1/(2·LMax), where E‖x_k − x*‖² ≤ max(R², 2ασ²/μ).
func (s Setting) stronglyConvexC(step float64) float64 {
	if !s.Smooth() || s.Mu == 0 {
		return math.Inf(1)
	}
	return s.Sigma + s.LMax*max(s.R, s.Sigma*math.Sqrt(2*step/s.Mu))
}

// batchL is the expected smoothness of a minibatch.
func (s Setting) batchL() float64 {
	b := float64(s.Batch)
	return s.LMax/b + (1-1/b)*s.L
}

// batchVariance is the second moment of a minibatch's gradient at the optimum, or at the point that stands in for it.
func (s Setting) batchVariance() float64 {
	b := float64(s.Batch)
	return s.Sigma*s.Sigma/b + (1-1/b)*s.Gradient*s.Gradient
}
