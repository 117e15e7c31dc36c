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

// settleEvery is the fewest updates between two settlements that no fold forces.
// owed·v stands for past iterates by way of the present v, so it carries the
// rounding of every update since.
const settleEvery = 1 << 16

// average accounts for the updates that the kernel has just taken on p. With
// v_{k+1} = v_k + Δ_k and owed_k the weighted sum of the scales up to k,
//
//	Σ_{k<n} weight_k·x_k = owed_{n−1}·v_n − Σ_{k<n} owed_k·Δ_k
//
// so an update costs one more axpy, on a row that is still in the cache.
func (b *bundle[T]) average(p piece[T]) {
	factors := b.factors[:p.count]
	for _, m := range b.models {
		if m.Average == NoAverage {
			continue
		}
		owed, weight := m.owed, m.scale*m.Average.weight(b.updates)
		growth := m.scale * (m.Average.weight(1) - m.Average.weight(0))
		k := 0
		for _, shrink := range m.shrink[:p.count/b.batch] {
			owed += weight * shrink
			weight += growth
			for end := k + b.batch; k < end; k++ {
				factors[k] = -owed * float64(b.gains[k*b.lanes+m.lane])
			}
		}
		m.owed = owed
		addRows(b.kernels.ISA(), p, factors, m.sum)
	}
	if b.updates-b.settledAt >= int64(max(settleEvery, p.width/4)) {
		b.settle()
	}
}

// settle moves owed·v into each model's sum.
func (b *bundle[T]) settle() {
	for _, m := range b.models {
		addLane(b.layout, m.owed, b.weights, m.lane, m.sum)
		m.owed = 0
	}
	b.settledAt = b.updates
}
