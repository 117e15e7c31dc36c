package optimum

import (
	"math"

	"github.com/simdsgd/simdsgd"
)

// roughSteps is how many steps may solve Newton's equations only roughly. A rough
// solution ignores rows that are much smaller than the others, and may never fit them.
const roughSteps = 100

// newton takes Newton steps until the problem is solved, or they gain no more.
func (s *solver) newton() {
	const maxStalls = 8 // steps in a row that gain no more than rounding would
	for stalls, best := 0, math.Inf(1); stalls < maxStalls && !s.done(); {
		// On badly scaled data rounding keeps the gradient large, and only the
		// decrement tells that the smoothed problem is solved.
		if s.smoothing != nil && min(s.descent(), 1e6*s.decrement) <= s.fenchelGap {
			s.smoothing.tighten(s.z, s.labels, s.system.curvature, s.fenchelGap)
			s.evaluate(&s.point)
		}
		before := s.value
		s.newtonStep()
		s.record()
		stalls++
		if r := s.remaining(); r < best/2 || math.Abs(before-s.value) > 1e-14*s.startValue {
			stalls, best = 0, min(best, r)
		}
	}
}

// newtonStep moves the point along a Newton direction.
func (s *solver) newtonStep() {
	var steepness float64 // the gradient's norm, were each column scaled to unit size
	for j, square := range s.columnSquares {
		if square > 0 {
			steepness += s.gradient[j] / square * s.gradient[j]
		}
	}
	steepness = math.Sqrt(steepness)
	// Solve roughly when far off, and never more finely than the goal needs.
	accuracy := min(0.2, max(math.Pow(s.descent()/s.scale(), 0.25), 0.5*math.Sqrt(s.goal()/s.descent())))
	if s.iterations > roughSteps {
		accuracy = min(accuracy, 1e-6)
	}
	s.system.prepare(steepness / s.trustRadius)
	s.system.conjugateGradients(s.gradient, accuracy, s.direction)
	if s.exhausted() {
		return
	}
	s.decrement = -simdsgd.Dot(s.gradient, s.direction) / 2
	s.move(s.fullSteps && s.smoothing == nil, 1.0/3)
}
