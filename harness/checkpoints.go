package harness

import (
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/harness/sgd"
)

// epoch returns the multiple at which checkpoints must lie for distance-shuffle.
func (e *experiment[T]) epoch() int64 {
	if e.config.Order == sgd.Shuffle && e.config.Batch == 1 {
		return int64(e.set.Matrix.Rows())
	}
	return 1
}

// checkpoints returns the steps at which a group is measured.
func (e *experiment[T]) checkpoints(group []*model) []int64 {
	steps, count := group[0].Steps, e.config.Checkpoints
	if count == 0 {
		count = 13
		if e.rowWork()*float64(e.set.Matrix.Rows()) <= 2e7 {
			count = 25
			if len(e.config.Step) > 1 { // a sweep is drawn on a linear axis, where each knee needs more points
				count = 49
			}
		}
	}
	first := float64(steps) / 1000
	if !e.config.RateOnly {
		for _, m := range group {
			first = min(first, 0.1/(m.Step*e.known.Stiffness())) // before anything has fallen
		}
	}
	return geometricSteps(int64(first), steps, count, e.epoch())
}

// geometricSteps returns at most count ascending steps, spaced geometrically from
// about first to exactly last. Each before the last is a round number, and those
// from epoch on are multiples of it.
func geometricSteps(first, last int64, count int, epoch int64) []int64 {
	first = max(1, min(first, last))
	steps := []int64{last}
	for j := range count - 1 {
		exact := float64(first) * math.Pow(float64(last)/float64(first), float64(j)/float64(count-1))
		k := twoDigits(int64(math.Round(exact)))
		if k >= epoch {
			k -= k % epoch
		}
		steps = append(steps, min(k, last))
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// twoDigits rounds k to two significant digits.
func twoDigits(k int64) int64 {
	unit := int64(1)
	for k/unit >= 100 {
		unit *= 10
	}
	return (k + unit/2) / unit * unit
}
