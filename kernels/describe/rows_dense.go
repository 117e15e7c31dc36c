package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// dense is rows padded to whole cache lines. Lanes of weights are interleaved by line.
type dense struct{ *rows }

// start turns the number of a row into its address.
func (d dense) start(number vm.Reg) *vm.Reg {
	d.Do(vm.Mul, number, d.get(fieldStride))
	d.Do(vm.Add, number, d.get(fieldRows))
	return &number
}

func (d dense) labelOf(number vm.Reg) vm.Mem {
	return d.Int(d.get(fieldHeads)).Indexed(number, d.size)
}

func (d dense) label() vm.Mem { return d.labelOf(d.present()) }

// lookout is where a pass prefetches, in step with its own progress. Each line is
// asked for twice, since a core drops a prefetch that finds its queue full: on
// Zen 5 the second request makes a step 10 to 25% faster.
type lookout struct {
	far, near vm.Reg
	then      *vm.Reg // the row to which each moves on at its turn, if they do
}

// byRows looks whole rows ahead.
func (d dense) byRows() *lookout {
	far := d.later(d.get(fieldFar))
	d.Prefetch(d.labelOf(far))
	return &lookout{far: *d.start(far), near: *d.start(d.later(d.get(fieldNear)))}
}

// within looks ahead by less than a row, in the next row and then the one after
// it. Whole long rows would push each other out of the L1 cache.
func (d dense) within(next vm.Reg) *lookout {
	then := d.later(vm.Imm(2 * 4))
	d.Prefetch(d.labelOf(then))
	ahead := func(turn Field) vm.Reg {
		at := d.compute(next, vm.Add, d.get(fieldStride))
		d.Do(vm.Sub, at, d.get(turn))
		return at
	}
	return &lookout{ahead(fieldFarTurn), ahead(fieldNearTurn), d.start(then)}
}

func (d dense) dot() vm.Vec {
	dot, _ := d.run(pass{next: d.start(d.present()), lookout: d.byRows()})
	return dot
}

func (d dense) axpy(gain vm.Vec, prefetch bool) {
	p := pass{past: d.start(d.present()), gain: gain}
	if prefetch {
		p.lookout = d.byRows()
	}
	d.run(p)
}

func (d dense) read() {
	row := d.start(d.present())
	d.lines(2, d.byRows(), func(at vm.Reg, line int) { d.Uint32(row.Indexed(at, 1).Plus(line * lineBytes)) })
}

// lines runs body on each cache line of a row, as the line'th after the offset
// at. The turns must be multiples of unroll lines.
func (d dense) lines(unroll int, l *lookout, body func(at vm.Reg, line int)) {
	at := d.Int(vm.Imm(0))
	until := func(end vm.Operand, count int) {
		d.while(at, vm.Less, end, func() {
			for line := range count {
				if l != nil {
					d.Prefetch(l.far.Indexed(at, 1).Plus(line * lineBytes))
					d.Prefetch(l.near.Indexed(at, 1).Plus(line * lineBytes))
				}
				body(at, line)
			}
			d.advance(count*lineBytes, at)
		})
	}
	if l != nil && l.then != nil {
		for i, pointer := range []vm.Reg{l.far, l.near} {
			until(d.get([]Field{fieldFarTurn, fieldNearTurn}[i]), unroll)
			d.SetInt(pointer, d.compute(*l.then, vm.Sub, at))
		}
	}
	if unroll > 1 {
		until(d.compute(d.get(fieldStride), vm.And, vm.Imm(-unroll*lineBytes)), unroll)
	}
	until(d.get(fieldStride), 1)
}

// pass is one trip through the weights. It does what it has the rows for:
//
//	weights += gain·past
//	dot = next·weights
//	overlap = next·present
type pass struct {
	past, present, next *vm.Reg
	lookout             *lookout
	gain                vm.Vec
}

func (d dense) run(p pass) (dot, overlap vm.Vec) {
	t, lanes, models := d.Full(d.perLane.Size), d.perLane.Lanes, d.models()
	widening := t.Size / d.size
	vectors := lineBytes * widening / t.Bytes() // in a line of the row

	// Enough sums that their latency is not the limit: the more a pass does besides, the fewer.
	ways := 4 / models
	if p.past != nil {
		ways = min(ways, 2)
	}
	var gains, overlaps []vm.Vec
	sums := make([][]vm.Vec, lanes)
	for m := range lanes {
		if p.past != nil {
			gains = append(gains, d.Spread(t, p.gain, m))
		}
		if p.next != nil && m < models {
			sums[m] = d.zeros(t, ways)
		}
	}
	if p.present != nil {
		overlaps = d.zeros(t, ways)
	}

	weights := d.Int(d.get(fieldWeights))
	d.lines(max(1, ways/vectors), p.lookout, func(at vm.Reg, line int) {
		for i := line * vectors; i < (line+1)*vectors; i++ {
			offset := i * t.Bytes()
			load := func(row *vm.Reg, uses int) (v vm.Vec) {
				if row != nil {
					if v = d.stored(t.Lanes, row.Indexed(at, 1).Plus(offset/widening)); uses > 1 {
						v = d.held(v)
					}
				}
				return v
			}
			past, next := load(p.past, lanes), load(p.next, models+len(overlaps))
			for m := range lanes {
				place := weights.Indexed(at, widening*lanes).Plus((offset/lineBytes*lanes+m)*lineBytes + offset%lineBytes)
				w := t.At(place)
				if p.past != nil {
					w = d.mulAdd(gains[m], past, w)
					d.Store(place, w)
				}
				switch {
				case sums[m] == nil:
				case next.InRegister():
					d.MulAdd(sums[m][i%ways], next, w)
				default:
					d.MulAdd(sums[m][i%ways], w, next)
				}
			}
			if p.present != nil {
				d.MulAdd(overlaps[i%ways], next, load(p.present, 1))
			}
		}
	})

	switch {
	case p.next == nil:
	case models == 1:
		dot = d.Sum(d.total(sums[0]))
	default:
		dot = d.Sums([bundleLength]vm.Vec{sums[0][0], sums[1][0], sums[2][0], sums[3][0]})
	}
	if p.present != nil {
		overlap = d.Spread(dot.Type, d.Sum(d.total(overlaps)), 0)
	}
	return dot, overlap
}
