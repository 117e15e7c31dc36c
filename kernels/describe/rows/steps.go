package rows

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// steps is a kernel that takes SGD updates. All of them take the same ones, up to
// rounding; they differ in what they overlap.
type steps struct {
	*kernel
	derivative derivative
	table      vm.Reg // points at the scale and rate of the present update
}

// newSteps begins a kernel whose loop needs that many vector registers for one model.
func newSteps(k *kernel, busy int) steps {
	return steps{k, k.newDerivative(busy+5*(k.lanes.Count()-1), true), k.Int(k.field("Table"))}
}

func (s steps) gain(label vm.Mem, m margin) vm.Vec { return s.derivative.gain(s.table, label, m) }

func (s steps) nextUpdate() { s.Advance(2*s.perLane.Bytes(), s.table) }

// updates runs body on each row, as an update of its own.
func (s steps) updates(body func()) {
	s.each(func() {
		body()
		s.nextUpdate()
	})
}

// batchSteps finds the gains of all the rows of a batch, and then applies them.
// A call may also take just one phase, for some of the rows.
func batchSteps(k *kernel) {
	s := newSteps(k, k.Registers()) // a call that needs no loss has no terms to load
	phase, loop := s.Int(s.field("Phase")), s.NewLabel("loop")
	row := s.batched(phase)
	s.Mark(loop)
	record := s.Int(s.field("Records"))
	s.Repeat(record, vm.LessEqual, s.field("LastRecord"), func() {
		s.Either(phase, vm.GreaterEqual, vm.Imm(abi.ApplyGains), func() {
			row.axpy(s.Load(s.perLane.At(record.At(0))))
		}, func() {
			result := s.everyLane(row.dot())
			s.When(phase, vm.NotEqual, vm.Imm(abi.FindMargins), func() { s.Set(result, s.gain(s.label(), margin{dot: result})) })
			s.Store(record.At(0), result)
		})
		row.finish()
		s.Advance(abi.DrawBytes, s.draw)
		s.Advance(s.perLane.Bytes(), record)
	})
	s.When(phase, vm.Equal, vm.Imm(abi.WholeUpdates), func() {
		s.Do(vm.Sub, s.draw, s.field("BatchBytes"))
		s.SetInt(phase, vm.Imm(applyAtOnce))
		s.Jump(loop)
	})
	s.SetInt(phase, s.field("Phase"))
	s.nextUpdate()
	s.Branch(s.draw, vm.LessEqual, s.field("Last"), loop)
}

// applyAtOnce is the second half of a whole update, whose rows have just been read.
const applyAtOnce = abi.ApplyGains + 1

// fusedSteps updates the weights by one row and takes the product with the next in the same pass.
func fusedSteps(k *kernel) {
	s, d := newSteps(k, k.Registers()), dense{k} // its passes dwarf the loads of constants
	row := d.start(s.present())
	dot := s.newPass(1).withProduct(row).run().dot(0)
	s.updates(func() {
		gain, next := s.gain(d.label(), margin{dot: dot}), d.start(s.next())
		s.Set(dot, s.newPass(2).withUpdate(row, gain).withProduct(next).withPrefetch(d.prefetchWithin(next)).run().dot(0))
		s.SetInt(row, next)
	})
}

// pairedSteps takes two updates in each pass, and so moves weights that outgrow the L1 cache half as
// often. The second margin is corrected as in [lookaheadSteps]. The number of rows must be even.
func pairedSteps(k *kernel) {
	s, d := newSteps(k, k.Registers()), dense{k}
	past, gains := []vm.Reg{d.start(s.present()), d.start(s.present())}, s.Zeros(s.perLane, 2)
	loop, done := s.NewLabel("loop"), s.NewLabel("done")
	s.Mark(loop)
	first, second := d.start(s.later()), d.start(s.next())
	for _, later := range []vm.Imm{2, 3} { // the pass prefetches only within its own rows
		d.prefetchStart(d.start(s.later(later*abi.DrawBytes)), s.field("NearTurn"))
	}
	ahead := &prefetcher{far: s.Compute(first, vm.Add, s.field("NearTurn")), near: s.Compute(second, vm.Add, s.field("NearTurn"))}
	p := s.newPass(2).withUpdate(past[0], gains[0]).withUpdate(past[1], gains[1])
	p.withProduct(first).withProduct(second).withOverlap(second).withPrefetch(ahead).run()
	s.Branch(s.draw, vm.Greater, s.field("Last"), done)
	for i, row := range []vm.Reg{first, second} {
		m := margin{dot: p.dot(i)}
		if i == 1 {
			m.correction = &correction{gains[0], p.overlaps()}
		}
		s.Set(gains[i], s.gain(d.label(), m))
		s.SetInt(past[i], row)
		s.nextUpdate()
		s.Advance(abi.DrawBytes, s.draw)
	}
	s.Jump(loop)
	s.Mark(done)
}

// lookaheadSteps lets the weights lag one update behind, which it makes up for by
//
//	a₁·(v + gain₀·a₀) = a₁·v + gain₀·(a₁·a₀)
//
// A pass then does not wait for the gain being computed, nor a gain for the pass.
// There is one more pass before the first gain, and one after the last.
func lookaheadSteps(k *kernel) {
	s, d := newSteps(k, 13), dense{k}
	row := d.start(s.present())
	past, gain, pastGain := s.Int(row), s.Zero(s.perLane), s.Zero(s.perLane)
	loop := s.NewLabel("loop")
	s.Advance(-abi.DrawBytes, s.draw)
	s.Mark(loop)
	next := d.start(s.next())
	p := s.newPass(2).withUpdate(past, pastGain).withProduct(next).withOverlap(row).withPrefetch(d.prefetchRows()).run()
	s.Set(pastGain, gain)
	s.SetInt(past, row)
	s.SetInt(row, next)
	s.Advance(abi.DrawBytes, s.draw)
	s.When(s.draw, vm.LessEqual, s.field("Last"), func() {
		s.Set(gain, s.gain(d.label(), margin{p.dot(0), &correction{pastGain.First(s.lanes.Models()), p.overlaps()}}))
		s.nextUpdate()
		s.Jump(loop)
	})
	s.Branch(s.Compute(s.draw, vm.Sub, vm.Imm(abi.DrawBytes)), vm.Equal, s.field("Last"), loop)
}

// gatherSteps gathers the weights of a sparse row once, and prefetches while the gain is
// being computed. It meets the head of the next row before it scatters: once a core
// has many stores waiting for the gain, it starts no later vector instruction.
func gatherSteps(k *kernel) {
	s, layout := newSteps(k, 10), sparse{k}
	keep := s.lanes == abi.OneModel // two lanes are updated where they lie
	row, sums := layout.presentRow(), s.Zero(layout.spanType())
	layout.withHead(func() { s.Set(sums, s.newPass(1).withProduct(layout.head(row)).run().partialProduct(sums.Lanes)) })
	s.updates(func() {
		gain := s.gain(row.At(s.format.LabelOffset()), margin{dot: layout.gatherOne(layout.tail(row), nil, sums, keep)})
		ahead := s.Int(row)
		layout.prefetchRow(ahead)
		next := layout.address(s.next())
		s.Set(sums, s.Zero(sums.Type))
		layout.withHead(func() {
			s.Set(sums, s.newPass(1).withUpdate(layout.head(row), gain).withProduct(layout.head(next)).run().partialProduct(sums.Lanes))
		})
		tail := layout.tail(row)
		s.SetInt(row, next)
		layout.scatter(tail, &ahead, gain, keep)
		layout.prefetchWeights()
	})
}
