package optimum

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
)

// A solver minimises f by Newton's method. A loss with a kink is smoothed first: see [smoothing].
type solver struct {
	*data
	options   Options
	mu, start float64
	smoothing *smoothing // nil for a smooth loss
	system    *system

	point
	trial     point
	direction []float64

	iterations int
	lower      float64 // the greatest lower bound on f* so far
	decrement  float64 // how much the last Newton step promised to gain
	reach      float64 // a limit on the size of a step, in margins
	fullSteps  bool    // whether the last step had about the length Newton's method gave it
}

// A point is x, and what a pass over the rows tells of it.
type point struct {
	x, gradient []float64
	z           []float64 // the margins
	norm        float64   // of the gradient
	value       float64   // f(x)
	slack       float64   // the part of the duality gap that is due to smoothing
}

func newSolver(d *data, mu, start float64, options Options) *solver {
	if options.Tolerance == 0 {
		options.Tolerance = 1e-13
		if d.pass() < 32<<10 {
			options.Tolerance = 1e-24
		}
	}
	// The budget makes every solve end: seconds on small data, and this many passes on large.
	d.budget = d.work + max(3000*d.pass(), 2e10)
	if mu == 0 {
		d.budget = d.work + max(300*d.pass(), 2e9)
	}
	n := len(d.all)
	s := &solver{
		data: d, options: options, mu: mu, start: start, system: newSystem(d),
		point:     point{value: start, x: d.vector(), gradient: d.vector(), z: make([]float64, n)},
		trial:     point{x: d.vector(), gradient: d.vector(), z: make([]float64, n)},
		direction: d.vector(),
		decrement: start, reach: 1e4 * floats.Norm(d.labels, math.Inf(1)), fullSteps: true,
	}
	if !d.loss.Smooth() {
		s.smoothing = newSmoothing(d)
	}
	return s
}

func (s *solver) run() {
	if s.smoothing != nil && s.lambda > 0 {
		s.ascend()
	} else {
		s.evaluate(&s.point)
	}
	if s.smoothing == nil && s.mu > 0 {
		s.descend()
	}
	const maxStalls = 8 // steps in a row that gain no more than rounding would
	for stalls, best := 0, math.Inf(1); stalls < maxStalls && !s.done(); {
		// On badly scaled data rounding keeps the gradient large, and only the decrement tells that a step gains nothing.
		if s.smoothing != nil && min(s.descent(), 1e6*s.decrement) <= s.slack {
			s.smoothing.tighten(s.z, s.labels, s.slack)
			s.evaluate(&s.point)
		}
		before := s.value
		s.step()
		s.record()
		stalls++
		if r := s.remaining(); r < best/2 || math.Abs(before-s.value) > 1e-14*s.start {
			stalls, best = 0, min(best, r)
		}
	}
}

func (s *solver) done() bool {
	const maxIterations = 2000
	if s.mu == 0 && s.loss.Asymptotic && s.value < 1e-6*s.start && s.separates() {
		return true // going on would only make x longer
	}
	return s.remaining() <= s.goal() || s.iterations >= maxIterations || s.exhausted()
}

// scale is what errors are relative to: f(x), unless that is 0 to rounding or there is no certificate to earn.
func (s *solver) scale() float64 {
	if s.mu == 0 {
		return s.start
	}
	return max(min(s.value, s.start), roundoff*s.start)
}

func (s *solver) goal() float64 { return s.options.Tolerance * s.scale() }

// descent returns how much the smoothed objective can still fall: a bound if μ > 0, else an estimate.
func (s *solver) descent() float64 {
	if s.mu == 0 {
		return s.decrement
	}
	return s.norm / (2 * s.mu) * s.norm
}

// remaining returns the same of f itself.
func (s *solver) remaining() float64 { return s.descent() + s.slack }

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
	s.options.Progress(Progress{s.iterations, s.value, s.error(), min(max(fraction, 0), 1)})
}

// derive sets the first and second derivatives of the losses of the rows from
// first on, at margins z, and returns their smoothing's share of the duality gap.
func (s *solver) derive(first int, z, slope, curvature []float64) (slack float64) {
	y := s.labels[first:][:len(z)]
	if s.smoothing != nil {
		return s.smoothing.derive(first, z, y, slope, curvature)
	}
	for k := range z {
		slope[k] = s.loss.Kernel.Derivative(z[k], y[k])
		curvature[k] = s.loss.Curvature(slope[k])
	}
	return 0
}

// evaluate completes p from p.x, in one pass.
func (s *solver) evaluate(p *point) {
	total := s.sweep(len(s.all), p.gradient, func(b *block) {
		rows, z, slope := s.all[b.from:b.to], p.z[b.from:b.to], b.scratch[0][:b.to-b.from]
		s.margins(rows, p.x, z)
		b.totals[0] = s.loss.Sum(z, s.labels[b.from:b.to])
		b.totals[1] = s.derive(b.from, z, slope, s.system.curvature[b.from:b.to])
		s.addRows(rows, slope, b.sum)
	})
	simdsgd.Scale(1/s.n, p.gradient)
	simdsgd.Axpy(s.lambda, p.x, p.gradient)
	p.norm = norm(p.gradient)
	p.value, p.slack = total[0]/s.n+penalty(s.lambda, p.x), total[1]/s.n
}

// step moves the point along a Newton direction.
func (s *solver) step() {
	var steepness float64 // the gradient's norm, were each column scaled to unit size
	for j, square := range s.columnSquares {
		if square > 0 {
			steepness += s.gradient[j] / square * s.gradient[j]
		}
	}
	steepness = math.Sqrt(steepness)
	accuracy := min(0.2, max(math.Pow(s.descent()/s.scale(), 0.25), 0.5*math.Sqrt(s.goal()/s.descent())))
	s.system.prepare(steepness / s.reach)
	s.system.solve(s.gradient, accuracy, s.direction)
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
	if !(initial < 0) || !finite(initial) {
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
	}
	if !whole {
		t = s.search(initial)
		try(t)
	}
	s.point, s.trial = s.trial, s.point
	s.adapt(t)
	return true
}

// adapt follows a step of t times the direction. Where few rows have curvature
// the direction can be far too long, and a shorter reach damps the next one.
func (s *solver) adapt(t float64) {
	s.fullSteps = t > 0.7 && t < 1.4
	if t > 0.7 {
		s.reach *= 10
	} else if t < 0.3 {
		var size float64
		for j, square := range s.columnSquares {
			size += square * s.direction[j] * s.direction[j]
		}
		s.reach = min(s.reach, max(1000*t, 10)*math.Sqrt(size))
	}
}
