package rows

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// dense is rows of whole blocks, all of one length.
type dense struct{ *kernel }

// start turns the number of a row into its address.
func (d dense) start(number vm.Reg) vm.Reg {
	d.Do(vm.Mul, number, d.field("Stride"))
	d.Do(vm.Add, number, d.field("Rows"))
	return number
}

func (d dense) labelOf(number vm.Reg) vm.Mem {
	return d.Int(d.field("Labels")).Indexed(number, d.floatBytes())
}

func (d dense) label() vm.Mem { return d.labelOf(d.present()) }

type batchedDense struct {
	dense
	phase vm.Reg
}

func (d dense) batched(phase vm.Reg) batched { return batchedDense{d, phase} }

func (b batchedDense) dot() vm.Vec {
	return b.newPass(4).withProduct(b.start(b.present())).withPrefetch(b.prefetchRows()).run().dot(0)
}

// axpy has no prefetches in its loop, which would slow a batch whose rows have just been read.
// For other rows it asks for the start of the far one, and leaves the rest of that to the hardware.
func (b batchedDense) axpy(gain vm.Vec) {
	b.When(b.phase, vm.NotEqual, vm.Imm(applyAtOnce), func() {
		b.prefetchStart(b.start(b.later(b.field("Far"))), vm.Imm(burstBytes))
	})
	b.newPass(2).withUpdate(b.start(b.present()), gain).run()
}

func (batchedDense) finish() {}

func (d dense) read() {
	row := d.start(d.present())
	d.eachBlock(2, d.prefetchRows(), func(at vm.Reg, count int) {
		for block := range count {
			d.Uint(4, row.Indexed(at, 1).Plus(block*abi.LineBytes))
		}
	})
}

// prefetcher is where a pass prefetches, in step with its own progress. Each line is
// asked for twice, since a core drops a prefetch that finds its queue full: on
// Zen 5 the second request makes a step 10 to 25% faster.
type prefetcher struct {
	far, near vm.Reg
	then      *vm.Reg // the row to which each moves on at its turn, if they do
}

// prefetchRows looks whole rows ahead.
func (d dense) prefetchRows() *prefetcher {
	far := d.later(d.field("Far"))
	d.Prefetch(d.labelOf(far))
	return &prefetcher{far: d.start(far), near: d.start(d.later(d.field("Near")))}
}

// prefetchStart prefetches up to that many bytes of a row at once. It overwrites the row's address.
func (d dense) prefetchStart(row vm.Reg, bytes vm.Operand) {
	end := d.Compute(bytes, vm.Min, d.field("Stride"))
	d.Do(vm.Add, end, row)
	d.Repeat(row, vm.Less, end, func() {
		d.Prefetch(row.At(0))
		d.Advance(abi.LineBytes, row)
	})
}

// prefetchWithin looks ahead by less than a row, in the next row and then the one
// after it. Whole long rows would push each other out of the L1 cache.
func (d dense) prefetchWithin(next vm.Reg) *prefetcher {
	then := d.later(vm.Imm(2 * abi.DrawBytes))
	d.Prefetch(d.labelOf(then))
	ahead := func(turn string) vm.Reg {
		at := d.Compute(next, vm.Add, d.field("Stride"))
		d.Do(vm.Sub, at, d.field(turn))
		return at
	}
	return &prefetcher{ahead("FarTurn"), ahead("NearTurn"), new(d.start(then))}
}

// eachBlock runs body on the dense blocks of a row, count at a time from the offset
// at. The turns of a prefetcher must be multiples of unroll blocks.
func (k *kernel) eachBlock(unroll int, f *prefetcher, body func(at vm.Reg, count int)) {
	const bytes = abi.LineBytes // in a block
	at := k.Int(vm.Imm(0))
	until := func(end vm.Operand, count int) {
		loop := k.While
		switch {
		case k.format.Sparse(): // a head that is there at all has a block
			loop = k.Repeat
		case count == unroll:
			loop = k.HotWhile
		}
		loop(at, vm.Less, end, func() {
			for block := 0; f != nil && block < count; block++ {
				k.Prefetch(f.far.Indexed(at, 1).Plus(block * bytes))
				k.Prefetch(f.near.Indexed(at, 1).Plus(block * bytes))
			}
			body(at, count)
			k.Advance(count*bytes, at)
		})
	}
	whole := func() vm.Reg { return k.Compute(k.field("DenseBytes"), vm.And, vm.Imm(-unroll*bytes)) }
	switch {
	case f != nil && f.then != nil:
		// One loop runs three times: up to the far turn, up to the near turn, and to the end.
		end, turns, loop := k.Int(k.field("FarTurn")), k.Int(vm.Imm(0)), k.NewLabel("turn")
		turn := func(prefetch vm.Reg, nextEnd vm.Operand) {
			k.SetInt(prefetch, k.Compute(*f.then, vm.Sub, at))
			k.SetInt(end, nextEnd)
			k.Jump(loop)
		}
		k.Mark(loop)
		until(end, unroll)
		k.Advance(1, turns)
		k.When(turns, vm.Equal, vm.Imm(1), func() { turn(f.far, k.field("NearTurn")) })
		k.When(turns, vm.Equal, vm.Imm(2), func() { turn(f.near, whole()) })
		if unroll == 1 {
			return
		}
	case unroll > 1:
		until(whole(), unroll)
	}
	until(k.field("DenseBytes"), 1)
}
