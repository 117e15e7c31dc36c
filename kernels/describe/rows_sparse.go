package describe

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// sparse is rows of a dense head and a tail of indices and values. The lanes of the
// tail's weights are interleaved by column, so that one load serves them all.
type sparse struct{ *rows }

// address turns the number of a row into its address, or that of the row so many after it in memory.
func (s sparse) address(number vm.Reg, after int) vm.Reg {
	start := s.Uint(4, s.Int(s.field("Offsets")).Indexed(number, 4).Plus(4*after))
	s.Do(vm.Mul, start, s.field("Stride"))
	s.Do(vm.Add, start, s.field("Rows"))
	return start
}

func (s sparse) presentRow() vm.Reg { return s.address(s.present(), 0) }

func (s sparse) label() vm.Mem { return s.presentRow().At(s.format.LabelOffset()) }

// head returns the address of the head of a row.
func (s sparse) head(row vm.Reg) vm.Reg { return s.compute(row, vm.Add, vm.Imm(s.format.HeadOffset())) }

// withHead runs body if rows have a head.
func (s sparse) withHead(body func()) {
	s.when(s.Int(s.field("DenseBytes")), vm.NotEqual, vm.Imm(0), body)
}

// headProducts returns the product of the head of a row with each model.
func (s sparse) headProducts(row vm.Reg) vm.Vec {
	products := s.Zero(s.perModel())
	s.withHead(func() { s.Set(products, s.newPass(1).withProduct(s.head(row)).run().products()) })
	return products
}

// tail is the elements of a row after its head. The place in it counts up from minus
// their number to 0, so that the loop needs no register for its end.
type tail struct{ indexEnd, valueEnd, at vm.Reg }

func (s sparse) tail(row vm.Reg) tail {
	count := s.Uint(4, row.At(0))
	indexEnd := s.Address(row.Indexed(count, int(s.format.IndexBytes)).Plus(s.format.HeadOffset()))
	s.Do(vm.Add, indexEnd, s.field("DenseBytes"))
	valueEnd := s.Address(indexEnd.Indexed(count, s.floatBytes()))
	return tail{indexEnd, valueEnd, s.compute(vm.Imm(0), vm.Sub, count)}
}

// places returns where the weights are of the group of indices at an address. It takes
// the indices from whole words, since a core has more units to shift than to load.
func (s sparse) places(indices vm.Mem, weights vm.Reg) (at [groupLength]vm.Mem) {
	bytes := int(s.format.IndexBytes)
	var word vm.Reg
	for i := range at {
		if i*bytes%8 == 0 {
			word = s.Int(indices.Plus(i * bytes))
		} else {
			s.Do(vm.ShiftRight, word, vm.Imm(8*bytes))
		}
		column, stride := word, s.perLane.Bytes()
		if (i+1)*bytes%8 != 0 {
			column = s.Uint(bytes, word)
		}
		if stride > vm.MaxScale {
			s.Do(vm.ShiftLeft, column, vm.Imm(vm.Log2(stride)))
			stride = 1
		}
		at[i] = weights.Indexed(column, stride)
	}
	return at
}

// group is where the weights and values of a group are.
type group struct {
	weights [groupLength]vm.Mem
	values  vm.Mem
	turn    int
}

// turns returns how many groups one turn of a loop takes. With several lanes a group is long already.
func (s sparse) turns() int {
	if s.lanes == abi.OneModel {
		return 2
	}
	return 1
}

// groups runs body on each group of a tail. As it goes, it prefetches from ahead, if that is given.
func (s sparse) groups(t tail, ahead *vm.Reg, body func(g group)) {
	weights, done := s.Int(s.field("Weights")), s.newLabel("done")
	s.hotWhile(t.at, vm.Less, vm.Imm(0), func() {
		if ahead != nil {
			s.prefetchAlong(*ahead, s.turns()*groupLength*s.format.ElementBytes())
		}
		for turn := range s.turns() {
			if turn > 0 {
				s.Branch(t.at, vm.GreaterEqual, vm.Imm(0), done)
			}
			places := s.places(t.indexEnd.Indexed(t.at, int(s.format.IndexBytes)), weights)
			body(group{places, t.valueEnd.Indexed(t.at, s.floatBytes()), turn})
			s.advance(groupLength, t.at)
		}
	})
	s.Mark(done)
}

