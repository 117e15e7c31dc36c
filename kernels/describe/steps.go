package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// steps is a kernel that takes SGD updates. All of them take the same ones, up to
// rounding; they differ in what they overlap.
type steps struct {
	*rows
	table vm.Reg // points at the scale and rate of the present update
}

func newSteps(r *rows) steps { return steps{r, r.Int(r.get(fieldTable))} }

func (s steps) nextUpdate() { s.advance(2*s.perLane.Bytes(), s.table) }

// updates runs body on each row, as an update of its own.
func (s steps) updates(body func()) {
	s.each(func() {
		body()
		s.nextUpdate()
	})
}

// batchSteps finds the gains of all the rows of a batch, and then applies them.
// A call may also take just one of those phases, for some of the rows.
func batchSteps(r *rows) {
	s := newSteps(r)
	s.either(s.Int(s.get(fieldPhase)), vm.Equal, vm.Imm(applyPhase), func() { addRows(r) }, func() {
		s.repeat(s.draw, vm.LessEqual, s.get(fieldFinal), func() {
			s.eachRecord(func(gain vm.Mem) { s.Store(gain, s.gain(s.dot())) })
			s.when(s.Int(s.get(fieldPhase)), vm.Equal, vm.Imm(bothPhases), func() {
				s.Do(vm.Sub, s.draw, s.get(fieldBatch))
				s.addRecorded(false)
			})
			s.nextUpdate()
		})
	})
}

// fusedSteps updates the weights by one row and takes the product with the next in the same pass.
func fusedSteps(r *rows) {
	s, d := newSteps(r), dense{r}
	row := d.start(s.present())
	dot, _ := d.run(pass{next: row})
	s.updates(func() {
		gain := s.gain(dot)
		next := d.start(s.later(vm.Imm(4)))
		nextDot, _ := d.run(pass{past: row, gain: gain, next: next, lookout: d.within(*next)})
		s.Set(dot, nextDot)
		s.SetInt(*row, *next)
	})
}

// lookaheadSteps lets the weights lag one update behind, which it makes up for by
//
//	a₁·(v + gain₀·a₀) = a₁·v + gain₀·(a₁·a₀)
//
// A pass then does not wait for the gain being computed, nor a gain for the pass.
func lookaheadSteps(r *rows) {
	s, d := newSteps(r), dense{r}
	row := d.start(s.present())
	dot, _ := d.run(pass{next: row})
	past, pastGain, overlap := s.Int(*row), s.Zero(s.perLane), s.Zero(dot.Type)
	s.updates(func() {
		s.MulAdd(dot, pastGain.First(dot.Lanes), overlap)
		gain := s.gain(dot)
		next := d.start(s.later(vm.Imm(4)))
		nextDot, nextOverlap := d.run(pass{past: &past, gain: pastGain, present: row, next: next, lookout: d.byRows()})
		s.Set(dot, nextDot)
		s.Set(overlap, nextOverlap)
		s.Set(pastGain, gain)
		s.SetInt(past, *row)
		s.SetInt(*row, *next)
	})
	d.run(pass{past: &past, gain: pastGain})
}

// sparseSteps gathers a row's weights once, and prefetches while the gain is being computed.
func sparseSteps(r *rows) {
	s, layout := newSteps(r), sparse{r}
	s.updates(func() {
		scratch := s.Int(s.get(fieldScratch))
		row := layout.presentWith(nil)
		gain := s.gain(layout.gather(row, &scratch))
		row.trail = layout.prefetch(true)
		scratch = s.Int(s.get(fieldScratch))
		row.at = s.Int(vm.Imm(0))
		layout.scatter(row, gain, &scratch)
	})
}
