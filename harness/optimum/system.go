package optimum

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/simdsgd/simdsgd"
)

// A system solves Newton's equations H·p = −g by conjugate gradients, where
//
//	H = (1/n) Σ ℓ''_i·a_i·a_iᵀ + λI + damping·diag(Σ)
//
// The preconditioner is a diagonal until iterating has cost as much as a Cholesky
// factor of H would. Then it is that factor, renewed by the same rule.
type system struct {
	*data
	rows          []int32   // those with curvature
	weights       []float64 // their curvature
	damping, mean float64   // mean is that of the curvature

	factor   blas64.Triangular
	factored float64 // the work done when the factor was made

	residual, search, product []float64
}

func newSystem(d *data) *system {
	return &system{data: d, rows: make([]int32, len(d.all)), residual: d.vector(), search: d.vector(), product: d.vector()}
}

// solve sets p, with a residual of at most accuracy times the gradient. It overwrites curvature.
func (s *system) solve(curvature []float64, damping float64, gradient []float64, accuracy float64, p []float64) {
	s.choose(curvature)
	s.damping = max(damping, 1e-13*s.mean)
	if h := s.covariance; h.N > 0 {
		// Every row has the same curvature at the origin, or none.
		simdsgd.Scale(s.mean, h.Data)
		s.refactor(h)
		s.covariance = blas64.Symmetric{}
	}
	clear(p)
	copy(s.residual, gradient)
	simdsgd.Scale(-1, s.residual)
	var previous, goal float64
	fresh := false
	for iteration := 0; iteration < 500 && !s.exhausted(); iteration++ {
		if !fresh && s.columns <= maxFactored && s.work-s.factored > s.gramWork(len(s.rows)) {
			s.refactor(s.gram(s.rows, s.weights))
			fresh, previous = true, 0
			s.precondition(gradient, s.product)
			goal = accuracy * accuracy * simdsgd.Dot(gradient, s.product)
		}
		s.precondition(s.residual, s.product)
		size := simdsgd.Dot(s.residual, s.product)
		if iteration == 0 {
			goal = accuracy * accuracy * size
		}
		if !(size > goal) {
			return
		}
		if previous > 0 {
			simdsgd.Axpy(size/previous, s.search, s.product)
		}
		s.search, s.product, previous = s.product, s.search, size
		s.multiply(s.search, s.product)
		length := size / simdsgd.Dot(s.search, s.product)
		if !(length > 0) || !finite(length) {
			return
		}
		simdsgd.Axpy(length, s.search, p)
		simdsgd.Axpy(-length, s.product, s.residual)
	}
}

// choose lists the rows that have curvature.
func (s *system) choose(curvature []float64) {
	rows, count, sum := s.rows[:len(curvature)], 0, 0.0
	for i, c := range curvature {
		rows[count], curvature[count] = int32(i), c
		sum += c
		if c != 0 {
			count++
		}
	}
	s.rows, s.weights, s.mean = rows[:count], curvature[:count], sum/s.n
}

// multiply sets out to H·v.
func (s *system) multiply(v, out []float64) {
	s.sweep(len(s.rows), out, func(b *block) {
		rows, z := s.rows[b.from:b.to], b.scratch[0][:b.to-b.from]
		s.margins(rows, v, z)
		for k, weight := range s.weights[b.from:b.to] {
			z[k] *= weight
		}
		s.addRows(rows, z, b.sum)
	})
	share := 1 / s.n
	for j, square := range s.columnSquares {
		out[j] = share*out[j] + (s.lambda+s.damping*square)*v[j]
	}
}

// precondition sets out to roughly H⁻¹·v.
func (s *system) precondition(v, out []float64) {
	if s.factor.N > 0 {
		copy(out, v)
		x := blas64.Vector{N: s.columns, Data: out, Inc: 1}
		blas64.Trsv(blas.Trans, s.factor, x)
		blas64.Trsv(blas.NoTrans, s.factor, x)
		s.work += float64(8 * s.columns * s.columns)
		return
	}
	// With fewer rows than columns most eigenvalues of H are equal, and scaling would spread them.
	weight := s.damping
	if len(s.rows) >= s.columns {
		weight += s.mean
	}
	for j, square := range s.columnSquares {
		out[j] = 0
		if diagonal := s.lambda + weight*square; diagonal > 0 {
			out[j] = v[j] / diagonal
		}
	}
}

// refactor factors H, given its first term. If that fails the diagonal takes its place.
func (s *system) refactor(h blas64.Symmetric) {
	for j, square := range s.columnSquares[:s.columns] {
		diagonal := &h.Data[j*h.Stride+j]
		if *diagonal += 1e-13**diagonal + s.lambda + s.damping*square; *diagonal == 0 {
			*diagonal = 1 // an empty column
		}
	}
	var ok bool
	if s.factor, ok = lapack64.Potrf(h); !ok {
		s.factor.N = 0
	}
	s.work += s.gramWork(0)
	s.factored = s.work
}
