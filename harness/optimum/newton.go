package optimum

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/finite"
)

// roughSteps is how many steps may solve Newton's equations only roughly. A rough
// solution ignores rows that are much smaller than the others, and may never fit them.
const roughSteps = 100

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

// move goes along the direction, if it leads down, and leaves the old point in
// s.trial. If whole is set it first tries the whole step, which it keeps if no
// more than the given share of the slope is left.
func (s *solver) move(whole bool, share float64) bool {
	initial := simdsgd.Dot(s.gradient, s.direction)
	if !(initial < 0) || !finite.Is(initial) {
		return false
	}
	try := func(t float64) {
		floats.AddScaledTo(s.trial.x, s.x, t, s.direction)
		s.evaluate(&s.trial)
	}
	t := 1.0
	if whole {
		try(1)
		final := simdsgd.Dot(s.trial.gradient, s.direction)
		whole = math.Abs(final) <= -share*initial && s.trial.value <= s.value*(1+64*roundoff)
		if !whole {
			s.allMargins(s.x, s.z)
		}
	}
	if !whole {
		t = s.lineSearch(initial)
		try(t)
	}
	s.point, s.trial = s.trial, s.point
	s.adapt(t)
	return true
}

// adapt follows a step of t times the direction. Where few rows have curvature
// the direction can be far too long, and a smaller trust radius damps the next one.
func (s *solver) adapt(t float64) {
	s.fullSteps = t > 0.7 && t < 1.4
	if t > 0.7 {
		s.trustRadius *= 10
	} else if t < 0.3 {
		var size float64
		for j, square := range s.columnSquares {
			size += square * s.direction[j] * s.direction[j]
		}
		s.trustRadius = min(s.trustRadius, max(1000*t, 10)*math.Sqrt(size))
	}
}
