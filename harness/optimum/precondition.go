package optimum

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/simdsgd/simdsgd"
)

// diagonalShift is the share by which the diagonal of H grows, so that rounding cannot make H indefinite.
const diagonalShift = 1e-13

// A factor is the Cholesky factor of H at some earlier point, estimated from a
// sample of the rows. A system does without until iterating has cost as much as
// a factor would, and renews it by the same rule, from twice the sample. So an
// easy problem pays nothing, and a badly scaled one soon gets exact Newton steps.
type factor struct {
	blas64.Triangular         // of size 0 if there is none
	sample            int     // rows
	made              float64 // the work done by then
}

// precondition sets out to roughly H⁻¹·v.
func (s *system) precondition(v, out []float64) {
	if s.factor.N > 0 {
		copy(out, v)
		x := blas64.Vector{N: s.columns, Data: out, Inc: 1}
		blas64.Trsv(blas.Trans, s.factor.Triangular, x)
		blas64.Trsv(blas.NoTrans, s.factor.Triangular, x)
		s.work += float64(8 * s.columns * s.columns)
		return
	}
	// With fewer rows than columns most eigenvalues of H are equal, and scaling would spread them.
	weight := s.damping
	if len(s.rows) >= s.columns {
		weight += s.meanCurvature
	}
	for j, square := range s.columnSquares {
		out[j] = 0
		if diagonal := s.lambda + weight*square; diagonal > 0 {
			out[j] = v[j] / diagonal
		}
	}
}

// nextSample returns how many rows the next factor takes: at least as many as cost one pass.
func (s *system) nextSample() int {
	const rowsPerColumn = 16
	cheap := int(s.passWork() / s.gramWork(1))
	return min(max(rowsPerColumn*s.columns, 2*s.factor.sample, cheap), len(s.rows))
}

// factorIsDue reports whether the work since the last factor is as much as a new one would take.
func (s *system) factorIsDue() bool {
	return s.columns <= maxFactored && s.work-s.factor.made >= s.gramWork(s.nextSample())+s.factorWork()
}

// renewFactor makes a factor from evenly spaced rows, and reports whether it took them all.
func (s *system) renewFactor() (exact bool) {
	sample := s.nextSample()
	rows := make([]int32, sample)
	for k := range rows {
		rows[k] = s.rows[partStart(len(s.rows), k, sample)]
	}
	h := s.gram(rows, func(i int32) float64 { return s.curvature[i] * float64(len(s.rows)) / float64(sample) })
	exact = sample == len(s.rows)
	for j, square := range s.columnSquares[:s.columns] {
		if diagonal := &h.Data[j*h.Stride+j]; *diagonal == 0 && !exact {
			*diagonal = s.meanCurvature * square // a column that the sample missed
		}
	}
	s.refactor(h, sample)
	return exact
}

// adoptCovariance makes the first factor from Σ, if the constants needed it.
// Near the origin the rows' curvatures are mostly equal.
func (s *system) adoptCovariance() {
	if h := s.covariance; h.N > 0 && s.meanCurvature > 0 {
		simdsgd.Scale(s.meanCurvature, h.Data)
		s.refactor(h, 0)
		s.covariance = blas64.Symmetric{}
	}
}

// refactor factors H, given its first term. If that fails the diagonal takes its place.
func (s *system) refactor(h blas64.Symmetric, sample int) {
	for j, square := range s.columnSquares[:s.columns] {
		diagonal := &h.Data[j*h.Stride+j]
		*diagonal = *diagonal*(1+diagonalShift) + s.lambda + s.damping*square
		if *diagonal == 0 {
			*diagonal = 1 // an empty column
		}
	}
	s.work += s.factorWork()
	s.factor = factor{sample: sample, made: s.work}
	triangle, ok := lapack64.Potrf(h)
	if ok {
		s.factor.Triangular = triangle
	}
}
