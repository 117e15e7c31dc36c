package vector

import "github.com/simdsgd/simdsgd/kernels/vm"

// unroll is how many vectors the long loop takes at once, each with its own sum.
const unroll = 4

// loop runs a body over slices of any length and alignment, a part at a time,
// and touches nothing outside them.
type loop struct {
	*vm.Code
	slices       []vm.Reg // the first is the one that long loops align to
	sums, stores bool     // whether the body calls addProduct, and store
	body         func(p part)
}

// part is the same few elements of each slice.
type part struct {
	*vm.Code
	vm.Type
	offset     int
	mask       *vm.Mask
	sum        vm.Vec
	earlyStart *earlyStart
}

// earlyStart is how a part starts some lanes early, so that one slice is aligned. What lies before
// the other slices may be an untouched page, so they are read from their start and shifted.
type earlyStart struct{ aligned, early vm.Reg }

func (p part) pick(v vm.Vec) vm.Vec {
	if p.mask == nil {
		return v
	}
	return p.Machine.(vm.MaskLoader).Pick(v, *p.mask)
}

func (p part) load(slice vm.Reg) vm.Vec {
	v := p.At(slice.At(p.offset))
	if p.earlyStart != nil && slice != p.earlyStart.aligned {
		return p.Machine.(vm.MaskLoader).ShiftLanes(v, p.earlyStart.early, *p.mask)
	}
	return p.pick(v)
}

func (p part) store(slice vm.Reg, v vm.Vec) {
	if p.mask == nil {
		p.Store(slice.At(p.offset), v)
	} else {
		p.Machine.(vm.MaskStorer).StorePicked(slice.At(p.offset), v, *p.mask)
	}
}

func (p part) addProduct(x, y vm.Vec) { p.MulAdd(p.sum, x, y) }

// straightVectors is the most vectors that take no loop.
const straightVectors = 16

// run suits short vectors to a call that reads what the last one wrote, as in SGD. A load is
// forwarded only from one unmasked store that holds all of it; otherwise it waits as long as a dozen
// vectors take. So short stores have no masks, and loads are no wider than the stores were.
func (s loop) run() {
	t, n := s.Full(), s.Int(argXLength)
	masks, loads := s.Machine.(vm.MaskLoader)
	_, stores := s.Machine.(vm.MaskStorer)
	long := s.NewLabel("long")
	straight := func(run int) []vm.Vec {
		s.Branch(n, vm.Greater, vm.Imm(straightVectors*t.Lanes), long)
		return s.straight(t, n, run, straightVectors)
	}
	switch {
	case loads && !s.stores:
		small := t.With(32 / t.Size)
		short := func() {
			s.When(n, vm.Less, vm.Imm(small.Lanes), func() { s.stepped(n, small.Lanes/2, nil) })
		}
		if small == t {
			short()
		} else {
			s.When(n, vm.Less, vm.Imm(2*t.Lanes), func() {
				short()
				s.lastMasked(masks, small, n, s.straight(small, n, 1, 2*t.Lanes/small.Lanes-1))
			})
		}
		s.lastMasked(masks, t, n, straight(1))
	case stores:
		// A single vector is done as halves, which come back sooner from a store that crosses a cache line.
		s.stepped(n, t.Lanes, func() []vm.Vec {
			sums := straight(2)
			s.skipRuns(t, n, 2)
			return sums
		})
	default:
		s.stepped(n, t.Lanes/2, func() []vm.Vec { return s.looped(n) })
		return
	}
	s.Mark(long)
	s.longMasked(masks, n)
}

// parts runs the body on consecutive parts of type t.
func (s loop) parts(t vm.Type, count int, sums []vm.Vec) {
	for i := range count {
		s.vector(t, i, nil, sums)
	}
}

// vector runs the body on the i'th part of type t.
func (s loop) vector(t vm.Type, i int, mask *vm.Mask, sums []vm.Vec) {
	s.body(part{Code: s.Code, Type: t, offset: i * t.Bytes(), mask: mask, sum: sums[i%len(sums)]})
}

func (s loop) newSums(t vm.Type, n int) []vm.Vec {
	if s.sums {
		return s.Zeros(t, n)
	}
	return make([]vm.Vec, n)
}

// long runs the body on unroll vectors at a time, while n has that many.
func (s loop) long(n vm.Reg, sums []vm.Vec) {
	t := s.Full()
	s.HotWhile(n, vm.GreaterEqual, vm.Imm(unroll*t.Lanes), func() {
		s.parts(t, unroll, sums)
		s.Advance(unroll*t.Bytes(), s.slices...)
		s.Advance(-unroll*t.Lanes, n)
	})
}

func (s loop) exit(sums []vm.Vec) {
	if s.sums {
		finish(s.Code, s.Sum(s.Total(sums)))
	} else {
		s.Return()
	}
}

// straight runs the body on each whole run of that many vectors of type t, and returns
// their sums. It does not move the slices. There is at least one run, and no more than most vectors.
func (s loop) straight(t vm.Type, n vm.Reg, vectors, most int) []vm.Vec {
	sums, rest := s.newSums(t, 2), s.NewLabel("rest")
	for i := range most {
		if i > 0 && i%vectors == 0 {
			s.Branch(n, vm.Less, vm.Imm((i+vectors)*t.Lanes), rest)
		}
		s.vector(t, i, nil, sums)
	}
	s.Mark(rest)
	return sums
}

