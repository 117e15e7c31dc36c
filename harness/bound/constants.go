package bound

import "math"

// Problem is what is known before the run. With x̂ the solver's answer, L, LMax,
// R and Sigma err upwards and Mu downwards. A constant that does not exist is +Inf.
type Problem struct {
	Rows       int
	Lambda, Mu float64
	B          float64 // ≥ |ℓ'|
	A          float64 // max ‖a_i‖
	MeanSquare float64 // Ā², the mean of ‖a_i‖²
	L, LMax    float64 // smoothness of f, and of every f_i
	R          float64 // ≥ ‖x_0 − x*‖
	Sigma      float64 // σ² ≥ mean ‖f_i'(x*)‖²

	Start, StartNorm float64 // f(x_0) and ‖x_0‖
	Value, Norm      float64 // f(x̂) and ‖x̂‖
	Low              float64 // ≤ f*; 0 when Mu is
	Radius           float64 // e ≥ ‖x̂ − x*‖; 0 when Mu is
}

// Smooth reports whether the loss has a bounded second derivative.
func (p Problem) Smooth() bool { return !math.IsInf(p.LMax, 1) }

// Schedule is how the step changes during a run.
type Schedule uint8

// The schedules.
const (
	Constant Schedule = iota
	Decay             // α_k = 1/(λ(k+1))
	Weighted          // α_k = 2/(λ(k+2)), with x_k weighted by k+1 in the average
)

// Sampling is how a run comes by its rows.
type Sampling uint8

// The kinds of sampling.
const (
	Independent Sampling = iota // uniform, with replacement
	Shuffled                    // a new permutation each epoch
	Cyclic                      // file order
	LockFree                    // threads that race on one model
)

// Setting is a problem and the way SGD runs on it: all that a bound may depend on.
type Setting struct {
	Problem
	Schedule Schedule
	Sampling Sampling
	Step     float64 // α, or α_0 if it decays
	Batch    int     // b ≥ 1
	C        float64 // C² ≥ E‖f_i'(x_k)‖² for every k of the run
	Roundoff float64 // of the weights
}

// GradientBound returns the least C that is known to hold for that many steps
// of at most the given size, or +Inf if there is none.
func (p Problem) GradientBound(step float64, steps int64) float64 {
	c := math.Inf(1)
	if step*p.Lambda <= 1 {
		c = p.boundedLossC()
	}
	if p.Smooth() && step <= 1/(2*p.LMax) {
		c = min(c, p.Sigma+p.LMax*math.Hypot(p.R, step*p.Sigma*math.Sqrt(2*float64(steps))))
		c = min(c, p.stronglyConvexC(step))
	}
	return c
}

// boundedLossC holds for αλ ≤ 1, where x_k never leaves the ball of radius max(‖x_0‖, BA/λ).
func (p Problem) boundedLossC() float64 {
	switch {
	case math.IsInf(p.B, 1):
		return p.B
	case p.Lambda == 0:
		return p.B * math.Sqrt(p.MeanSquare)
	}
	return p.B*math.Sqrt(p.MeanSquare) + max(p.Lambda*p.StartNorm, p.B*p.A)
}

// stronglyConvexC holds for α ≤ 1/(2·LMax), where E‖x_k − x*‖² ≤ max(R², 2ασ²/μ).
func (p Problem) stronglyConvexC(step float64) float64 {
	if !p.Smooth() || p.Mu == 0 {
		return math.Inf(1)
	}
	return p.Sigma + p.LMax*max(p.R, p.Sigma*math.Sqrt(2*step/p.Mu))
}

// batchL is the expected smoothness of a minibatch.
func (s Setting) batchL() float64 {
	b := float64(s.Batch)
	return s.LMax/b + (1-1/b)*s.L
}

// batchVariance is the variance of a minibatch's gradient at the optimum.
func (s Setting) batchVariance() float64 { return s.Sigma * s.Sigma / float64(s.Batch) }
