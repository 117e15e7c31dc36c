package bound

import (
	"fmt"
	"math"

	"github.com/simdsgd/simdsgd"
)

// The values of [simdsgd.Scheme.Decay] that, from a first step of 1/λ, give the two decaying steps.
const (
	pegasosDecay  = 1   // α_k = 1/(λ(k+1))
	weightedDecay = 0.5 // α_k = 2/(λ(k+2))
)

// WithStep returns s with a constant step, and the least C for that many steps.
func (s Setting) WithStep(step float64, steps int64) Setting {
	s.Step, s.C = step, s.gradientBound(step, steps)
	return s
}

// WithDecayingStep returns s with α_k = 1/(λ(k+1)).
func (s Setting) WithDecayingStep() Setting {
	s.Step, s.Decay, s.C = 1/s.Lambda, pegasosDecay, s.boundedLossC()
	return s
}

// WithWeightedStep returns s with α_k = 2/(λ(k+2)), and the average that weights x_k by k+1.
func (s Setting) WithWeightedStep() Setting {
	s = s.WithDecayingStep()
	s.Decay, s.Average = weightedDecay, simdsgd.WeightedAverage
	return s
}

// WithHorizonStep returns s with α = R/(C√T), which makes mean-gap equal RC/√T at step T.
func (s Setting) WithHorizonStep(steps int64) Setting {
	stepFor := func(c float64) float64 { return s.R / (c * math.Sqrt(float64(steps))) }
	// nearOptimumC grows with the step, so it is taken at a step that is no smaller than the final one.
	s.C = min(s.boundedLossC(), s.nearOptimumC(stepFor(s.nearOptimumC(0))))
	if s.Smooth() {
		s.C = min(s.C, s.Sigma+math.Sqrt(3)*s.LMax*s.R)
	}
	s.Step = stepFor(s.C)
	return s
}

// WithAutomaticStep returns s with the step that minimises the distance bound at
// the last step. If that bound cannot fall in so few steps, or μ is 0, it starts
// from the horizon step instead, and the note says so.
func (s Setting) WithAutomaticStep(steps int64) (_ Setting, note string) {
	step := s.WithHorizonStep(steps).Step
	switch q := s.stepsToFall() / float64(steps); {
	case s.Mu == 0:
		note = "With μ = 0 there is no distance bound to minimise, so the automatic step is the horizon step."
	case q < 1 && steps >= 2:
		step = -math.Expm1(math.Log(q)/float64(steps-1)) / (2 * s.Mu)
	default:
		note = fmt.Sprintf("The run is too short for the distance bound to fall, which takes over %.2g steps, so the automatic step is the horizon step.", max(1, s.stepsToFall()))
	}
	step = min(step, 1/(4*s.Mu))
	if s.Smooth() {
		step = min(step, 1/(2*s.LMax))
	}
	return s.WithStep(step, steps), note
}

// stepsToFall returns C₀²/(4μ²R²), the length beyond which some step makes the
// distance bound fall. At T times that, the best one ends at (1 + ln T)/T of its start.
func (s Setting) stepsToFall() float64 {
	c := min(s.boundedLossC(), s.nearOptimumC(0), s.stronglyConvexC(1/(2*s.LMax)))
	root := c / (2 * s.Mu * s.R)
	return root * root
}

// StartIsOptimal reports whether the solver cannot tell x_0 from x*. No step then follows from the bounds.
func (s Setting) StartIsOptimal() bool {
	if s.Mu == 0 {
		return s.StartValue-s.Value <= valueResolution*s.StartValue
	}
	cancellation := 1e-14 * s.Sigma / s.Mu // how far x̂ moves when the rows' gradients cancel only to rounding
	return s.R == 0 || s.Certified && s.R <= 2*s.Radius+cancellation
}
