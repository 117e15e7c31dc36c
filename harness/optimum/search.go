package optimum

import (
	"math"

	"github.com/simdsgd/simdsgd"
)

// search returns a t at which φ(t) = f(x + t·direction) is nearly least, given
// φ'(0). It reads the rows once, and then needs only their margins. It looks at
// derivatives alone, which stay accurate after differences of f are lost to rounding.
func (s *solver) search(initial float64) float64 {
	change := s.trial.z
	s.sweep(len(s.all), nil, func(b *block) { s.margins(s.all[b.from:b.to], s.direction, change[b.from:b.to]) })
	along, square := s.lambda*simdsgd.Dot(s.x, s.direction), 2*penalty(s.lambda, s.direction)

	return root(initial, func(t float64) (float64, float64) {
		defer func(work float64) { s.work = work }(s.work)
		total := s.sweep(len(s.all), nil, func(b *block) {
			dz := change[b.from:b.to]
			slope, curvature := b.scratch[0][:len(dz)], b.scratch[1][:len(dz)]
			var z [maxBlock]float64
			copy(z[:], s.z[b.from:b.to])
			simdsgd.Axpy(t, dz, z[:len(dz)])
			s.derive(b.from, z[:len(dz)], slope, curvature)
			var first, second float64
			for k, c := range dz {
				first += slope[k] * c
				second += curvature[k] * c * c
			}
			b.totals = totals{first, second}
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
		if value >= initial/10 && value <= -initial/1000 {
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
			if t *= 8; next > low && next < t {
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