// gather returns the product of a tail with each model.
func (s sparse) gather(t tail, ahead *vm.Reg) vm.Vec {
	if s.lanes != abi.FourModels {
		return s.gatherOne(t, ahead, s.Zero(s.perLane.With(groupLength)), false)
	}
	sums := s.zeros(s.perLane, groupLength)
	s.groups(t, ahead, func(g group) {
		for i, at := range g.weights {
			s.MulAdd(sums[i], s.forLanes(g.values.Plus(i*s.floatBytes())), s.perLane.At(at))
		}
	})
	return s.total(sums)
}

// gatherOne returns the product of a tail with the one model, plus the lanes of sum, which it
// overwrites. If keep is set, the weights are also copied to the scratch space.
func (s sparse) gatherOne(t tail, ahead *vm.Reg, sum vm.Vec, keep bool) vm.Vec {
	sums, kept := append(s.zeros(sum.Type, s.turns()-1), sum), s.scratch(t, keep)
	s.groups(t, ahead, func(g group) {
		w := s.Gather(s.size, g.weights)
		if kept != nil {
			s.Store(*kept, w)
		}
		s.MulAdd(sums[g.turn], w, s.floats(groupLength, g.values))
	})
	return s.Sum(s.total(sums))
}

// scratch returns where the weights of the present group are kept, or nil if they are not.
func (s sparse) scratch(t tail, keep bool) *vm.Mem {
	if !keep {
		return nil
	}
	return new(s.Int(s.field("Scratch")).Indexed(t.at, s.size))
}

// scatter adds a tail times its gain to each lane. Weights that were kept need not be gathered again.
func (s sparse) scatter(t tail, ahead *vm.Reg, gain vm.Vec, keep bool) {
	if s.lanes != abi.OneModel {
		s.groups(t, ahead, func(g group) {
			for i, at := range g.weights {
				s.Store(at, s.mulAdd(gain, s.forLanes(g.values.Plus(i*s.floatBytes())), s.perLane.At(at)))
			}
		})
		return
	}
	four := s.perLane.With(groupLength)
	gain, kept := s.Spread(four, gain, 0), s.scratch(t, keep)
	s.groups(t, ahead, func(g group) {
		var w vm.Vec
		if kept != nil {
			w = s.Load(four.At(*kept))
		} else {
			w = s.Gather(s.size, g.weights)
		}
		s.MulAdd(w, gain, s.floats(groupLength, g.values))
		s.Scatter(g.weights, w)
	})
}

type sparseRow struct {
	sparse
	ahead vm.Reg
}

func (s sparse) visit(phase vm.Reg) visited {
	ahead := s.presentRow()
	s.when(phase, vm.NotEqual, vm.Imm(applyAtOnce), func() {
		s.prefetchRow(ahead)
		s.prefetchWeights()
	})
	return sparseRow{s, ahead}
}

func (r sparseRow) dot() vm.Vec {
	row := r.presentRow()
	head := r.headProducts(row)
	return r.Add(head, r.gather(r.tail(row), &r.ahead))
}

func (r sparseRow) axpy(gain vm.Vec) {
	row := r.presentRow()
	r.withHead(func() { r.newPass(1).withUpdate(r.head(row), gain).run() })
	r.scatter(r.tail(row), &r.ahead, gain, false)
}

func (s sparse) read() {
	ahead := s.presentRow()
	s.prefetchRow(ahead)
	number := s.present()
	line, last := s.address(number, 0), s.address(number, 1)
	s.advance(-4, last)
	s.repeat(line, vm.Less, last, func() {
		s.prefetchAlong(ahead, abi.LineBytes)
		s.Uint(4, line.At(0))
		s.advance(abi.LineBytes, line)
	})
	s.Uint(4, last.At(0))
}
