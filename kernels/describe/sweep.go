package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// unroll is how many vectors the long loop takes at once, each with its own sum.
const unroll = 4

// sweep runs a body over slices of any length and alignment, a part at a time,
// and touches nothing outside them.
type sweep struct {
	*code
	slices       []vm.Reg // the first is the one that long sweeps align to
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

func (s sweep) run() {
	n := s.Int(argXLength)
	masks, loads := s.Machine.(vm.MaskLoader)
	_, stores := s.Machine.(vm.MaskStorer)
	if loads && (stores || !s.stores) {
		s.masked(masks, n)
	} else {
		s.stepped(n)
	}
}

// parts runs the body on consecutive parts of type t, the last of them under the masks.
func (s sweep) parts(t vm.Type, count int, masks []vm.Mask, sums []vm.Vec) {
	for i := range count {
		p := part{code: s.code, Type: t, offset: i * t.Bytes(), sum: sums[i%len(sums)]}
		if at := i - (count - len(masks)); at >= 0 {
			p.mask = &masks[at]
		}
		s.body(p)
	}
}

func (s sweep) newSums(t vm.Type, n int) []vm.Vec {
	if s.sums {
		return s.zeros(t, n)
	}
	return make([]vm.Vec, n)
}

// long runs the body on unroll vectors at a time, while n has that many.
func (s sweep) long(n vm.Reg, sums []vm.Vec) {
	t := s.full()
	s.while(n, vm.GreaterEqual, vm.Imm(unroll*t.Lanes), func() {
		s.parts(t, unroll, nil, sums)
		s.advance(unroll*t.Bytes(), s.slices...)
		s.advance(-unroll*t.Lanes, n)
	})
}

func (s sweep) exit(sums []vm.Vec) {
	if s.sums {
		s.finish(s.Sum(s.total(sums)))
	} else {
		s.Return()
	}
}

// masked has straight code for each power of two of vectors, whose second half
// is masked, and a loop beyond.
func (s sweep) masked(m vm.MaskLoader, n vm.Reg) {
	t := s.full()
	straight := func(count int) {
		if count > 1 {
			s.advance(-count/2*t.Lanes, n)
		}
		sums := s.newSums(t, min(count, 2))
		s.parts(t, count, m.Masks(t, n, count-count/2), sums)
		s.exit(sums)
	}
	upTo := func(length int, body func()) { s.when(n, vm.LessEqual, vm.Imm(length), body) }
	upTo(2*t.Lanes, func() {
		upTo(t.Lanes, func() {
			if !s.stores {
				straight(1)
				return
			}
			s.when(n, vm.Greater, vm.Imm(3), func() { straight(1) })
			// The next call would wait longer for a masked store than so few elements take.
			s.ladder(n, 2, s.newSums(s.scalar(), 1))
		})
		straight(2)
	})
	upTo(4*t.Lanes, func() { straight(4) })
	upTo(8*t.Lanes, func() { straight(8) })

	// Start before the slices, where the first is aligned, with the extra lanes
	// masked off. That only rotates the elements among the lanes of the sums, each
	// of which gets the same terms in the same order, so the result is the same
	// at every address.
	early := s.compute(s.slices[0], vm.And, vm.Imm(t.Bytes()-t.Size))
	for _, slice := range s.slices {
		s.Do(vm.Sub, slice, early)
	}
	s.Do(vm.ShiftRight, early, vm.Imm(vm.Log2(t.Size)))
	s.Do(vm.Add, n, early)
	sums := s.newSums(t, unroll)
	s.parts(t, 1, []vm.Mask{m.MaskFrom(t, early)}, sums)
	s.advance(t.Bytes(), s.slices...)
	s.advance(-t.Lanes, n)
	sums = append(sums[1:], sums[0])
	s.long(n, sums)
	s.when(n, vm.Greater, vm.Imm(0), func() { s.parts(t, unroll, m.Masks(t, n, unroll), sums) })
	s.exit(sums)
}

// step runs the body on that many elements, and moves past them.
func (s sweep) step(lanes int, sums []vm.Vec) {
	t := s.full().With(min(lanes, s.full().Lanes))
	s.parts(t, lanes/t.Lanes, nil, sums)
	s.advance(lanes*t.Size, s.slices...)
}

// ladder takes a step for each bit of n from lanes down, and returns.
func (s sweep) ladder(n vm.Reg, lanes int, sum []vm.Vec) {
	for ; lanes >= 1; lanes /= 2 {
		s.when(n, vm.AnyBits, vm.Imm(lanes), func() { s.step(lanes, sum) })
	}
	s.exit(sum)
}

// stepped ends the loop with one step for each bit of the length that is left.
func (s sweep) stepped(n vm.Reg) {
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
