package optimum

import (
	"math"
	"math/rand/v2"
	"slices"
)

// An ascent is dual coordinate ascent, for a loss with a kink and λ > 0. It keeps
// x = −Σ v_i·a_i/(λn) while it sets one slope v_i at a time to its best value.
// Most slopes soon stop at an end of their range and are left alone, so
// on a well-conditioned problem it needs only a few passes.
type ascent struct {
	*solver
	random *rand.Rand
	rows   []int32 // those still moving
	// violation is the greatest |z − y| of a row that has moved in this epoch, and
	// threshold that of the last one. A row that has stopped further from the kink is dropped.
	violation, threshold float64
	gap                  float64 // this epoch's sum of Fenchel gaps
	buffer               [fetchRows]float64
}

// dualAscent runs coordinate ascent for as long as that is fast, and leaves a point
// from which Newton's method can go on.
func (s *solver) dualAscent() {
	a := ascent{solver: s, random: rand.New(rand.NewPCG(1, 1)), violation: math.Inf(1)}
	s.smoothing.width = math.Inf(1)                     // so that evaluating leaves the slopes unchanged
	a.rows = s.system.rows[:copy(s.system.rows, s.all)] // borrows memory that only Newton's method needs
	for gap := s.startValue; ; gap = s.remaining() {
		// Check all the rows once the moving ones have gained four digits, or taken long.
		for limit := s.work + 24*s.passWork(); s.work < limit && !s.exhausted(); {
			movingGap := a.epoch()
			if !(movingGap > max(s.goal()/2, gap/1e4)) {
				break
			}
		}
		s.evaluate(&s.point)
		s.record()
		if s.done() || !(s.remaining() < gap/4) {
			break
		}
		a.reselectRows()
	}
	if s.done() {
		return
	}
	s.smoothing.width = min(1, math.Sqrt(s.remaining()))
	if !(s.value < s.startValue) {
		s.smoothing.width = 1
		clear(s.x)
		clear(s.smoothing.slopes)
	}
	s.evaluate(&s.point)
}

// fetchRows is how many rows are fetched at once.
const fetchRows = 64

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
	for fetched := range slices.Chunk(rows, min(fetchRows, a.chunkLength())) {
		if a.ctx.Err() == nil {
			a.visit(fetched)
		}
	}
	return a.gap / a.n
}

// visit updates the slopes of some rows, and appends those still moving to a.rows.
func (a *ascent) visit(rows []int32) {
	var y, v, square [fetchRows]float64
	for k, i := range rows {
		y[k], v[k], square[k] = a.labels[i], a.smoothing.slopes[i], a.rowSquares[i]
	}
	// These margins go stale as x moves, but still tell which rows need a fresh one.
	z, stale, scale := a.buffer[:len(rows)], false, a.lambda*a.n
	a.margins(rows, a.x, z)
	for k, i := range rows {
		side, r := a.smoothing.side(y[k]), z[k]-y[k]
		if side.isSubgradient(v[k], r) {
			if math.Abs(r) <= a.threshold {
				a.rows = append(a.rows, i)
			}
			continue
		}
		if stale {
			r = a.margin(i, a.x) - y[k]
		}
		if !side.isSubgradient(v[k], r) {
			a.gap += side.fenchelGap(v[k], r)
			a.violation = max(a.violation, math.Abs(r))
			a.smoothing.slopes[i] = side.clamp(v[k] + r*scale/square[k])
			a.addRow(i, (v[k]-a.smoothing.slopes[i])/scale, a.x)
			stale = true
		}
		a.rows = append(a.rows, i)
	}
}

// reselectRows chooses the moving rows afresh, from the margins of all.
func (a *ascent) reselectRows() {
	for i, y := range a.labels {
		if r := a.z[i] - y; !a.smoothing.side(y).isSubgradient(a.smoothing.slopes[i], r) {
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
