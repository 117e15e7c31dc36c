package optimum

import (
	"math"

	"github.com/simdsgd/simdsgd"
)

// lineSearch returns a t at which φ(t) = f(x + t·direction) is nearly least, given
// φ'(0). It reads the rows once, and then needs only their margins. It looks at
// derivatives alone, which stay accurate after differences of f are lost to rounding.
func (s *solver) lineSearch(initial float64) float64 {
	if s.change == nil {
		s.change = make([]float64, len(s.all))
	}
	s.allMargins(s.direction, s.change)
	along, square := s.lambda*simdsgd.Dot(s.x, s.direction), 2*penalty(s.lambda, s.direction)

	return root(initial, func(t float64) (float64, float64) {
		defer func(work float64) { s.work = work }(s.work) // these passes read no rows
		total := s.pass(len(s.all), nil, func(c *chunk) {
			dz := s.change[c.from:c.to]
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
