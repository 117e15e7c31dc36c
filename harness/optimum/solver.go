package optimum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A solver minimises f by two methods. First comes one whose steps are cheap:
// [solver.lbfgs] for a smooth loss, [solver.dualAscent] for one with a kink. If
// that slows down, Newton's method goes on from there, on a [smoothing] of any kink.
type solver struct {
	*data
	options   Options
	mu        float64
	smoothing *smoothing // nil for a smooth loss
	system    *system

	point
	trial      point
	direction  []float64
	z          []float64 // the margins at the point last evaluated
	directionZ []float64 // the margins of the direction, once a search has needed them

	iterations  int
	fraction    float64 // the most that has been reported
	lower       float64 // the greatest lower bound on f* so far
	decrement   float64 // how much the last Newton step predicted that f would fall
	trustRadius float64 // a limit on the size of a step, in margins
	fullSteps   bool    // whether the last step had about the length Newton's method gave it
}

func newSolver(d *data, mu float64, options Options) *solver {
	if options.Tolerance == 0 {
		options.Tolerance = 1e-13
		if d.passWork() < 32<<10 {
			options.Tolerance = 1e-24
		}
	}
	// The budget makes every solve end: seconds on small data, and this many passes on large.
	d.budget = d.work + max(3000*d.passWork(), 2e10)
	if mu == 0 {
		d.budget = d.work + max(400*d.passWork(), 4e9)
	}
	return &solver{
		data: d, options: options, mu: mu,
		system:    &system{data: d, curvature: make([]float64, len(d.all)), rows: make([]int32, len(d.all))},
		point:     point{value: d.startValue, x: d.vector(), gradient: d.vector()},
		trial:     point{x: d.vector(), gradient: d.vector()},
		direction: d.vector(), z: make([]float64, len(d.all)),
		decrement: d.startValue, trustRadius: 10 * floats.Norm(d.labels, math.Inf(1)), fullSteps: true,
	}
}

// minimiseLinearProgram is for a loss with a kink and λ = 0, whose minimisers can be
// as long as one likes. A slight penalty picks a short one, which is what the
// bounds want. It is lowered until it is a negligible part of the objective.
func (s *solver) minimiseLinearProgram() {
	const maxPenalties = 5
	squares := slices.Sorted(slices.Values(s.columnSquares))
	squares = slices.DeleteFunc(squares, func(square float64) bool { return square == 0 })
	lambda := 1.0
	if len(squares) > 0 {
		lambda = 1e-6 * squares[len(squares)/2]
	}
	s.options.Tolerance = max(s.options.Tolerance, 1e-9)
	best := point{x: s.vector(), value: s.startValue}
	for range maxPenalties {
		s.lambda = max(lambda, math.SmallestNonzeroFloat64)
		s.mu, s.lower, s.decrement = s.lambda, 0, s.startValue
		clear(s.x)
		s.minimise()
		added := penalty(s.lambda, s.x)
		if s.value-added < best.value {
			best.value = s.value - added
			copy(best.x, s.x)
		}
		if added <= 1e-4*s.startValue || s.exhausted() {
			break
		}
		lambda /= 100
	}
	s.lambda, s.mu, s.x = 0, 0, best.x
	s.evaluate(&s.point)
}

func (s *solver) minimise() {
	if s.loss.Smooth() {
		s.evaluate(&s.point)
		if s.mu > 0 {
			s.lbfgs()
		}
	} else {
		s.smoothing = newSmoothing(s.data)
		s.dualAscent()
	}
	s.newton()
}

func (s *solver) done() bool {
	const maxIterations = 2000
	if s.mu == 0 && s.loss.Asymptotic && s.value < 1e-6*s.startValue && s.separates() {
		return true // going on would only make x longer
	}
	return s.remaining() <= s.goal() || s.iterations >= maxIterations || s.exhausted()
}

// scale is what errors are relative to: f(x), unless that is 0 to rounding or μ is 0.
func (s *solver) scale() float64 {
	if s.mu == 0 {
		return s.startValue
	}
	return max(min(s.value, s.startValue), roundoff*s.startValue)
}

func (s *solver) goal() float64 { return s.options.Tolerance * s.scale() }

// descent returns how much the smoothed objective can still fall: a bound if μ > 0, else an estimate.
func (s *solver) descent() float64 {
	if s.mu == 0 {
		return s.decrement
	}
	return s.gradientNorm / (2 * s.mu) * s.gradientNorm
}

// remaining returns the same of f itself.
func (s *solver) remaining() float64 { return s.descent() + s.fenchelGap }

// error returns ε.
func (s *solver) error() float64 { return max(0, min(s.remaining(), s.value-s.lower)) }

// record counts a step and reports it.
func (s *solver) record() {
	s.iterations++
	if lower := s.value - s.error() - 64*roundoff*s.value; s.mu > 0 && lower > s.lower {
		s.lower = lower
	}
	if s.options.Progress == nil || s.ctx.Err() != nil {
		return
	}
	fraction := math.Log(s.error()/s.scale()) / math.Log(s.options.Tolerance)
	s.fraction = min(max(fraction, s.fraction), 1)
	s.options.Progress(s.fraction)
}
