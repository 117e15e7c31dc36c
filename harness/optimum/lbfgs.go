package optimum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
)

// A correction is a past step, the change of the gradient over it, and their product.
type correction struct {
	step, change []float64
	product      float64
}

// lbfgs runs L-BFGS for as long as that is fast. Each of its passes moves the
// point, so on a well-conditioned problem it needs fewer than Newton's method.
func (s *solver) lbfgs() {
	const patience = 10 // steps in which the error must fall tenfold
	// The history takes about an eighth of the memory of the rows, or a megabyte.
	length := int(min(max(max(s.passWork()/8, 1<<20)/float64(16*s.width), 2), 16))
	history := make([]correction, 0, length)
	for left, lastError := patience, math.Inf(1); left > 0 && !s.done(); left-- {
		if s.system.meanCurvature == 0 { // at first, and until some row has curvature
			s.system.prepare(0)
		}
		if s.system.factorIsDue() {
			s.system.prepare(0)
			s.system.renewFactor()
			history = history[:0]
		}
		s.twoLoop(history)
		moved := s.move(true, 0.9)
		if !moved {
			return
		}
		s.record()
		if s.done() {
			return
		}

		var next correction
		if len(history) == length {
			next, history = history[0], slices.Delete(history, 0, 1)
		} else {
			next = correction{step: s.vector(), change: s.vector()}
		}
		floats.SubTo(next.step, s.x, s.trial.x)
		floats.SubTo(next.change, s.gradient, s.trial.gradient)
		next.product = simdsgd.Dot(next.step, next.change)
		if !(next.product > 0) {
			return
		}
		history = append(history, next)
		if r := s.remaining(); r < lastError/10 {
			left, lastError = patience+1, r
		}
	}
}

// twoLoop sets the direction by the two-loop recursion, around the system's preconditioner.
func (s *solver) twoLoop(history []correction) {
	q, p := s.trial.gradient, s.direction
	floats.ScaleTo(q, -1, s.gradient)
	weights := make([]float64, len(history))
	for k, h := range slices.Backward(history) {
		weights[k] = simdsgd.Dot(h.step, q) / h.product
		simdsgd.Axpy(-weights[k], h.change, q)
	}
	scale := 1.0
	if len(history) > 0 && s.system.factor.N == 0 {
		last := history[len(history)-1]
		s.system.precondition(last.change, p)
		scale = last.product / simdsgd.Dot(last.change, p)
	}
	s.system.precondition(q, p)
	simdsgd.Scale(scale, p)
	for k, h := range history {
		simdsgd.Axpy(weights[k]-simdsgd.Dot(h.change, p)/h.product, h.step, p)
	}
}
