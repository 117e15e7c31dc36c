package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// dense is rows padded to whole cache lines. A bundle's weights are interleaved by line.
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

// far returns where the next pass should prefetch, having asked for that row's label.
func (d dense) far() *vm.Reg {
	number := d.later(d.get(fieldAhead))
	d.Prefetch(d.labelOf(number))
	far := d.start(number)
	d.Do(vm.Add, *far, d.get(fieldLead))
	return far
}

func (d dense) dot() vm.Vec {
	dot, _ := d.run(pass{next: d.start(d.present()), far: d.far()})
	return dot
}

func (d dense) axpy(gain vm.Vec, prefetch bool) {
	p := pass{past: d.start(d.present()), gain: gain}
	if prefetch {
		p.far = d.far()
	}
	d.run(p)
}

func (d dense) read() {
	row := d.start(d.present())
	d.lines(2, d.far(), func(at vm.Reg, line int) { d.Uint32(row.Indexed(at, 1).Plus(line * lineBytes)) })
}

// lines runs body on each cache line of a row, as the line'th after the offset
// at, and spreads the prefetch of another row among them.
func (d dense) lines(unroll int, far *vm.Reg, body func(at vm.Reg, line int)) {
	at := d.Int(vm.Imm(0))
	take := func(count int) func() {
		return func() {
			for line := range count {
				if far != nil {
					d.Prefetch(far.Indexed(at, 1).Plus(line * lineBytes))
				}
				body(at, line)
			}
			d.advance(count*lineBytes, at)
		}
	}
	if unroll == 1 {
		d.repeat(at, vm.Less, d.get(fieldStride), take(1))
		return
	}
	d.while(at, vm.Less, d.compute(d.get(fieldStride), vm.And, vm.Imm(-unroll*lineBytes)), take(unroll))
	d.while(at, vm.Less, d.get(fieldStride), take(1))
}

// pass is one trip through the weights. It does what it has the rows for:
//
//	weights += gain·past
//	dot = next·weights
//	overlap = next·present
type pass struct {
	past, present, next, far *vm.Reg
	gain                     vm.Vec
}

func (d dense) run(p pass) (dot, overlap vm.Vec) {
	t, models := d.Full(d.perModel.Size), d.perModel.Lanes
	widening := t.Size / d.size
	vectors := lineBytes * widening / t.Bytes() // in a line of the row

	// Enough sums that their latency is not the limit: the more a pass does besides, the fewer.
	ways := 4 / models
	if p.past != nil {
		ways = min(ways, 2)
	}
	var gains, overlaps []vm.Vec
	sums := make([][]vm.Vec, models)
	for m := range models {
		if p.past != nil {
			gains = append(gains, d.Spread(t, p.gain, m))
		}
		if p.next != nil {
			sums[m] = d.zeros(t, ways)
		}
	}
	if p.present != nil {
		overlaps = d.zeros(t, ways)
	}

	weights := d.Int(d.get(fieldWeights))
	d.lines(max(1, ways/vectors), p.far, func(at vm.Reg, line int) {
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
			past, next := load(p.past, models), load(p.next, models+len(overlaps))
			for m := range models {
				place := weights.Indexed(at, widening*models).Plus((offset/lineBytes*models+m)*lineBytes + offset%lineBytes)
				w := t.At(place)
				if p.past != nil {
					w = d.mulAdd(gains[m], past, w)
					d.Store(place, w)
				}
				switch {
				case p.next == nil:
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
		dot = d.Sums([BundleLength]vm.Vec{sums[0][0], sums[1][0], sums[2][0], sums[3][0]})
	}
	if p.present != nil {
		overlap = d.Spread(d.perModel, d.Sum(d.total(overlaps)), 0)
	}
	return dot, overlap
}
