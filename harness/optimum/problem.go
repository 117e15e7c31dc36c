// Package optimum measures a problem
//
//	f(x) = mean ℓ(a_i·x, y_i) + (λ/2)‖x‖²
//
// in float64, on the stored values of its rows: the objective at given iterates,
// the constants of the bounds, and the minimiser with a certificate of its error.
//
// The work is spread over every core, and no result depends on how many there are.
package optimum

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/internal/finite"
)

// Problem is a loss on labelled rows, with L2 regularisation.
type Problem[T simdsgd.Float] struct {
	Kernels simdsgd.Kernels[T]
	Matrix  simdsgd.Matrix[T]
	Loss    loss.Loss
	Lambda  float64
}

func (p Problem[T]) check() error {
	switch {
	case p.Matrix == nil || p.Matrix.Rows() == 0:
		return errors.New("the problem has no rows")
	case p.Loss.Name == "":
		return errors.New("the problem has no loss")
	case p.Lambda < 0 || !finite.Is(p.Lambda):
		return fmt.Errorf("lambda must be finite and at least 0, not %v", p.Lambda)
	}
	return nil
}

// penalty returns (λ/2)‖x‖², which is 0 for λ = 0 even if the norm overflows.
func penalty(lambda float64, x []float64) float64 {
	if lambda == 0 {
		return 0
	}
	return lambda / 2 * simdsgd.SquaredNorm(x)
}

// norm returns ‖x‖, by the slow and careful way only if its square is out of range.
func norm(x []float64) float64 {
	if square := simdsgd.SquaredNorm(x); square > 1e-280 && finite.Is(square) {
		return math.Sqrt(square)
	}
	return floats.Norm(x, 2)
}
