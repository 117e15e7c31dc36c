package audit

import "math"

const (
	roundoff  = 0x1p-24 // u, of float32
	tolerance = 2.5e-4  // of the errors, as a share of the norm of the weights
)

// raisesAlarm judges the sample of a model. An earlier alarm stands if this sample
// cannot refute it, because it has missed a rare column that outweighs all its own.
func (a *Audit) raisesAlarm(lane int, m Model) bool {
	risk, norm := a.risk(lane, m)
	return risk > tolerance || a.Alarms > 0 && norm < math.Abs(m.Scale)*a.subject.Weights.Largest(lane)
}

// risk estimates how far rounding could move the sampled weights of a model
// by the next audit, as a share of their norm. It also returns that norm. For one column:
//
//   - The regulariser forgets an error after 1/(αλ) updates. With M additions to the weight in that
//     time, or in the run so far if that is shorter, the errors add up to M·u at most.
//   - Under a constant step they also cancel. The updates of v grow as the scale shrinks, so the error
//     of each runs from −u to u and back to −u. If that is a share ρ of the update, one such cycle leaves M·u·ρ/2.
//   - The errors of n rows whose derivatives differ are independent, and have a mean of about 1/(2√n) of
//     the worst. That fails as ρ nears 1, for updates that are lost all err the same way.
//   - Errors that are simply random add up to √M·u/2.
func (a *Audit) risk(lane int, m Model) (risk, norm float64) {
	s, batch := a.subject, float64(a.subject.Batch)
	memory := 1 / (m.Step * s.Lambda)            // in updates; +Inf for λ = 0
	length := max(float64(a.Due), 2*First/batch) // a run that will need float64 at its second audit may as well start so
	gain := m.Step / batch
	if a.Slopes[lane].Count > 0 { // otherwise the derivative may yet become the hinge's, 1, before the next audit
		gain *= a.Slopes[lane].mean()
	}

	var errors, weights, largestUpdate float64
	for _, c := range a.columns {
		if c.Count == 0 {
			continue
		}
		weight := math.Abs(m.Scale * s.Weights.At(s.Weights.Place(lane, int(c.Number))))
		update, additions := gain*c.mean(), batch*float64(c.Count)/sampleRows
		if additions > 1 && s.Summed > 0 && s.Weights.IsLeading(int(c.Number), s.Summed) {
			update, additions = update*math.Sqrt(additions), 1
		}
		remembered := additions * min(memory, length)
		drift, share := remembered*roundoff, weight*roundoff/update
		if !m.Decays && s.Lambda > 0 && share < 1 {
			drift = min(drift, additions*memory*roundoff*share/2)
		}
		if a.variedRows > 0 {
			drift *= min(1, max(8*share*share, 0.5/math.Sqrt(float64(a.variedRows)*float64(c.Count)/sampleRows)))
		}
		drift = max(drift, math.Sqrt(remembered)*roundoff/2)
		errors += weight * drift * weight * drift
		weights += weight * weight
		largestUpdate = max(largestUpdate, update)
	}
	if largestUpdate > 0 && largestUpdate < 0x1p-60 { // near enough to underflow, and to what a fold sets to 0
		return math.Inf(1), math.Sqrt(weights)
	}
	return math.Sqrt(errors / max(weights, math.SmallestNonzeroFloat64)), math.Sqrt(weights)
}
