package optimum

import "math"

// A smoothing is the method of multipliers, for a loss with a kink at z = y.
//
// Such a loss is the greatest of v·(z − y) over the slopes v between its two
// sides. Charging (width/2)·(v − u)² for straying from a row's last slope u makes
// it smooth, with the derivative v = clamp(u + (z − y)/width). Setting u to v
// after each minimisation leads to the minimiser of the true loss.
//
// The slopes v are a feasible point of the dual problem at every step, and the
// duality gap is mean(ℓ − v·(z − y)), the Fenchel gap, plus ‖gradient‖²/(2λ).
type smoothing struct {
	width      float64
	slopes     []float64
	sides      [2]slopeRange // by the sign bit of the label
	fenchelGap float64       // at the last tightening
}

// A slopeRange is the slopes of a loss on the two sides of its kink.
type slopeRange struct{ low, high float64 }

func (s slopeRange) clamp(v float64) float64 { return min(max(v, s.low), s.high) }

// fenchelGap returns ℓ − v·r at r = z − y.
func (s slopeRange) fenchelGap(v, r float64) float64 { return max((s.low-v)*r, (s.high-v)*r) }

// isSubgradient reports whether v is a slope of the loss at r = z − y.
func (s slopeRange) isSubgradient(v, r float64) bool { return s.fenchelGap(v, r) == 0 }

func (m *smoothing) side(y float64) slopeRange { return m.sides[math.Float64bits(y)>>63] }

func newSmoothing(d *data) *smoothing {
	m := &smoothing{width: 1, slopes: make([]float64, len(d.labels))}
	for sign, y := range []float64{1, -1} {
		m.sides[sign].low, m.sides[sign].high = d.loss.Derivative(y-1, y), d.loss.Derivative(y+1, y)
	}
	return m
}

func (m *smoothing) derive(first int, z, y, slope, curvature []float64) (fenchelGap float64) {
	inverseWidth := 1 / m.width
	for k, u := range m.slopes[first:][:len(z)] {
		side, r := m.side(y[k]), z[k]-y[k]
		free := u + inverseWidth*r
		v := side.clamp(free)
		slope[k], curvature[k] = v, 0
		if v == free {
			curvature[k] = inverseWidth
		}
		fenchelGap += side.fenchelGap(v, r)
	}
	return fenchelGap
}

// tighten takes the slopes at margins z as the new multipliers, and narrows the
// smoothing unless the Fenchel gap is falling fast. It overwrites curvature.
func (m *smoothing) tighten(z, y, curvature []float64, fenchelGap float64) {
	m.derive(0, z, y, m.slopes, curvature)
	if fenchelGap > m.fenchelGap/30 {
		m.width = max(m.width/4, 1e-9)
	}
	m.fenchelGap = fenchelGap
}
