package bound

import (
	"math"

	"github.com/simdsgd/simdsgd/internal/rows"
)

// The bounds are theorems about exact arithmetic. This file limits how far the
// arithmetic of [simdsgd.SGD] can take a run from that, on the same draws.

const (
	float32Roundoff = 0x1p-24
	float64Roundoff = 0x1p-53
	// float32Drift is the most by which float32 weights differ from float64 ones,
	// relative to their norm. The engine widens them to float64 before they would.
	float32Drift = 1e-3
	// valueResolution is the least gap, relative to f(x̂), that can be measured.
	valueResolution = 1e-12
)

// roundingLevel returns the most of q at step k that rounding alone can cause,
// in a run that took its first float32Updates updates in float32.
func (s Setting) roundingLevel(q Quantity, k, float32Updates int64) float64 {
	switch q {
	case Distance:
		d := s.displacement(k, k, float32Updates)
		return d * d
	case Gap:
		return s.gapFrom(s.displacement(k, k, float32Updates))
	}
	// A mean over the steps before k: over their last half, the quarter before that, and so on.
	sum := 0.0
	for last := k; last > 0; last /= 2 {
		sum += float64(last-last/2) * s.gapFrom(s.displacement(last/2, last, float32Updates))
	}
	if q == AverageGap { // no iterate has more than twice its even share of the average
		sum *= 2
	}
	return sum / float64(k)
}

// withRounding returns what a limit becomes if rounding adds all of that level.
// Distances add, and so do the square roots of a smooth objective's gaps.
func withRounding(limit, level float64) float64 {
	root := math.Sqrt(limit) + math.Sqrt(level)
	return root * root
}

// gapFrom returns the most that f can rise over that distance from x*.
func (s Setting) gapFrom(distance float64) float64 {
	gap := s.boundedLossC() * distance
	if s.Smooth() && !(gap < s.L/2*distance*distance) {
		gap = s.L / 2 * distance * distance
	}
	return gap
}

// displacement limits the distance that rounding puts between x_k and the exact
// iterate, for every k from first to last. The part from float32 shrinks once the weights are widened.
func (s Setting) displacement(first, last, float32Updates int64) float64 {
	n := min(last, float32Updates)
	fromFloat32 := min(float32Roundoff*s.accumulatedError(n), float32Drift*s.weightNorm())
	return fromFloat32*s.contraction(n, max(n, first)) + float64Roundoff*s.accumulatedError(last)
}

// weightNorm is the size of the iterates, to which their rounding is proportional.
func (s Setting) weightNorm() float64 { return max(s.Norm, s.StartNorm) }

// accumulatedError returns what is left of the errors of the first n updates, in
// units of roundoff, if all of them point the same way.
func (s Setting) accumulatedError(n int64) float64 {
	// Each addition rounds the weights, and so may the scale. A large batch is summed first.
	roundings := float64(s.Batch + 1)
	if s.Batch > rows.SmallBatch {
		roundings = 2
	}
	// The gradient is rounded in the sum of a margin, in the sum over the batch, and in a few products.
	gradientError := float64(s.LongestRow+s.Batch+4) * (s.Stiffness()*s.weightNorm() + s.Sigma)

	updates := float64(n)
	if s.Decay > 0 {
		sumOfSteps := s.Step * (min(updates, 1) + math.Log1p(s.Decay*updates)/s.Decay)
		return updates*roundings*s.weightNorm() + sumOfSteps*gradientError
	}
	updates = min(updates, 2/(s.Step*s.Mu)) // the sum of the contractions
	return updates * (roundings*s.weightNorm() + s.Step*gradientError)
}

// contraction returns the share of a displacement at step from that is left at step to.
func (s Setting) contraction(from, to int64) float64 {
	if s.Decay > 0 {
		return float64(from+1) / float64(to+1)
	}
	return math.Exp(-s.Step * s.Mu / 2 * float64(to-from))
}
