package optimum

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
)

const (
	roundoff = 0x1p-53
	// certifiedError is the largest Error/Value that counts as certified.
	certifiedError = 1e-9
)

// Optimum is the solver's answer x̂, and how far it can be from the minimiser x*.
//
// If Mu > 0, Error and Radius are true bounds even when they are too wide to be
// Certified. If Mu is 0 there is no certificate: they and Lower are 0, and X is
// only a point with a low objective.
type Optimum struct {
	Constants
	// X is x̂, with one element for each column.
	X []float64
	// Value is f(x̂), and Norm is ‖x̂‖.
	Value, Norm float64
	// Error is ε ≥ f(x̂) − f*, and Lower is f_low ≤ f*.
	Error, Lower float64
	// Radius is e ≥ ‖x̂ − x*‖.
	Radius float64
	// Sigma is σ, the root mean square of the rows' gradients at x̂, plus LMax·e
	// if the loss is smooth, so that it bounds σ at x*.
	Sigma float64
	// Gradient is ‖f'(x̂)‖ if Mu is 0, where x̂ stands in for x*, and else 0.
	Gradient float64
	// Certified says that Mu > 0 and that Error is within 10⁻⁹ of Value.
	Certified bool
	// NoMinimiser says that f has been shown to have no minimum.
	NoMinimiser bool
	// Reason tells the user why the answer is not Certified.
	Reason string
	// Iterations counts steps, and Passes is the work in passes over the rows.
	Iterations int
	Passes     float64
}

// Distance returns R = ‖x − x̂‖ + e, which bounds ‖x − x*‖. A nil x is the origin.
func (o *Optimum) Distance(x []float64) float64 {
	if x == nil {
		return o.Norm + o.Radius
	}
	return floats.Distance(x, o.X, 2) + o.Radius
}

// Options adjusts [Solve]. The zero value is the defaults.
type Options struct {
	// Tolerance is the Error/Value to aim at. The default is 10⁻¹³, and for a
	// problem of a few kilobytes all that rounding allows.
	Tolerance float64
	// LooseL saves the decomposition of Σ, which tightens L, unless μ may owe
	// most of its size to it.
	LooseL bool
	// Progress, unless nil, is called on the caller's goroutine after each step,
	// with the share of the digits asked for that is right, from 0 to 1.
	Progress func(fraction float64)
}

// Solve minimises f. A problem that cannot be solved to the tolerance is not an
// error: see [Optimum.Certified]. Bad data and a cancelled context are.
func Solve[T simdsgd.Float](ctx context.Context, p Problem[T], options Options) (*Optimum, error) {
	if !(options.Tolerance >= 0 && options.Tolerance < 1) {
		return nil, fmt.Errorf("the tolerance must be from 0 to below 1, not %v", options.Tolerance)
	}
	d, err := newData(ctx, p)
	if err != nil {
		return nil, err
	}
	o := &Optimum{Constants: d.constants(options.LooseL)}
	s := newSolver(d, o.Mu, options)
	if !p.Loss.Smooth() && p.Lambda == 0 {
		s.minimiseLinearProgram()
	} else {
		s.minimise()
	}
	s.describe(o)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return o, nil
}

// describe fills in what o says of the solver's point.
func (s *solver) describe(o *Optimum) {
	o.X, o.Value, o.Norm = s.x[:s.columns:s.columns], s.value, norm(s.x)
	o.Iterations, o.Passes = s.iterations, s.work/s.passWork()
	o.Sigma = s.sigma()
	if o.Mu == 0 {
		o.Gradient = s.gradientNorm
		o.NoMinimiser = s.loss.Asymptotic && (s.separates() || s.oneSidedColumn(s.ctx))
		o.Reason = "with lambda = 0 the objective is not known to be strongly convex, so the optimum has no certificate"
		if o.NoMinimiser {
			o.Reason = "no minimiser exists: lambda is 0 and the classes are separable, wholly or in part, so the objective falls for ever as the weights grow"
		}
		return
	}
	o.Error = s.error()
	o.Lower = o.Value - o.Error
	o.Radius = math.Sqrt(2*o.Error) / math.Sqrt(o.Mu)
	if s.loss.Smooth() {
		o.Sigma += o.LMax * o.Radius
	}
	o.Certified = o.Error <= certifiedError*s.scale()
	if !o.Certified {
		o.Reason = fmt.Sprintf("the solver did not reach its certificate: after %d steps the optimum is known only to within %.2g; scale the data or raise lambda", o.Iterations, o.Error)
	}
}

// sigma returns the root mean square of ‖ℓ'·a_i + λx‖, rounded up.
func (s *solver) sigma() float64 {
	total := s.pass(len(s.all), nil, func(c *chunk) {
		for i := c.from; i < c.to; i++ {
			slope := s.loss.Derivative(s.z[i], s.labels[i])
			c.totals[0] += slope * slope * s.rowSquares[i]
			c.totals[1] += 2 * s.lambda * slope * s.z[i]
		}
	})
	squares := total[0]/s.n + 2*s.lambda*penalty(s.lambda, s.x)
	return math.Sqrt(max(0, squares*(1+32*roundoff)+total[1]/s.n))
}

// separates reports whether x is on the right side of some row and the wrong side of none.
func (s *solver) separates() bool {
	right := false
	for i, z := range s.z {
		if s.rowSquares[i] > 0 && !(s.labels[i]*z > 0) {
			return false
		}
		right = right || z != 0
	}
	return right
}
