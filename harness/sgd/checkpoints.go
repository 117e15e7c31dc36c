package sgd

import (
	"math"
	"slices"
)

// Checkpoints returns at most count ascending steps, spaced geometrically from
// about first to exactly last. Each before the last is a round number, and those
// from epoch on are multiples of it.
func Checkpoints(first, last int64, count int, epoch int64) []int64 {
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
