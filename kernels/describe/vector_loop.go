package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// unroll is how many vectors the long loop takes at once, each with its own sum.
const unroll = 4

// vectorLoop runs a body over slices of any length and alignment, a part at a time,
// and touches nothing outside them.
type vectorLoop struct {
	*code
	slices       []vm.Reg // the first is the one that long loops align to
	sums, stores bool     // whether the body calls addProduct, and store
	body         func(p part)
}

// part is the same few elements of each slice.
type part struct {
	*code
	vm.Type
	offset int
	mask   *vm.Mask
	sum    vm.Vec
}

func (p part) pick(v vm.Vec) vm.Vec {
	if p.mask == nil {
		return v
	}
	return p.Machine.(vm.MaskLoader).Pick(v, *p.mask)
}

func (p part) load(slice vm.Reg) vm.Vec { return p.pick(p.At(slice.At(p.offset))) }

func (p part) store(slice vm.Reg, v vm.Vec) {
	if p.mask == nil {
		p.Store(slice.At(p.offset), v)
	} else {
		p.Machine.(vm.MaskStorer).StorePicked(slice.At(p.offset), v, *p.mask)
	}
}

func (p part) addProduct(x, y vm.Vec) {
	if p.sum.Lanes == p.Lanes {
		p.MulAdd(p.sum, x, y)
	} else {
		p.Set(p.sum, p.Add(p.sum, p.Sum(p.Mul(x, y))))
	}
}

func (s vectorLoop) run() {
	n := s.Int(argXLength)
	masks, loads := s.Machine.(vm.MaskLoader)
	_, stores := s.Machine.(vm.MaskStorer)
	if loads && (stores || !s.stores) {
		s.masked(masks, n)
	} else {
		s.stepped(n)
	}
}

// parts runs the body on consecutive parts of type t.
func (s vectorLoop) parts(t vm.Type, count int, sums []vm.Vec) {
	for i := range count {
		s.vector(t, i, nil, sums)
	}
}

// vector runs the body on the i'th part of type t.
func (s vectorLoop) vector(t vm.Type, i int, mask *vm.Mask, sums []vm.Vec) {
	s.body(part{s.code, t, i * t.Bytes(), mask, sums[i%len(sums)]})
}

func (s vectorLoop) newSums(t vm.Type, n int) []vm.Vec {
	if s.sums {
		return s.zeros(t, n)
	}
	return make([]vm.Vec, n)
}

// long runs the body on unroll vectors at a time, while n has that many.
func (s vectorLoop) long(n vm.Reg, sums []vm.Vec) {
	t := s.full()
	s.while(n, vm.GreaterEqual, vm.Imm(unroll*t.Lanes), func() {
		s.parts(t, unroll, sums)
		s.advance(unroll*t.Bytes(), s.slices...)
		s.advance(-unroll*t.Lanes, n)
	})
}

func (s vectorLoop) exit(sums []vm.Vec) {
	if s.sums {
		s.finish(s.Sum(s.total(sums)))
	} else {
		s.Return()
	}
}

// straightVectors is the most vectors that take no loop.
const straightVectors = 16