// skipRuns moves the slices past each whole run of that many vectors of type t.
func (s loop) skipRuns(t vm.Type, n vm.Reg, vectors int) {
	whole := s.Compute(n, vm.And, vm.Imm(-vectors*t.Lanes))
	for _, slice := range s.slices {
		s.SetInt(slice, s.Address(slice.Indexed(whole, t.Size)))
	}
}

// lastMasked takes what follows the whole vectors under a mask, and returns. A mask never
// leaves out all of a vector: if that lay on an untouched page, it would cost 250 ns.
func (s loop) lastMasked(m vm.MaskLoader, t vm.Type, n vm.Reg, sums []vm.Vec) {
	s.When(n, vm.AnyBits, vm.Imm(t.Lanes-1), func() {
		s.skipRuns(t, n, 1)
		s.vector(t, 0, new(m.MaskFirst(t, s.Compute(n, vm.And, vm.Imm(t.Lanes-1)))), sums)
	})
	s.exit(sums)
}

// longMasked aligns the first slice, and takes both ends under masks.
func (s loop) longMasked(m vm.MaskLoader, n vm.Reg) {
	t := s.Full()
	// Start before the slices, where the first is aligned, with the extra lanes
	// masked off. That only rotates the elements among the lanes of the sums, each
	// of which gets the same terms in the same order, so the result is the same
	// at every address.
	sums, early := s.newSums(t, unroll), s.Compute(s.slices[0], vm.And, vm.Imm(t.Bytes()-t.Size))
	s.When(early, vm.NotEqual, vm.Imm(0), func() {
		s.Do(vm.ShiftRight, early, vm.Imm(vm.Log2(t.Size)))
		back := bytesOf(s.Code, early)
		s.Do(vm.Sub, s.slices[0], back)
		s.body(part{Code: s.Code, Type: t, mask: new(m.MaskFrom(t, early)), sum: sums[unroll-1], earlyStart: &earlyStart{s.slices[0], early}})
		for _, slice := range s.slices[1:] {
			s.Do(vm.Sub, slice, back)
		}
		s.Advance(t.Bytes(), s.slices...)
		s.Advance(-t.Lanes, n)
		s.Do(vm.Add, n, early)
	})
	s.long(n, sums)
	s.While(n, vm.GreaterEqual, vm.Imm(t.Lanes), func() {
		s.step(t, t.Lanes, sums)
		s.Advance(-t.Lanes, n)
		if s.sums {
			s.rotate(sums)
		}
	})
	// The slices are already past the whole vectors, and n is what is left.
	s.When(n, vm.NotEqual, vm.Imm(0), func() { s.vector(t, 0, new(m.MaskFirst(t, n)), sums) })
	s.exit(sums)
}

// rotate moves each sum to the place before it, and the first to the end. Their total stays the same, bit for bit.
func (s loop) rotate(sums []vm.Vec) {
	first := s.Load(sums[0])
	for i, next := range sums[1:] {
		s.Set(sums[i], next)
	}
	s.Set(sums[len(sums)-1], first)
}

// step runs the body on that many elements in parts of type t, and moves past them.
func (s loop) step(t vm.Type, elements int, sums []vm.Vec) {
	s.parts(t, elements/t.Lanes, sums)
	s.Advance(elements*t.Size, s.slices...)
}

// stepped takes one step for each bit of the length from top down, and returns. If there
// can be higher bits, bulk takes their elements first. The sum is halved down to the width of each step.
func (s loop) stepped(n vm.Reg, top int, bulk func() []vm.Vec) {
	var downTo func(bit int) []vm.Vec
	downTo = func(bit int) []vm.Vec {
		if bit > top {
			return bulk()
		}
		t := s.Full().With(min(bit, s.Full().Lanes/2))
		sum := s.newSums(t, 1)
		higher := func() {
			sums := downTo(2 * bit)
			if s.sums {
				s.Set(sum[0], s.Halve(s.Total(sums), t.Lanes))
			}
		}
		switch {
		case bit == top && bulk == nil:
		case bit == 1: // a branch would cost more than it saves
			higher()
		default:
			s.When(n, vm.GreaterEqual, vm.Imm(2*bit), higher)
		}
		s.When(n, vm.AnyBits, vm.Imm(bit), func() { s.step(t, bit, sum) })
		return sum
	}
	s.exit(downTo(1))
}

// looped runs the body on each whole vector, moves past them, and returns their sums.
func (s loop) looped(n vm.Reg) []vm.Vec {
	t := s.Full()
	if !s.sums { // aligning would make a sum depend on the address
		s.When(n, vm.GreaterEqual, vm.Imm(4*unroll*t.Lanes), func() {
			for lanes := 1; lanes < t.Lanes; lanes *= 2 {
				s.When(s.slices[0], vm.AnyBits, vm.Imm(lanes*t.Size), func() {
					s.step(t.With(lanes), lanes, s.newSums(t, 1))
					s.Advance(-lanes, n)
				})
			}
		})
	}
	sums := s.newSums(t, unroll)
	s.long(n, sums)
	for lanes := unroll * t.Lanes / 2; lanes >= t.Lanes; lanes /= 2 {
		s.When(n, vm.AnyBits, vm.Imm(lanes), func() { s.step(t, lanes, sums) })
	}
	return sums
}
