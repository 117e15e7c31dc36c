package optimum

import (
	"math"
	"math/rand/v2"
)

// An ascent is dual coordinate ascent, for a loss with a kink and λ > 0. It keeps
// x = −Σ v_i·a_i/(λn) while it sets one slope v_i at a time to its best value.
// Most slopes soon come to rest at an end of their range and are left alone, so
// on a well-conditioned problem it needs only a few passes.
type ascent struct {
	*solver
	random *rand.Rand
	rows   []int32 // those still moving
	// violation is the greatest |z − y| of a row that moved in the last epoch.
	violation float64
}

// ascend runs coordinate ascent for as long as that is fast, and leaves a point
// from which Newton's method can go on.
func (s *solver) ascend() {
	a := ascent{solver: s, random: rand.New(rand.NewPCG(1, 1)), violation: math.Inf(1)}
	s.smoothing.width = math.Inf(1) // the slopes stand as they are
	a.rows = append(s.system.rows[:0], s.all...)
	for gap := s.start; ; gap = s.remaining() {
		limit := s.work + 24*s.pass()
		for a.epoch() > max(s.goal()/2, gap/1e4) && s.work < limit && s.ctx.Err() == nil {
		}
		s.evaluate(&s.point)
		s.record()
		if s.done() || !(s.remaining() < gap/4) {
			break
		}
		a.recall()
	}
	if s.done() {
		return
	}
	if s.smoothing.width = min(1, math.Sqrt(s.remaining())); !(s.value < s.start) {
		s.smoothing.width = 1
		clear(s.x)
		clear(s.smoothing.slopes)
	}
	s.evaluate(&s.point)
}

// epoch visits the moving rows in random order, and returns their share of the duality gap.
func (a *ascent) epoch() (gap float64) {
	a.random.Shuffle(len(a.rows), func(i, j int) { a.rows[i], a.rows[j] = a.rows[j], a.rows[i] })
	a.work += float64(len(a.rows)) * float64(a.rowBytes)
	slopes, scale := a.smoothing.slopes, a.lambda*a.n
	kept, violation := a.rows[:0], 0.0
	var buffer [33]float64
	for rest := a.rows; len(rest) > 0 && a.ctx.Err() == nil; {
		// One call fetches a run of rows at once. Its margins go stale as x moves,
		// but still tell which rows need a second look.
		run := rest[:min(len(rest), len(buffer)-1, a.blockLength())]
		rest = rest[len(run):]
		z, one := buffer[1:][:len(run)], buffer[:1]
		a.margins(run, a.x, z)
		stale := false
		for k, i := range run {
			y, v := a.labels[i], slopes[i]
			side, r := a.smoothing.side(y), z[k]-y
			if side.rests(v, r) {
				if math.Abs(r) <= a.violation {
					kept = append(kept, i)
				}
				continue
			}
			if stale {
				a.margins(run[k:k+1], a.x, one)
				r = one[0] - y
			}
			if !side.rests(v, r) {
				gap += side.slack(v, r)
				violation = max(violation, math.Abs(r))
				slopes[i] = side.clamp(v + r*scale/a.rowSquares[i])
				one[0], stale = (v-slopes[i])/scale, true
				a.addRows(run[k:k+1], one, a.x)
			}
			kept = append(kept, i)
		}
	}
	a.rows, a.violation = kept, violation
	return gap / a.n
}

// recall chooses the moving rows afresh, from the margins of all.
func (a *ascent) recall() {
	for i, y := range a.labels {
		if r := a.z[i] - y; !a.smoothing.side(y).rests(a.smoothing.slopes[i], r) {
			a.violation = max(a.violation, math.Abs(r))
		}
	}
	a.rows = a.rows[:0]
	for i, y := range a.labels {
		if math.Abs(a.z[i]-y) <= a.violation {
			a.rows = append(a.rows, int32(i))
		}
	}
}
