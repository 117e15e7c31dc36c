package rows

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// sparse is rows of a dense head and a tail of indices and values. The lanes of the
// tail's weights are interleaved by column, so that one load serves them all.
type sparse struct{ *kernel }

// withOffsets runs body, with their address, if rows are found through a table of offsets.
func (s sparse) withOffsets(body func(offsets vm.Reg)) {
	offsets := s.Int(s.field("Offsets"))
	s.When(offsets, vm.NotEqual, vm.Imm(0), func() { body(offsets) })
}

// locate turns the numbers of rows into their addresses, in place.
func (s sparse) locate(numbers ...vm.Reg) {
	s.withOffsets(func(offsets vm.Reg) {
		for _, number := range numbers {
			s.SetInt(number, s.Uint(4, offsets.Indexed(number, 4)))
		}
	})
	for _, number := range numbers {
		s.Do(vm.Mul, number, s.field("Stride"))
		s.Do(vm.Add, number, s.field("Rows"))
	}
}

func (s sparse) address(number vm.Reg) vm.Reg {
	s.locate(number)
	return number
}

// extent returns where a row starts, and the last word before the next one in memory.
func (s sparse) extent(number vm.Reg) (start, last vm.Reg) {
	last = s.Compute(number, vm.Add, vm.Imm(1))
	s.locate(number, last)
	s.Advance(-4, last)
	return number, last
}

func (s sparse) presentRow() vm.Reg { return s.address(s.present()) }

func (s sparse) label() vm.Mem { return s.presentRow().At(s.format.LabelOffset()) }

// head returns the address of the head of a row.
func (s sparse) head(row vm.Reg) vm.Reg { return s.Compute(row, vm.Add, vm.Imm(s.format.HeadOffset())) }

// withHead runs body if rows have a head.
func (s sparse) withHead(body func()) {
	s.When(s.field("DenseBytes"), vm.NotEqual, vm.Imm(0), body)
}

// headProducts returns the product of the head of a row with each model.
func (s sparse) headProducts(row vm.Reg) vm.Vec {
	products := s.Zero(s.perModel())
	s.withHead(func() { s.Set(products, s.newPass(1).withProduct(s.head(row)).run().dot(0)) })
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
	return tail{indexEnd, valueEnd, s.Compute(vm.Imm(0), vm.Sub, count)}
}

// places returns where the weights are of the group of indices at an address.
func (s sparse) places(indices vm.Mem, weights vm.Reg) [groupLength]vm.Mem {
	return s.Places(weights, s.perLane.Bytes(), indices, int(s.format.IndexBytes))
}

// span is one or two groups of a tail.
type span struct {
	groups  int
	weights func(group int) [groupLength]vm.Mem
	values  vm.Mem
}

// spans runs body on all of a tail, in spans of up to that many groups. As it
// goes, it prefetches from ahead, if that is given.
func (s sparse) spans(t tail, most int, ahead *vm.Reg, body func(span)) {
	weights, indexBytes := s.Int(s.field("Weights")), int(s.format.IndexBytes)
	take := func(groups int) {
		body(span{groups, func(group int) [groupLength]vm.Mem {
			return s.places(t.indexEnd.Indexed(t.at, indexBytes).Plus(group*groupLength*indexBytes), weights)
		}, t.valueEnd.Indexed(t.at, s.floatBytes())})
		s.Advance(groups*groupLength, t.at)
	}
	if most > 1 {
		s.When(t.at, vm.AnyBits, vm.Imm(groupLength), func() { take(1) })
	}
	s.HotWhile(t.at, vm.Less, vm.Imm(0), func() {
		if ahead != nil {
			s.prefetchAlong(*ahead, most*groupLength*s.format.ElementBytes())
		}
		take(most)
	})
}

// widest returns how many groups of weights one vector should hold.
func (s sparse) widest() int {
	if _, joins := s.Machine.(vm.Joiner); joins && s.FloatSize == 4 && s.lanes == abi.OneModel {
		return 2
	}
	return 1
}

// gatherSpan loads the first lane's weights of a span.
func (s sparse) gatherSpan(p span) vm.Vec {
	w := s.Gather(s.FloatSize, p.weights(0))
	if p.groups == 2 {
		w = s.Machine.(vm.Joiner).Join(w, s.Gather(s.FloatSize, p.weights(1)))
	}
	return w
}

