package optimum

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/finite"
)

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

// lineSearch returns a t at which φ(t) = f(x + t·direction) is nearly least, given
// φ'(0). It reads the rows once, and then needs only their margins. It looks at
// derivatives alone, which stay accurate after differences of f are lost to rounding.
func (s *solver) lineSearch(initial float64) float64 {
	if s.directionZ == nil {
		s.directionZ = make([]float64, len(s.all))
	}
	s.allMargins(s.direction, s.directionZ)
	along, square := s.lambda*simdsgd.Dot(s.x, s.direction), 2*penalty(s.lambda, s.direction)

	work := s.work
	return root(initial, func(t float64) (float64, float64) {
		total := s.pass(len(s.all), nil, func(c *chunk) {
			dz := s.directionZ[c.from:c.to]
			slope, curvature := c.scratch[0][:len(dz)], c.scratch[1][:len(dz)]
			var z [maxChunk]float64
			copy(z[:], s.z[c.from:c.to])
			simdsgd.Axpy(t, dz, z[:len(dz)])
			s.derive(c.from, z[:len(dz)], slope, curvature)
			var first, second float64
			for k, change := range dz {
				first += slope[k] * change
				second += curvature[k] * change * change
			}
			c.totals = totals{first, second}
		})
		s.work = work // that pass read no rows
		return total[0]/s.n + along + t*square, total[1]/s.n + square
	})
}

// root returns a t ≥ 0 near the zero of a rising function whose value at 0 is
// initial < 0. It takes Newton steps from t = 1, within a bracket.
func root(initial float64, at func(t float64) (value, derivative float64)) float64 {
	low, high, t := 0.0, math.Inf(1), 1.0
	for range 60 {
		value, derivative := at(t)
		// Past the start of a flat stretch, going further would only make x longer.
		if flat := value >= 0 && derivative == 0; value >= initial/10 && value <= -initial/1000 && !flat {
			return t
		}
		if value < 0 {
			low = t
		} else {
			high = t
		}
		// Aiming just short of the zero keeps the step a descent.
		switch next := t - (value-initial/100)/derivative; {
		case math.IsInf(high, 1):
			t *= 8
			if next > low && next < t {
				t = next
			}
		case next > low && next < high:
			t = next
		case low == 0:
			t /= 8
		default:
			t = math.Sqrt(low) * math.Sqrt(high)
		}
	}
	return low
}
