package bound

import "math"

// Choice is a step size with the C that goes with it.
type Choice struct{ Step, C float64 }

// Fixed returns the given constant step with the least C for that many steps.
func (p Problem) Fixed(step float64, steps int64) Choice {
	return Choice{step, p.GradientBound(step, steps)}
}

// Decaying returns the first step, 1/λ, of both decaying schedules.
func (p Problem) Decaying() Choice { return Choice{1 / p.Lambda, p.boundedLossC()} }

// Horizon returns α = R/(C√T), which makes mean-gap equal RC/√T at step T.
func (p Problem) Horizon(steps int64) Choice {
	c := p.boundedLossC()
	if p.Smooth() {
		c = min(c, p.Sigma+math.Sqrt(3)*p.LMax*p.R)
	}
	return Choice{p.R / (c * math.Sqrt(float64(steps))), c}
}

// Automatic returns the step that minimises the distance bound at the last
// step. If that bound cannot fall in so few steps, or μ is 0, it starts from the
// horizon step instead and reports false.
func (p Problem) Automatic(steps int64) (choice Choice, falls bool) {
	step := p.Horizon(steps).Step
	if q := p.StepsToFall() / float64(steps); q < 1 && steps >= 2 {
		step, falls = -math.Expm1(math.Log(q)/float64(steps-1))/(2*p.Mu), true
	}
	step = min(step, 1/(4*p.Mu))
	if p.Smooth() {
		step = min(step, 1/(2*p.LMax))
	}
	return p.Fixed(step, steps), falls
}

// StepsToFall returns C₀²/(4μ²R²), the length beyond which some step makes the
// distance bound fall. At T times that, the best one ends at (1 + ln T)/T of its start.
func (p Problem) StepsToFall() float64 {
	c := min(p.boundedLossC(), p.stronglyConvexC(1/(2*p.LMax)))
	root := c / (2 * p.Mu * p.R)
	return root * root
}
