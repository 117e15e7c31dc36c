package simdsgd

import "github.com/simdsgd/simdsgd/internal/rows/abi"

// weight returns how many times iterate k counts.
func (a Averaging) weight(k int64) float64 {
	if a == WeightedAverage {
		return float64(k + 1)
	}
	return 1
}

// total returns the sum of the weights of the first n iterates.
func (a Averaging) total(n int64) float64 { return float64(n) * (a.weight(0) + a.weight(n-1)) / 2 }

// history is what a model that averages knows of its past iterates. With
// v_{k+1} = v_k + Δ_k, and S_k the weighted sum of the scales up to k,
//
//	Σ_{k<n} weight_k·x_k = S_{n−1}·v_n − Σ_{k<n} S_k·Δ_k
//
// The kernel keeps the last sum in the lane beside v, so an update touches only
// the cache lines that it would anyway. In float32 that lane rounds no worse
// than S·v does, and both are settled into float64 before their rounding adds up.
type history struct {
	settled   []float64 // the weighted sum of the iterates before settledAt, by stored column
	settledAt int64
	scaleSum  float64 // S, since then
}

// sumLane is the lane that holds the sum.
const sumLane = 1

func (it *iterates) averages() bool { return it.weights.Lanes() == abi.ModelAndSum }

// settleEvery is the fewest updates between two settlements that no fold forces.
const settleEvery = 1 << 16

func (it *iterates) settlementDue() int64 {
	return it.settledAt + int64(max(settleEvery, len(it.settled)/4))
}

func (it *iterates) settleIsDue() bool { return it.updates >= it.settlementDue() }

func (it *iterates) settle() {
	it.weights.Settle(it.settled, it.scaleSum)
	it.scaleSum, it.settledAt = 0, it.updates
}

// average returns the mean of the past iterates of the model in a lane, or its iterate if there is none.
func (it *iterates) average(lane int, into []float64) []float64 {
	if !it.averages() || it.updates == 0 {
		return it.iterate(lane, into)
	}
	x := it.vector(into)
	it.weights.ReadSum(it.settled, it.scaleSum, x)
	Scale(1/it.schemes[0].Average.total(it.updates), x)
	return x
}
