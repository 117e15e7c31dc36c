package optimum

import (
	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/finite"
)

// A system is Newton's equations H·p = −g, where
//
//	H = (1/n) Σ ℓ''_i·a_i·a_iᵀ + λI + damping·diag(Σ)
type system struct {
	*data
	curvature     []float64 // ℓ''_i at the point last evaluated
	rows          []int32   // those with curvature
	meanCurvature float64
	damping       float64
	factor        factor

	residual, search, product []float64
}

// prepare brings H up to date with the curvature.
func (s *system) prepare(damping float64) {
	rows, count, sum := s.rows[:len(s.curvature)], 0, 0.0
	for i, c := range s.curvature {
		rows[count] = int32(i)
		sum += c
		if c != 0 {
			count++
		}
	}
	s.rows, s.meanCurvature = rows[:count], sum/s.n
	s.damping = max(damping, diagonalShift*s.meanCurvature)
	s.adoptCovariance()
}

// conjugateGradients solves for p, with a residual of at most accuracy times the gradient.
func (s *system) conjugateGradients(gradient []float64, accuracy float64, p []float64) {
	const maxIterations = 500
	if s.residual == nil {
		s.residual, s.search, s.product = s.vector(), s.vector(), s.vector()
	}
	clear(p)
	copy(s.residual, gradient)
	simdsgd.Scale(-1, s.residual)
	var previous, goal float64
	exact := false // whether the factor is of this very H
	for iteration := 0; iteration < maxIterations && !s.exhausted(); iteration++ {
		if !exact && s.factorIsDue() {
			exact, previous = s.renewFactor(), 0
		}
		if previous == 0 {
			s.precondition(gradient, s.product)
			goal = accuracy * accuracy * simdsgd.Dot(gradient, s.product)
		}
		s.precondition(s.residual, s.product)
		size := simdsgd.Dot(s.residual, s.product)
		if !(size > goal) {
			return
		}
		if previous > 0 {
			simdsgd.Axpy(size/previous, s.search, s.product)
		}
		s.search, s.product, previous = s.product, s.search, size
		s.multiply(s.search, s.product)
		length := size / simdsgd.Dot(s.search, s.product)
		if !(length > 0) || !finite.Is(length) {
			return
		}
		simdsgd.Axpy(length, s.search, p)
		simdsgd.Axpy(-length, s.product, s.residual)
	}
}

// multiply sets out to H·v.
func (s *system) multiply(v, out []float64) {
	s.pass(len(s.rows), out, func(c *chunk) {
		rows, z := s.rows[c.from:c.to], c.scratch[0][:c.to-c.from]
		s.margins(rows, v, z)
		for k, i := range rows {
			z[k] *= s.curvature[i]
		}
		s.addRows(rows, z, c.sum)
	})
	share := 1 / s.n
	for j, square := range s.columnSquares {
		out[j] = share*out[j] + (s.lambda+s.damping*square)*v[j]
	}
}
