package selftest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd/harness/sgd"
)

// fairDraws checks what the bounds and the verdicts assume: every row is as likely
// as another, whatever came before it and whatever another replica draws.
func fairDraws(s subject, t *comparisons) {
	const rows, length = 17, 17 * 4000
	draw := func(order sgd.Order, replica int) []int32 {
		draws := make([]int32, length)
		s.sampler(order, rows, seed, replica)(draws)
		return draws
	}
	independent := func(first, second []int32, what string) {
		const cells = rows * rows
		counts := make([]float64, cells)
		for k, row := range second {
			counts[first[k]*rows+row]++
		}
		statistic := stat.ChiSquare(counts, slices.Repeat([]float64{float64(len(second)) / cells}, cells))
		t.near(statistic, cells-1, sigmas*math.Sqrt(2*(cells-1)), "χ² of %s", what)
	}
	random, shuffled := draw(sgd.Random, 0), draw(sgd.Shuffle, 0)
	independent(random, random[1:], "successive draws")
	independent(random, draw(sgd.Random, 1), "the draws of two replicas")
	independent(shuffled, shuffled[rows:], "the draws of successive shuffled epochs")
	independent(shuffled, draw(sgd.Shuffle, 1), "the shuffled draws of two replicas")
	for epoch := range slices.Chunk(shuffled, rows) {
		slices.Sort(epoch)
		t.near(float64(len(slices.Compact(epoch))), rows, 0.5, "the number of different rows in a shuffled epoch")
	}
}
