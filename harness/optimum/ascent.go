package optimum

import (
	"math"
	"math/rand/v2"
	"slices"
)

// An ascent is dual coordinate ascent, for a loss with a kink and λ > 0. It keeps
// x = −Σ v_i·a_i/(λn) while it sets one slope v_i at a time to its best value.
// Most slopes soon come to rest at an end of their range and are left alone, so
// on a well-conditioned problem it needs only a few passes.
type ascent struct {
	*solver
	random *rand.Rand
	rows   []int32 // those still moving
	// violation is the greatest |z − y| of a row that has moved in this epoch, and
	// threshold that of the last one. A row that rests further off is dropped.
	violation, threshold float64
	gap                  float64 // this epoch's sum of slacks
	buffer               [runLength]float64
}

// ascend runs coordinate ascent for as long as that is fast, and leaves a point
// from which Newton's method can go on.
func (s *solver) ascend() {
	a := ascent{solver: s, random: rand.New(rand.NewPCG(1, 1)), violation: math.Inf(1)}
	s.smoothing.width = math.Inf(1)                     // the slopes stand as they are
	a.rows = s.system.rows[:copy(s.system.rows, s.all)] // idle until Newton's method starts
	for gap := s.start; ; gap = s.remaining() {
		// Check all the rows once the moving ones have gained four digits, or taken long.
		for limit := s.work + 24*s.pass(); s.work < limit && !s.exhausted(); {
			if !(a.epoch() > max(s.goal()/2, gap/1e4)) {
				break
			}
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

// runLength is how many rows are fetched at once.
const runLength = 64

// epoch visits the moving rows in random order, and returns their share of the duality gap.
func (a *ascent) epoch() float64 {
	a.work += float64(len(a.rows)) * float64(a.rowBytes)
	// Neighbours among many rows stay together, which spares most cache misses.
	group := min(len(a.rows)/4096+1, 16)
	a.random.Shuffle(len(a.rows)/group, func(i, j int) {
		first, second := a.rows[i*group:][:group], a.rows[j*group:][:group]
		for k := range first {
			first[k], second[k] = second[k], first[k]
		}
	})
	rows := a.rows
	a.rows, a.gap, a.threshold, a.violation = rows[:0], 0, a.violation, 0
	for run := range slices.Chunk(rows, min(runLength, a.blockLength())) {
		if a.ctx.Err() == nil {
			a.visit(run)
		}
	}
	return a.gap / a.n
}

// visit updates the slopes of some rows, and appends those still moving to a.rows.
func (a *ascent) visit(run []int32) {
	var y, v, square [runLength]float64
	for k, i := range run {
		y[k], v[k], square[k] = a.labels[i], a.smoothing.slopes[i], a.rowSquares[i]
	}
	// These margins go stale as x moves, but still tell which rows need a second look.
	z, stale, scale := a.buffer[:len(run)], false, a.lambda*a.n
	a.margins(run, a.x, z)
	for k, i := range run {
		side, r := a.smoothing.side(y[k]), z[k]-y[k]
		if side.rests(v[k], r) {
			if math.Abs(r) <= a.threshold {
				a.rows = append(a.rows, i)
			}
			continue
		}
		if stale {
			r = a.margin(run[k:k+1], a.x, z[k:]) - y[k]
		}
		if !side.rests(v[k], r) {
			a.gap += side.slack(v[k], r)
			a.violation = max(a.violation, math.Abs(r))
			a.smoothing.slopes[i] = side.clamp(v[k] + r*scale/square[k])
			a.addRow(run[k:k+1], (v[k]-a.smoothing.slopes[i])/scale, a.x, z[k:])
			stale = true
		}
		a.rows = append(a.rows, i)
	}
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
