package optimum

import "github.com/simdsgd/simdsgd"

// A point is x, and what a pass over the rows tells of it.
type point struct {
	x, gradient  []float64
	gradientNorm float64
	value        float64 // f(x)
	fenchelGap   float64 // the part of the duality gap that is due to smoothing
}

// derive sets the first and second derivatives of the losses of the rows from
// first on, at margins z, and returns their smoothing's share of the duality gap.
func (s *solver) derive(first int, z, slope, curvature []float64) (fenchelGap float64) {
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
	total := s.pass(len(s.all), p.gradient, func(c *chunk) {
		rows, z, slope := s.all[c.from:c.to], s.z[c.from:c.to], c.scratch[0][:c.to-c.from]
		s.margins(rows, p.x, z)
		c.totals[0] = s.loss.Sum(z, s.labels[c.from:c.to])
		c.totals[1] = s.derive(c.from, z, slope, s.system.curvature[c.from:c.to])
		s.addRows(rows, slope, c.sum)
	})
	simdsgd.Scale(1/s.n, p.gradient)
	simdsgd.Axpy(s.lambda, p.x, p.gradient)
	p.gradientNorm = norm(p.gradient)
	p.value, p.fenchelGap = total[0]/s.n+penalty(s.lambda, p.x), total[1]/s.n
}
