package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// sparse is rows of indices and then values, both padded to whole groups. Lanes
// of weights are interleaved by column, so that one load serves them all.
type sparse struct{ *rows }

// burstBytes is the most of a row that is prefetched at once: more would stall the
// core until it came. The rest is left to a trail.
const burstBytes = 1536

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

// presentWith returns the elements of the present row, with a trail that may be nil.
func (s sparse) presentWith(trail *vm.Reg) elements {
	index, count := s.locate(s.present())
	value := s.compute(count, vm.ShiftLeft, vm.Imm(2))
	s.Do(vm.Add, value, index)
	return elements{index, value, count, s.Int(vm.Imm(0)), trail}
}

// extent returns where a row starts and ends.
func (s sparse) extent(number vm.Reg) (start, end vm.Reg) {
	start, end = s.locate(number)
	s.Do(vm.Mul, end, vm.Imm(4+s.size))
	s.Do(vm.Add, end, start)
	return start, end
}

// lines runs body on an address in each cache line from line to end. Up to four
// lines all branch alike, at the price of naming one twice.
func (s sparse) lines(line, end vm.Reg, body func(line vm.Mem)) {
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
// of a far row, the start of a nearer one, and the weights of one nearer still.
//
// It returns a trail, for the next loop to prefetch at its own pace: that row, if
// the burst did not cover it, or else the present row, which is in the cache already.
func (s sparse) prefetch(weights bool) (trail *vm.Reg) {
	far := s.get(fieldFar)
	s.Prefetch(s.head(s.later(far, far)).At(0))
	start, end := s.extent(s.later(far))
	row, burst := s.Int(start), s.compute(start, vm.Add, vm.Imm(burstBytes))
	s.either(end, vm.Greater, burst, func() { s.SetInt(end, burst) }, func() {
		present, _ := s.locate(s.present())
		s.SetInt(row, present)
	})
	s.lines(start, end, s.Prefetch)
	if weights {
		s.when(s.Int(s.get(fieldNear)), vm.NotEqual, vm.Imm(0), func() {
			index, count := s.locate(s.later(s.get(fieldNear)))
			e, weights := elements{index: index, count: count, at: s.Int(vm.Imm(0))}, s.Int(s.get(fieldWeights))
			s.eachGroup(e, 1, func(int) {
				for i := range groupLength {
					s.Prefetch(s.column(e, i, weights, s.perLane.Bytes()))
				}
			})
		})
	}
	return &row
}

// follow prefetches the trail, and moves on along it.
func (s sparse) follow(trail vm.Reg, bytes int) {
	s.Prefetch(trail.At(0))
	s.advance(bytes, trail)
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
		if e.trail != nil {
			s.follow(*e.trail, groupLength*(4+s.size))
		}
		body(group{s.columns(e, weights, s.perLane.Bytes()), e.value.Indexed(e.at, s.size), turn})
	})
}

func (s sparse) read() {
	trail := s.prefetch(false)
	start, end := s.extent(s.present())
	s.lines(start, end, func(line vm.Mem) {
		s.follow(*trail, lineBytes)
		s.Uint32(line)
	})
}

func (s sparse) dot() vm.Vec {
	return s.gather(s.presentWith(s.prefetch(true)), nil)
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
	var trail *vm.Reg
	if prefetch {
		trail = s.prefetch(true)
	}
	s.scatter(s.presentWith(trail), gain, nil)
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