// masked takes what is not a whole vector under a mask. A mask never leaves out
// all of a vector: if that lay on an untouched page, it would cost 250 ns.
func (s vectorLoop) masked(m vm.MaskLoader, n vm.Reg) {
	t := s.full()
	first := func(n vm.Reg) *vm.Mask { return new(m.MaskFirst(t, n)) }
	s.when(n, vm.LessEqual, vm.Imm(t.Lanes), func() {
		// The next call would wait longer for a masked store than three elements take.
		unmasked := 0
		if s.stores {
			unmasked = 3
		}
		s.when(n, vm.Greater, vm.Imm(unmasked), func() {
			sum := s.newSums(t, 1)
			s.vector(t, 0, first(n), sum)
			s.exit(sum)
		})
		s.ladder(n, (unmasked+1)/2, s.newSums(s.scalar(), 1))
	})

	s.when(n, vm.LessEqual, vm.Imm(straightVectors*t.Lanes), func() {
		sums, rest, done := s.newSums(t, 2), s.newLabel("rest"), s.newLabel("done")
		for i := range straightVectors {
			if i > 0 {
				s.Branch(n, vm.Less, vm.Imm((i+1)*t.Lanes), rest)
			}
			s.vector(t, i, nil, sums)
		}
		s.Mark(rest)
		left := s.compute(n, vm.And, vm.Imm(t.Lanes-1))
		s.Branch(left, vm.Equal, vm.Imm(0), done)
		s.Do(vm.Sub, n, left)
		s.Do(vm.ShiftLeft, n, vm.Imm(vm.Log2(t.Size)))
		for _, slice := range s.slices {
			s.Do(vm.Add, slice, n)
		}
		s.vector(t, 0, first(left), sums[1:])
		s.Mark(done)
		s.exit(sums)
	})

	// Start before the slices, where the first is aligned, with the extra lanes
	// masked off. That only rotates the elements among the lanes of the sums, each
	// of which gets the same terms in the same order, so the result is the same
	// at every address.
	sums, early := s.newSums(t, unroll), s.compute(s.slices[0], vm.And, vm.Imm(t.Bytes()-t.Size))
	s.when(early, vm.NotEqual, vm.Imm(0), func() {
		for _, slice := range s.slices {
			s.Do(vm.Sub, slice, early)
		}
		s.Do(vm.ShiftRight, early, vm.Imm(vm.Log2(t.Size)))
		s.vector(t, 0, new(m.MaskFrom(t, early)), sums[unroll-1:])
		s.advance(t.Bytes(), s.slices...)
		s.advance(-t.Lanes, n)
		s.Do(vm.Add, n, early)
	})
	s.long(n, sums)
	done := s.newLabel("done")
	for i := range unroll {
		s.Branch(n, vm.Equal, vm.Imm(0), done)
		if i == unroll-1 {
			s.vector(t, i, first(n), sums)
			break
		}
		s.when(n, vm.Less, vm.Imm(t.Lanes), func() {
			s.vector(t, i, first(n), sums)
			s.Jump(done)
		})
		s.vector(t, i, nil, sums)
		s.advance(-t.Lanes, n)
	}
	s.Mark(done)
	s.exit(sums)
}

// step runs the body on that many elements, and moves past them.
func (s vectorLoop) step(lanes int, sums []vm.Vec) {
	t := s.full().With(min(lanes, s.full().Lanes))
	s.parts(t, lanes/t.Lanes, sums)
	s.advance(lanes*t.Size, s.slices...)
}

// ladder takes a step for each bit of n from lanes down, and returns.
func (s vectorLoop) ladder(n vm.Reg, lanes int, sum []vm.Vec) {
	for ; lanes >= 1; lanes /= 2 {
		s.when(n, vm.AnyBits, vm.Imm(lanes), func() { s.step(lanes, sum) })
	}
	s.exit(sum)
}

// stepped ends the loop with one step for each bit of the length that is left.
func (s vectorLoop) stepped(n vm.Reg) {
	t, sum := s.full(), s.newSums(s.scalar(), 1)
	s.when(n, vm.GreaterEqual, vm.Imm(t.Lanes), func() {
		if !s.sums { // aligning would make a sum depend on the address
			s.when(n, vm.GreaterEqual, vm.Imm(4*unroll*t.Lanes), func() {
				for lanes := 1; lanes < t.Lanes; lanes *= 2 {
					s.when(s.slices[0], vm.AnyBits, vm.Imm(lanes*t.Size), func() {
						s.step(lanes, sum)
						s.advance(-lanes, n)
					})
				}
			})
		}
		sums := s.newSums(t, unroll)
		s.long(n, sums)
		for lanes := unroll * t.Lanes / 2; lanes >= t.Lanes; lanes /= 2 {
			s.when(n, vm.AnyBits, vm.Imm(lanes), func() { s.step(lanes, sums) })
		}
		if s.sums {
			s.Set(sum[0], s.Sum(s.total(sums)))
		}
	})
	s.ladder(n, t.Lanes/2, sum)
}
