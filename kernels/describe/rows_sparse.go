package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// sparse is rows of indices and then values, both padded to whole groups. Lanes
// of weights are interleaved by column, so that one load serves them all.
type sparse struct{ *rows }

// burstBytes is the most of a row that is prefetched. The CPU follows a longer one by itself.
const burstBytes = 2048

// head turns the number of a row into the address of its head.
func (s sparse) head(number vm.Reg) vm.Reg {
	s.Do(vm.ShiftLeft, number, vm.Imm(vm.Log2(headBytes)))
	s.Do(vm.Add, number, s.get(fieldHeads))
	return number
}

func (s sparse) label() vm.Mem { return s.head(s.present()).At(headLabel) }

// locate returns the address of a row and its padded length.
func (s sparse) locate(number vm.Reg) (start, count vm.Reg) {
	head := s.head(number)
	start, count = s.Uint32(head.At(headStart)), s.Uint32(head.At(headCount))
	s.Do(vm.Mul, start, vm.Imm(groupLength*(4+s.size)))
	s.Do(vm.Add, start, s.get(fieldRows))
	s.advance(groupLength-1, count)
	s.Do(vm.And, count, vm.Imm(-groupLength))
	return start, count
}

func (s sparse) elements(number vm.Reg) elements {
	index, count := s.locate(number)
	value := s.compute(count, vm.ShiftLeft, vm.Imm(2))
	s.Do(vm.Add, value, index)
	return elements{index, value, count, s.Int(vm.Imm(0))}
}

// lines runs body on an address in each cache line of a row, or of its first
// limit bytes. Rows of up to four lines all branch alike, at the price of naming
// a line twice.
func (s sparse) lines(number vm.Reg, limit int, body func(line vm.Mem)) {
	line, end := s.locate(number)
	s.Do(vm.Mul, end, vm.Imm(4+s.size))
	if limit > 0 {
		s.Do(vm.Min, end, s.Int(vm.Imm(limit)))
	}
	s.Do(vm.Add, end, line)
	for range 3 {
		body(line.At(0))
		s.advance(lineBytes, line)
		s.Do(vm.Min, line, end)
	}
	s.while(line, vm.Less, end, func() {
		body(line.At(0))
		s.advance(lineBytes, line)
	})
	body(end.At(-4))
}

// prefetch fetches in stages, each from what the one before brought in: the head
// of a far row, the elements of a nearer one, and the weights of the next but one.
func (s sparse) prefetch(weights bool) {
	far := s.get(fieldFar)
	s.Prefetch(s.head(s.later(far, far)).At(0))
	s.lines(s.later(far), burstBytes, s.Prefetch)
	if !weights {
		return
	}
	s.when(s.Int(s.get(fieldWarm)), vm.NotEqual, vm.Imm(0), func() {
		index, count := s.locate(s.later(vm.Imm(2 * 4)))
		s.groups(elements{index: index, count: count, at: s.Int(vm.Imm(0))}, 1, func(g group) {
			for _, at := range g.weights {
				s.Prefetch(at)
			}
		})
	})
}

// group is where a group's weights and values are.
type group struct {
	weights [groupLength]vm.Mem
	values  vm.Mem
	turn    int
}

// groups runs body on each group of a row.
func (s sparse) groups(e elements, turns int, body func(g group)) {
	weights := s.Int(s.get(fieldWeights))
	s.eachGroup(e, turns, func(turn int) {
		body(group{s.columns(e, groupLength, weights, s.perLane.Bytes()), e.value.Indexed(e.at, s.size), turn})
	})
}

func (s sparse) read() {
	s.prefetch(false)
	s.lines(s.present(), 0, func(line vm.Mem) { s.Uint32(line) })
}

func (s sparse) dot() vm.Vec {
	dot := s.gather(s.elements(s.present()), nil)
	s.prefetch(true)
	return dot
}

// gather returns the product of a row with each model. The weights of a single
// lane are also copied to keep, if that is given.
func (s sparse) gather(e elements, keep *vm.Reg) vm.Vec {
	if s.models() > 1 {
		sums := s.zeros(s.perLane, groupLength)
		s.groups(e, 1, func(g group) {
			for i, at := range g.weights {
				s.MulAdd(sums[i], s.forLanes(g.values.Plus(i*s.size)), s.perLane.At(at))
			}
		})
		return s.total(sums)
	}
	sums := s.zeros(s.perLane.With(groupLength), 2)
	s.groups(e, len(sums), func(g group) {
		w := s.Gather(s.perLane.Size, g.weights)
		if keep != nil && s.perLane.Lanes == 1 {
			s.Store(keep.Indexed(e.at, w.Size), w)
		}
		s.MulAdd(sums[g.turn], w, s.stored(groupLength, g.values))
	})
	return s.Sum(s.total(sums))
}

func (s sparse) axpy(gain vm.Vec, prefetch bool) {
	if prefetch {
		s.prefetch(true)
	}
	s.scatter(s.elements(s.present()), gain, nil)
}

// scatter adds a row times its gain to each lane. If the weights of a single lane
// were kept, they need not be gathered again.
func (s sparse) scatter(e elements, gain vm.Vec, kept *vm.Reg) {
	if s.perLane.Lanes > 1 {
		s.groups(e, 1, func(g group) {
			for i, at := range g.weights {
				s.Store(at, s.mulAdd(gain, s.forLanes(g.values.Plus(i*s.size)), s.perLane.At(at)))
			}
		})
		return
	}
	t := s.perLane.With(groupLength)
	gain = s.Spread(t, gain, 0)
	s.groups(e, 1, func(g group) {
		var w vm.Vec
		if kept != nil {
			w = s.Load(t.At(kept.Indexed(e.at, t.Size)))
		} else {
			w = s.Gather(t.Size, g.weights)
		}
		s.MulAdd(w, gain, s.stored(groupLength, g.values))
		s.Scatter(g.weights, w)
	})
}
