package simdsgd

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
// v_{k+1} = v_k + Δ_k, and owed_k the weighted sum of the scales up to k,
//
//	Σ_{k<n} weight_k·x_k = owed_{n−1}·v_n − Σ_{k<n} owed_k·Δ_k
//
// The kernel keeps the last sum in the lane beside v, so an update touches only
// the cache lines that it would anyway. In float32 that lane rounds no worse
// than owed·v does, and both are moved into float64 before their rounding adds up.
type history struct {
	settled   []float64 // the weighted sum of the iterates before settledAt
	settledAt int64
	owed      float64
}

// settleEvery is the fewest updates between two settlements that no fold forces.
const settleEvery = 1 << 16

// planAverage fills in the second lane for the next n updates.
func (b *bundle[T]) planAverage(n int) {
	if b.updates-b.settledAt >= int64(max(settleEvery, b.layout.width/4)) {
		b.settle()
	}
	b.terms[termScale][1], b.terms[termRate][1] = b.terms[termScale][0], b.terms[termRate][0]
	m := b.models[0]
	owed, weight := b.owed, m.scale*m.Average.weight(b.updates)
	growth := m.scale * (m.Average.weight(1) - m.Average.weight(0))
	for j, shrink := range m.shrink[:n] {
		owed += weight * shrink
		weight += growth
		update := (*[2 * pairLength]T)(b.table[2*pairLength*j:])
		update[1], update[3] = update[0], T(owed*float64(update[2]))
	}
	b.owed = owed
}

// addUnsettled adds the weighted sum of the iterates since settledAt to sum.
func (b *bundle[T]) addUnsettled(sum []float64) {
	for j, at := range b.layout.places(0, len(sum)) {
		sum[j] += b.owed*float64(b.weights[at]) - float64(b.weights[at+b.layout.run])
	}
}

func (b *bundle[T]) settle() {
	b.addUnsettled(b.settled)
	for _, at := range b.layout.places(1, len(b.settled)) {
		b.weights[at] = 0
	}
	b.owed, b.settledAt = 0, b.updates
}
