package optimum

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Constants is what the bounds need to know of a problem, apart from its optimum.
// Each errs on the safe side: Mu down, the others up. Σ is the mean of a_i·a_iᵀ.
type Constants struct {
	// A is the largest ‖a_i‖.
	A float64
	// MeanSquare is Ā², the mean of ‖a_i‖².
	MeanSquare float64
	// B ≥ |ℓ'| is +Inf if the loss has no such bound.
	B float64
	// L ≥ c·λ_max(Σ) + λ is the smoothness of f, and LMax = c·A² + λ that of every
	// row's term. Both are +Inf if the loss has no c.
	L, LMax float64
	// Mu is the strong convexity of f: λ, plus λ_min(Σ) for the squared loss
	// where Σ is small enough to decompose.
	Mu float64
	// Lambda is λ.
	Lambda float64
	// Rows is n, and LongestRow the most elements that a row stores.
	Rows, LongestRow int
}

// Smooth reports whether the loss has a bounded second derivative.
func (c Constants) Smooth() bool { return !math.IsInf(c.LMax, 1) }

// Stiffness returns LMax, or for a loss with a kink that of the squared loss. Its
// inverse is the scale of the largest useful step.
func (c Constants) Stiffness() float64 {
	if c.Smooth() {
		return c.LMax
	}
	return c.A*c.A + c.Lambda
}

// Constants returns the constants of p without solving it. [Solve] returns the same ones.
func (p Problem[T]) Constants(ctx context.Context) (Constants, error) {
	d, err := newData(ctx, p)
	if err != nil {
		return Constants{}, err
	}
	return d.constants(false), ctx.Err()
}

func (d *data) constants(looseL bool) Constants {
	// No sum here has more terms than this, and each term costs one rounding.
	up := 1 + (d.n+float64(d.columns))*roundoff
	maxSquare, trace := slices.Max(d.rowSquares)*up, floats.Sum(d.columnSquares)*up
	c := Constants{
		A: math.Sqrt(maxSquare), MeanSquare: min(trace, maxSquare), B: d.loss.MaxSlope, L: math.Inf(1), LMax: math.Inf(1),
		Mu: d.lambda, Lambda: d.lambda, Rows: len(d.all), LongestRow: slices.Max(d.longestRows[:]),
	}
	if !d.loss.Smooth() {
		return c
	}
	least, greatest := 0.0, c.MeanSquare
	if values := d.spectrum(looseL); len(values) > 0 {
		slack := 1e-12 + d.n*roundoff // covers the rounding of Σ and of its decomposition
		least, greatest = max(least, values[0]-slack*trace), min(greatest, values[len(values)-1]+slack*trace)
	}
	c.L = d.loss.MaxCurvature*greatest + d.lambda
	c.LMax = d.loss.MaxCurvature*maxSquare + d.lambda
	c.Mu += d.loss.MinCurvature * least
	return c
}

// spectrum returns the eigenvalues of Σ in ascending order, or nil if they cost
// more than they are worth. It leaves Σ in d.covariance.
func (d *data) spectrum(looseL bool) []float64 {
	const maxColumns = 512 // a decomposition cannot be interrupted
	budget := max(20*d.passWork(), 2e9)
	// λ_min(Σ) is at most the least element of the diagonal.
	switch mostFromSigma := d.loss.MinCurvature * slices.Min(d.columnSquares[:max(1, d.columns)]); {
	case d.n >= float64(d.columns) && mostFromSigma > d.lambda:
		budget = math.Inf(1) // μ may owe more to Σ than to λ
	case looseL:
		return nil
	}
	if d.columns == 0 || d.columns > maxColumns || d.gramWork(len(d.all))+4*d.factorWork() > budget {
		return nil
	}
	d.covariance = d.gram(d.all, func(int32) float64 { return 1 })
	var sigma mat.SymDense
	sigma.SetRawSymmetric(d.covariance)
	var eigen mat.EigenSym
	decomposed := d.ctx.Err() == nil && eigen.Factorize(&sigma, false)
	if !decomposed {
		return nil
	}
	return eigen.Values(nil)
}