// gather returns the product of a tail with each model.
func (s sparse) gather(t tail, ahead *vm.Reg) vm.Vec {
	if s.lanes != abi.FourModels {
		return s.gatherOne(t, ahead, s.Zero(s.spanType()), false)
	}
	sums := s.Zeros(s.perLane, groupLength)
	s.spans(t, 1, ahead, func(p span) {
		for i, at := range p.weights(0) {
			s.MulAdd(sums[i], s.forLanes(p.values.Plus(i*s.floatBytes())), s.perLane.At(at))
		}
	})
	return s.Total(sums)
}

// spanType returns the vector for the weights of the widest span.
func (s sparse) spanType() vm.Type { return s.perLane.With(s.widest() * groupLength) }

// gatherOne returns the product of a tail with the one model, plus the lanes of sum, which
// it overwrites. If keep is set, the weights are also copied to the scratch space.
func (s sparse) gatherOne(t tail, ahead *vm.Reg, sum vm.Vec, keep bool) vm.Vec {
	kept := s.scratch(t, keep)
	s.spans(t, s.widest(), ahead, func(p span) {
		w := s.gatherSpan(p)
		if kept != nil {
			s.Store(*kept, w)
		}
		product := s.Mul(w, s.floats(w.Lanes, p.values)) // apart, since the next span would wait longer for a fused addition
		if product.Lanes < sum.Lanes {
			product = s.Machine.(vm.Joiner).Join(product, s.Zero(product.Type))
		}
		s.Set(sum, s.Add(sum, product))
	})
	return s.Sum(sum)
}

// scratch returns where the weights of the present group are kept, or nil if they are not.
func (s sparse) scratch(t tail, keep bool) *vm.Mem {
	if !keep {
		return nil
	}
	return new(s.Int(s.field("Scratch")).Indexed(t.at, s.FloatSize))
}

// scatter adds a tail times its gain to each lane. Weights that were kept need not be gathered again.
func (s sparse) scatter(t tail, ahead *vm.Reg, gain vm.Vec, keep bool) {
	if s.lanes != abi.OneModel {
		s.spans(t, 1, ahead, func(p span) {
			for i, at := range p.weights(0) {
				s.Store(at, s.FMA(gain, s.forLanes(p.values.Plus(i*s.floatBytes())), s.perLane.At(at)))
			}
		})
		return
	}
	gain, kept := s.Spread(s.spanType(), gain, 0), s.scratch(t, keep)
	s.spans(t, s.widest(), ahead, func(p span) {
		var w vm.Vec
		if kept != nil {
			w = s.Load(s.perLane.With(p.groups * groupLength).At(*kept))
		} else {
			w = s.gatherSpan(p)
		}
		s.MulAdd(w, gain.First(w.Lanes), s.floats(w.Lanes, p.values))
		s.Scatter(p.weights(0), w.First(groupLength))
		if p.groups == 2 {
			s.Scatter(p.weights(1), s.Machine.(vm.Joiner).Upper(w))
		}
	})
}

type batchedSparse struct {
	sparse
	phase, ahead vm.Reg
}

func (s sparse) batched(phase vm.Reg) batched { return batchedSparse{s, phase, s.presentRow()} }

func (b batchedSparse) dot() vm.Vec {
	row := b.presentRow()
	head := b.headProducts(row)
	return b.Add(head, b.gather(b.tail(row), &b.ahead))
}

func (b batchedSparse) axpy(gain vm.Vec) {
	row := b.presentRow()
	b.withHead(func() { b.newPass(1).withUpdate(b.head(row), gain).run() })
	b.scatter(b.tail(row), &b.ahead, gain, false)
}

// finish prefetches while the gain is being computed.
func (b batchedSparse) finish() {
	b.SetInt(b.ahead, b.presentRow())
	b.When(b.phase, vm.NotEqual, vm.Imm(applyAtOnce), func() {
		b.prefetchRow(b.ahead)
		b.prefetchWeights()
	})
}

func (s sparse) read() {
	ahead := s.presentRow()
	s.prefetchRow(ahead)
	line, last := s.extent(s.present())
	s.Repeat(line, vm.Less, last, func() {
		s.prefetchAlong(ahead, abi.LineBytes)
		s.Uint(4, line.At(0))
		s.Advance(abi.LineBytes, line)
	})
	s.Uint(4, last.At(0))
}
